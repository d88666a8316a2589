package pages

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// After a restore or an edit by hand, a summary that is read again may have the same version.
func TestAFragmentIsFoundOnlyByItsOwnSummary(t *testing.T) {
	kept, key, summary := newFragments(), fragmentKey{note: "tea"}, &thumb.Note{ID: "tea"}
	kept.keep(key, summary, fragment{html: "Tea"})
	got, found := kept.find(key, summary)
	assert.True(t, found)
	assert.Equal(t, "Tea", got.html)
	_, found = kept.find(key, new(*summary))
	assert.False(t, found)
}
