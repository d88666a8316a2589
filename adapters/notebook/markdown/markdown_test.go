package markdown

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/picture"
)

const aPicture = "/picture/abcdefghijklmnopqrstuvwxyz"

func rendered(t testing.TB, source string) string {
	out, err := Render(source)
	require.NoError(t, err)
	return out
}

func TestRender(t *testing.T) {
	for source, want := range map[string]string{
		"one\ntwo":                          "one<br>\ntwo",
		"**a** ~~b~~ `<c>`":                 "<strong>a</strong> <del>b</del> <code>&lt;c&gt;</code>",
		"**提示：**水温":                         "<strong>提示：</strong>水温",
		"看~~《茶经》~~和_（注）_吧":                  "看<del>《茶经》</del>和<em>（注）</em>吧",
		"泡3~5分钟，80~90度 2*3*4":               "泡3~5分钟，80~90度 2*3*4",
		"# Top":                             `<h2 id="top">Top</h2>`,
		"# a\n# a\n# a-1":                   `id="a-1-1"`,
		"[a](#Main)\n# Main":                `href="#section-main"`,
		"[a](#%E7%BB%BF%20Tea)\n# 绿 tea!":   `href="#%E7%BB%BF-tea"`,
		"- [ ] a\n- [x] *b*":                `<input type="checkbox" disabled data-task="1" checked aria-label="b">`,
		"1. a\n1. b\n7. c":                  "<li>b</li>\n<li value=\"7\">c",
		"a|b\n-|-:\n1|2|3":                  "<td align=\"right\">2</td>\n<td>3</td>",
		"a|b\n-|-\n1<br>2|`\\|`":            "<td>1<br>2</td>\n<td><code>|</code>",
		"a|b\n-|-\n1|2\\|":                  "<td>2|</td>",
		"|a|\n:-:\n":                        `<th align="center">a</th>`,
		"a\n:-":                             "<p>a<br>\n:-</p>",
		"x\na|b\n-|-\n1|2\n---":             "<p>x</p>\n<div class=\"table-scroll\"",
		"[a][]\n\n[a]: /b\n[c]: /d\n'e'\nf": "a</a></p>\n<p>[c]: /d<br>\n'e'</p>\n<p>f</p>",
		"a[^x]\n\n[^x]: b":                  `<li id="fn:1"><p>b</p>`,
		"[^1]: 见《茶经》":                       "见《茶经》",
		"a[注]\n\n[注]: 见茶经":                  "<p>a[注]</p>\n<p>[注]: 见茶经</p>",
		"[a]\n\n[a]: /b\n[a]: /c":           "a</a></p>\n<p>[a]: /c</p>",
		"出处：https://a.com/wiki/绿茶。好":        ">https://a.com/wiki/绿茶</a>。好",
		"(www.a.com/_b_(c)).":               `href="http://www.a.com/_b_(c)"`,
		"**http://a.com**好 a@b.cn":          `</a></strong>好 <a href="mailto:a@b.cn"`,
		"![cat](/cat.png)":                  `<a href="/cat.png" rel="nofollow ugc">🖼 cat</a>`,
		"![*a*](" + aPicture + ")":          `<img src="` + aPicture + `" alt="a" loading="lazy">`,
		"#A/b.":                             `<a class="tag-link" href="/search?tag=a%2Fb">#A/b</a>.`,
		"```go\nif a<1\n```":                `<span class="hl-keyword">if</span> a&lt;<span class="hl-value">1</span>`,
		"<kbd>a</kbd> <b>c <!-- d -->":      "<kbd>a</kbd> &lt;b&gt;c &lt;!-- d --&gt;",
		"<details open><summary>a</summary>\n- b\n</details>": "<details open><summary>a\n</summary><ul>\n<li>b</li>\n</ul>\n</details>",
		"<script>alert(1)</script>":                           "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
		"<b onclick=x>c</b>":                                  "&lt;b onclick=x&gt;c&lt;/b&gt;",
		"[a](JavaScript:alert(1))":                            `href=""`,
		"[a](java&#115;cript:x)":                              `href=""`,
		"<javascript:alert(1)>":                               `href=""`,
		"![a](data:text/html,x)":                              `href=""`,
		`[a](/b "c\" onclick=\"d")`:                           `title="c&quot; onclick=&quot;d"`,
	} {
		assert.Contains(t, rendered(t, source), want, source)
	}
	for language := range strings.FieldsSeq(languages) {
		assert.NotNil(t, lexerByName()[language], language)
	}
}

func TestSignsStayAsTyped(t *testing.T) {
	for _, source := range []string{
		"3cm*4cm*5cm", "5元*3个，6元*2个", "(1+2)*3*(4+5)", "(a+b)*(c+d)*(e+f)", "（*）必填，（*）选填", "^_^，好的^_^。", "'*' or '*'",
	} {
		assert.Equal(t, source, Read(source).Words)
	}
	assert.Equal(t, "3 cups (see f(x)) 很好(a) 80度", Read("*3 cups* (see *f(x)*) 很*好*(a) **80**度").Words)
}

func TestAddressesAreWhole(t *testing.T) {
	for _, address := range []string{"john_q_doe@a.com", "https://a.jp/ジョン・レノン", "https://a.org/Bose–Einstein"} {
		assert.Contains(t, rendered(t, "a_b\n见"+address+"・"), ">"+address+"</a>・")
	}
	assert.Contains(t, rendered(t, "a_b\nc_d@e.com"), "a_b<br>\n<a href=\"mailto:c_d@e.com\"")
}

