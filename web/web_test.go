package web

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryTextIsInBothLanguagesAndInUse(t *testing.T) {
	names, err := fs.Glob(files, "templates/*")
	require.NoError(t, err)
	sources := read("layout.html")
	for _, name := range names {
		sources += read(name)
	}
	for _, chinese := range []bool{false, true} {
		_, err := fill(sources, chinese)
		require.NoError(t, err)
	}
	for key, text := range texts {
		assert.NotEmpty(t, text.english, key)
		assert.NotEmpty(t, text.chinese, key)
		assert.NotEqual(t, text.english, text.chinese, key)
		assert.True(t, strings.HasPrefix(key, "field.") || strings.Contains(sources, "[["+key+"]]"), "%s is not used", key)
	}
}

func TestAMissingTextIsAnError(t *testing.T) {
	_, err := fill("<p>[[no.such]]</p>", false)
	assert.ErrorContains(t, err, "no.such")
}
