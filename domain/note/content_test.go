package note

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestATagHasOneSpelling(t *testing.T) {
	for want, names := range map[Tag][]string{
		"green-tea":   {"Green Tea", " #green\u3000tea ", "＃ＧＲＥＥＮ-tea", "## green tea"},
		"café":        {"CAFE\u0301"},
		"σοφός/λόγος": {"ΣΟΦΌΣ/ΛΌΓΟΣ"},
		"ガイド":         {"ｶﾞｲﾄﾞ"},
	} {
		for _, name := range append(names, string(want)) {
			tag, ok := ParseTag(name)
			assert.True(t, ok, name)
			assert.Equal(t, want, tag)
		}
	}
	for _, name := range []string{"", "#", "#1", "a\x00", "a\xff", strings.Repeat("茶", MaxTagLength+1)} {
		_, ok := ParseTag(name)
		assert.False(t, ok, "%q", name)
	}
}
