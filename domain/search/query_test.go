package search

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
)

func parse(t *testing.T, text, tag string) Query {
	q, err := Parse(text, tag)
	require.NoError(t, err)
	return q
}

func TestWhatAQueryFinds(t *testing.T) {
	type texts = []string
	for _, c := range []struct {
		query         string
		finds, misses texts
	}{
		{"oolong steep ", texts{"Steep the oolong", "oolongs, steeped"}, texts{"oolong", "oolong unsteeped"}},
		{"t", texts{"green tea"}, texts{"pot"}},
		{"tea, milk?", texts{"milk tea"}, texts{"tea"}},
		{"well-known", texts{"well-known", "well known"}, nil},
		{"#tea", texts{"tea", "#tea"}, nil},
		{"?!", texts{"what?!"}, texts{"what? no!"}},

		{`"green tea"`, texts{"Green  tea.", "green teas"}, texts{"tea green", "green, tea", "green milk tea", "evergreen tea"}},
		{`“green tea” pot`, texts{"a pot of green tea"}, texts{"green pot tea"}},
		{`＂green tea`, texts{"green tea"}, texts{"tea green"}},
		{`"缓存 数据"`, texts{"缓存 数据库"}, texts{"缓存与数据库"}},
		{`"vitamin c"`, texts{"vitamin C"}, texts{"vitamin cures"}},
		{`"tea tea"`, texts{"tea teapot", "tea, tea tea"}, texts{"tea", "teapot tea"}},
		{`"a b c d e f g h"`, texts{"a a b c d e f g h"}, texts{"a b c x d e f x g h"}},

		{"c++", texts{"C++", "c++17", "用C++写"}, texts{"cats + dogs", "c + +", "C#"}},
		{"c#", texts{"C#"}, texts{"cats #pets", "C"}},
		{"don't", texts{"Don't", "don’t", "donʼt"}, texts{"done today"}},
		{"'tea'", texts{"tea"}, nil},
		{"3.14", texts{"3.14", "3.14159", "３．１４"}, texts{"14.3", "30 or 140"}},
		{"10:30", texts{"at 10:30"}, texts{"30:10"}},
		{"t_a", texts{"t_a"}, texts{"tea at five"}},
		{"node.js.", texts{"Node.js"}, texts{"js node"}},
		{"=>", texts{"a => b"}, texts{"a >= b"}},

		{"🍵", texts{"tea🍵time"}, texts{"🍺"}},
		{"❤", texts{"❤\ufe0f"}, nil},
		{"👍", texts{"👍🏽"}, nil},
		{"🇪🇸", texts{"🇪🇸"}, texts{"🇸🇪"}},

		{"creme", texts{"Crème", "Cre\u0300me", "ＣＲＥＭＥ", "cre\u00adme"}, nil},
		{"CRÈME", texts{"creme"}, nil},
		{"strasse", texts{"Straße", "STRAẞE"}, nil},
		{"istanbul isik", texts{"İstanbul ışık", "ISTANBUL IŞIK"}, nil},
		{"σοφός", texts{"ΣΟΦΟΣ", "σοφόσ"}, nil},
		{"שלום", texts{"שָׁלוֹם"}, nil},
		{"كتب", texts{"كَتَبَ"}, nil},
		{"चाय", texts{"गरम चाय"}, texts{"चय"}},

		{"缓存 数据库", texts{"缓存与数据库", "数据库的缓存"}, texts{"缓存与数据", "存缓 库据数"}},
		{"缓存，数据库", texts{"数据库的缓存"}, nil},
		{"茶", texts{"乌龙茶叶"}, nil},
		{"缓存redis", texts{"用Redis做缓存", "缓存 Redis"}, texts{"缓存"}},
		{"ガイド", texts{"旅のｶﾞｲﾄﾞ", norm.NFD.String("ガイド")}, texts{"カイト"}},
		{"ｺｰﾋｰ", texts{"アイスコーヒー"}, texts{"コーピー"}},
		{"녹차", texts{"제주녹차를", norm.NFD.String("제주녹차를")}, texts{"녹찬"}},
		{norm.NFD.String("녹차"), texts{"녹차"}, nil},
	} {
		q := parse(t, c.query, "")
		for i, text := range append(c.finds, c.misses...) {
			var index memoryIndex
			index.add(Entry{ID: "n"}, NewDocument("", note.Content{Words: text}))
			assert.Equal(t, i < len(c.finds), len(index.find(t, q)) == 1, "%s in %s", c.query, text)
		}
	}
}

func TestEmptyAndBadQueries(t *testing.T) {
	for _, text := range []string{"", " \u3000", "\u200b"} {
		assert.True(t, parse(t, text, "").Empty(), "%q", text)
	}
	for _, bad := range [][2]string{{"\x00", ""}, {"\xff", ""}, {strings.Repeat("茶", 201), ""}, {"", "#1"}} {
		_, err := Parse(bad[0], bad[1])
		assert.True(t, fault.Is(err, fault.Invalid), "%q", bad)
	}
}

func TestPassagesMarkTheTextAsItWasTyped(t *testing.T) {
	for _, c := range [][3]string{
		{"creme brul", "Cre\u0300me Brûlée!", "|Cre\u0300me| |Brûlée|!"},
		{"缓存 存与", "谈缓存与库", "谈|缓存与|库"},
		{"c++", "cats, C++", "cats, |C++|"},
		{"ガイド", "旅のｶﾞｲﾄﾞ", "旅の|ｶﾞｲﾄﾞ|"},
		{"OLON", "oolong", "o|olon|g"},
		{"tea", "coffee", "coffee"},
		{"tea", "", ""},
		{
			"oolong", strings.Repeat("before ", 50) + "oolong" + strings.Repeat(" after", 50),
			"…" + strings.Repeat("before ", 5) + "|oolong|" + strings.Repeat(" after", 19) + "…",
		},
		{"茶", strings.Repeat("长", 200), strings.Repeat("长", charactersAfter) + "…"},
	} {
		assert.Equal(t, c[2], strings.Join(parse(t, c[0], "").Snippet(c[1]), "|"), c[0])
	}
}