func TestAHeadingsIDHasNoHTMLTags(t *testing.T) {
	assert.Contains(t, rendered(t, `# <a name="i"></a>Set <b>up</b> <img src="a.png">`), `<h2 id="set-up">`)
}

func TestALinkJumpsToANamedPlace(t *testing.T) {
	for _, place := range []string{`<a name="Main"></a>`, "## Tea <a id='main'/>", "## Tea {#main}"} {
		out := rendered(t, "[a](#Main)\n\n"+place)
		assert.Contains(t, out, `href="#at:main"`, place)
		assert.Contains(t, out, `<span id="at:main"></span>`, place)
	}
}

func TestRead(t *testing.T) {
	for source, want := range map[string][2]string{
		"# Tea\n\n- [x] 缓**存**\n- [b](/c)": {"Tea 缓存 b", "Tea 缓存 b"},
		"a\nb \\* &amp; `&amp;` <i>":       {"a b * & &amp; <i>", "a b * & &amp; <i>"},
		"Run:\n```sh\nmake\n```":           {"Run: make", "Run:…"},
		"---\na: b\n---\nc[^1]\n\n[^1]: d": {"c d", "c d"},
		strings.Repeat("茶", 121):           {strings.Repeat("茶", 121), strings.Repeat("茶", 120) + "…"},
	} {
		content := Read(source)
		assert.Equal(t, want, [2]string{content.Words, content.Excerpt}, source)
	}
	assert.Equal(t, []picture.ID{"abcdefghijklmnopqrstuvwxyz"}, Read("![]("+aPicture+") [a]("+aPicture+")").Pictures)
}

func TestAHeadingThatRepeatsTheTitleIsNoPartOfTheWords(t *testing.T) {
	for source, want := range map[string]string{
		"# Tea\nHot": "Hot", "# Tea\n```\nHot\n```": "Hot", "\nTea\n===\nHot": "Hot", "Tea is hot": "Tea is hot", "# Teapot\nHot": "Teapot Hot",
	} {
		content := Read(source).Under("Tea")
		assert.Equal(t, []string{want, want}, []string{content.Words, content.Excerpt})
	}
}

func TestTags(t *testing.T) {
	for source, want := range map[string][]note.Tag{
		"# H\nC# #1 &#x23; \\#x `#a` [#b](c) http://d.e/#f [[笔记#g]] {#h}": nil,
		"好茶#绿茶，#红茶#好喝 #A #a":                                              {"绿茶", "红茶", "a"},
		"---\nTags: [Green Tea, '#b']\n---\n#c":                           {"green-tea", "b", "c"},
		"---\ntags: #a #b\ntag: c, d e\n---":                              {"a", "b", "c", "d", "e"},
		"---\ntags:\n\t- a\n\t- #b\n---":                                  {"a", "b"},
		"+++\ntags = [\n'a',\n]\n+++":                                     {"a"},
	} {
		assert.Equal(t, want, Read(source).Tags, source)
	}
}

func TestFrontMatter(t *testing.T) {
	for raw, want := range map[string][2]string{
		"\ufeff---\r\nTitle: Tea: a guide\r\n\r\n...\r\n":  {"Tea: a guide", ""},
		"---\ntitle: >-\n  a\n  b\n# c\nd: &d [*d]\n---\n": {"a b", "---\n# c\nd: &d [*d]\n---\n"},
		"---\ntitle: a\ncompleted?: no\n---\n":             {"a", "---\ncompleted?: no\n---\n"},
		"---\ntitle:\u00a0Tea\n---\n":                      {"Tea", ""},
		"---\ntitle: 1.10\ntitle: b\n---\n":                {"1.10", ""},
		"+++\ntitle = 2020-01-02\n[a]\ntitle = 1\n+++\n":   {"2020-01-02", "+++\n[a]\ntitle = 1\n+++\n"},
	} {
		front, body, _ := SplitFrontMatter(raw + "body")
		title, _ := front.Text("title")
		assert.Equal(t, []string{raw, "body", want[0], want[1]}, []string{front.Raw, body, title, front.Without("title")})
	}
	for _, prose := range []string{"---\nTea\n---", "---\n\nNote: hot\n\n---", "---\n# Tea\n---", "---\nHe said: no\n---", "---\na: b"} {
		_, _, found := SplitFrontMatter(prose)
		assert.False(t, found, prose)
	}
}

func TestRewriteLinks(t *testing.T) {
	addresses := map[string]string{"a": "/n", "a b#c": "/m", "p.png": aPicture, "s(": "x y"}
	for source, want := range map[string]string{
		"[![i](p.png)](<a b#c> 't') `[x](a)` [y](z)": "[![i](" + aPicture + ")](</m> 't') `[x](a)` [y](z)",
		"[a]:\n  a\n\n[b](s\\()":                     "[a]:\n  /n\n\n[b](<x y>)",
		"[[a]] [[a b#c|*l*]] ![[a]] [[z]]":           `[a](/n) [\*l\*](/m) [a](/n) [[z]]`,
		`![[p.png|300]] <img alt="b" src="p.png"/>`:  "![p.png](" + aPicture + ") ![b](" + aPicture + ")",
		"h|\n-|\n[[a\\|b]]|":                         "h|\n-|\n[b](/n)|",
	} {
		assert.Equal(t, want, RewriteLinks(source, func(link Link) (string, bool) {
			address, ok := addresses[link.Target]
			return address, ok
		}))
	}
}
