package account

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/domain/fault"
)

func TestLoginsThatLookTheSameHaveOneKey(t *testing.T) {
	seen := map[string]bool{}
	for _, same := range [][]string{
		{"émile", "ÉMILE", "e\u0301mile", "éｍｉｌｅ", " émile\u3000", "émi\u3164le", "émile\ufe0f"},
		{"emile"},
		{"ガイド", "ｶﾞｲﾄﾞ", "カ\u3099イト\u3099"},
		{"カイト"},
		{"녹차", "\u1102\u1169\u11a8\u110e\u1161"},
		{"σοφός", "ΣΟΦΌΣ"},
		{"hello", "ℌello", "𝐇𝐞𝐥𝐥𝐨"},
	} {
		for _, login := range same {
			assert.Equal(t, Key(same[0]), Key(login), "%+q", login)
		}
		assert.False(t, seen[Key(same[0])], same[0])
		seen[Key(same[0])] = true
	}
	assert.Len(t, Key(strings.Repeat("㍿", MaxLogin)), MaxKey, "one that grows still fits its column")
}

func TestNamesMustBeVisibleAndLongEnough(t *testing.T) {
	for _, login := range []string{"anna", "茶小白", "小白", "녹차", "tea❤\ufe0f", "\u3000anna "} {
		made, err := New(login, " ")
		assert.NoError(t, err, login)
		assert.Equal(t, Account{Login: strings.TrimSpace(login), Name: strings.TrimSpace(login)}, made)
	}
	invisible := []string{"\u200b", "\u3164\u3164\u3164\u3164", "\u2800\u2800\u2800\u2800", "\u0301\u0301\u0301\u0301", "\ufe0f\ufe0f\ufe0f\ufe0f"}
	for _, login := range append(invisible, "ann", " ann ", "茶", "ａｎｎ", "ann\ufe0f", "e\u0301e\u0301", "an na", "anna\u3164") {
		_, err := New(login, "Anna")
		assert.True(t, fault.Is(err, fault.Invalid), "%+q", login)
	}
	for _, name := range invisible {
		_, err := New("anna", name)
		assert.True(t, fault.Is(err, fault.Invalid), "%+q", name)
	}
}
