package pages

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/adapters/notebook/markdown"
)

// A heading with such an id would get the styles and scripts of the page's own element.
func TestNoHeadingTakesAnIDOfThePageAroundIt(t *testing.T) {
	withoutNotes := regexp.MustCompile(`^(admin|favourites|moderation|import|login|register)`)
	templates, err := filepath.Glob("*.templ")
	require.NoError(t, err)
	require.NotEmpty(t, templates)
	for _, template := range templates {
		source, err := os.ReadFile(template)
		require.NoError(t, err)
		for _, id := range regexp.MustCompile(` id="([^"]+)"`).FindAllStringSubmatch(string(source), -1) {
			assert.True(t, withoutNotes.MatchString(template) || markdown.Slug(id[1]) != id[1], "%s in %s", id[1], template)
		}
	}
}
