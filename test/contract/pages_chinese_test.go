package contract

import (
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

var (
	latinWord = regexp.MustCompile(`[A-Za-z]{2,}`)
	// These names are the same in every language.
	properName = regexp.MustCompile(`Thumbnote|Redis|MySQL|SQLite|Markdown|CSV|[KM]B|ZIP|PNG|JPEG|GIF|WebP|Obsidian|Joplin`)
	// People read these attributes, some of them once a script has shown them.
	readAttribute = regexp.MustCompile(`^(title|alt|placeholder|aria-label|data-(now|failed|offline|long|discard|untitled|sending|large))$`)
)

// englishIn returns the Latin words of a page, but for those in code and in users' names.
func englishIn(node *html.Node) (words []string) {
	if node.Type == html.ElementNode && (node.Data == "code" || node.Data == "bdi") {
		return nil
	}
	var read []string
	if node.Type == html.TextNode {
		read = append(read, node.Data)
	}
	for _, attribute := range node.Attr {
		if readAttribute.MatchString(attribute.Key) {
			read = append(read, attribute.Val)
		}
	}
	words = latinWord.FindAllString(properName.ReplaceAllString(strings.Join(read, " "), ""), -1)
	for child := range node.ChildNodes() {
		words = append(words, englishIn(child)...)
	}
	return words
}

// inChinese gets a page, or posts an e2e.Upload or a form given as a query string, and checks that the reply has no English.
func inChinese(t assert.TestingT, c e2e.Client, path string, form any, headers ...string) (got e2e.Reply) {
	headers = append(headers, "Accept-Language", "zh-CN")
	if form == "" {
		got = c.Get(path, headers...)
	} else if _, isUpload := form.(e2e.Upload); isUpload {
		got = c.Post(path, form, headers...)
	} else {
		got = c.Post(path, form, append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
	}
	page, err := html.Parse(strings.NewReader(got.Body))
	if assert.NoError(t, err) {
		assert.Empty(t, englishIn(page), "%.80s %.80s", path, form)
	}
	return got
}

// asChinese registers a user whose name has no Latin letter.
func asChinese(t *testing.T, server *e2e.Instance, site *e2e.Site, login string, admin bool) e2e.Client {
	c := server.Anonymous()
	c.Account = login
	c.ID = e2e.Data[int64](t, c.Post("/api/user/register", e2e.Object{"userAccount": login, "userPassword": e2e.Password}))
	if admin {
		site.MustRun("admin", "grant", login)
	}
	return c.NewSession(e2e.Password)
}

func TestChinesePagesHoldNoEnglish(t *testing.T) {
	t.Parallel()
	site := e2e.EmbeddedSite(t)
	server := site.Serve()
	author, reader, nobody := asChinese(t, server, site, "作者账号", true), asChinese(t, server, site, "读者账号", false), server.Anonymous()
	tea, rice, gone := author.AddNote("茶", "# 泡茶\n\n- [ ] 先温壶[^1] #茶\n\n[^1]: 见《茶经》"), author.AddNote("米饭", ""), author.AddNote("旧文", "")
	reader.Thumb(tea, rice, gone)
	author.DeleteNote(gone)
	author.SetPublic(rice, 0)
	for i := range 3 {
		asChinese(t, server, site, "其他读者"+strconv.Itoa(i), false).Thumb(tea)
	}
	hidden, shown := "/note/"+reader.AddNote("广告", ""), "/note/"+reader.AddNote("随笔", "")
	suspended := "/user/" + strconv.FormatInt(asChinese(t, server, site, "停用账号", false).ID, 10)
	for _, path := range []string{hidden + "/hide", suspended + "/suspend"} {
		require.Equal(t, http.StatusSeeOther, submitPage(author, path).Status)
	}
	note, long := "/note/"+tea, strings.Repeat("1", 300)

	for _, path := range []string{
		"/", "/?pageSize=1", "/?pageSize=1&current=2", "/?current=9", "/list/hot", "/list/mine", "/user/" + strconv.FormatInt(author.ID, 10), "/user/9",
		"/list/myfavorite", "/list/myfavorite?q=0", "/list/myfavorite?removed=" + tea, "/notifications", "/admin",
		note, note + "/edit", note + "/delete", "/note/" + rice, "/note/" + gone + "/edit", "/write",
		"/login", "/login?done=deleted", "/register", "/account", "/account?done=password",
		"/nowhere", "/note/a.b", "/user/x", "/?current=0", "/?pageSize=0", "/?cursor=x", "/?cursor=x&current=1", "/?a=%zz",
		"/list/hot?days=0", "/list/myfavorite?q=" + long,
		"/search", "/search?q=茶&pageSize=1", "/search?q=0&in=mine", "/search?tag=茶&in=favourites", "/search?q=" + long, "/search?tag=" + long,
		"/import", "/account?done=pictures", hidden, shown, suspended,
	} {
		for _, who := range []e2e.Client{author, reader, nobody} {
			inChinese(t, who, path, "")
		}
	}

	password := "&userPassword=" + url.QueryEscape(e2e.Password)
	require.Equal(t, http.StatusSeeOther, inChinese(t, author, "/admin/persist", "next=/").Status)
	require.Equal(t, http.StatusSeeOther, inChinese(t, author, "/admin/lock", "expTime=300").Status)
	for _, c := range []struct {
		who              e2e.Client
		path, form, says string
	}{
		{nobody, "/login", "userAccount=", "账号不能为空。"},
		{nobody, "/login", "userAccount=1", "密码不能为空。"},
		{nobody, "/login", "userAccount=1&userPassword=2", "账号或密码错误。"},
		{nobody, "/login", "a=%zz", "表单格式错误。"},
		{nobody, "/register", "userAccount=1" + password, "账号必须是 4 到"},
		{nobody, "/register", "userAccount=1234&userPassword=1", "密码必须是 8 到"},
		{nobody, "/register", "userAccount=1234&userName=" + long + password, "昵称必须是不超过"},
		{nobody, "/register", "userAccount=" + url.QueryEscape(reader.Account) + "&userPassword=12345678", `data-field="userAccount">该账号已被注册。`},
		{nobody, "/write", "noteTitle=1", "登录已失效"},
		{reader, "/account/password", "newPassword=1" + password, "新密码必须是 8 到"},
		{reader, "/account/delete", "userPassword=1", "密码错误。"},
		{reader, "/write", "noteTitle=", "标题必须是 1 到"},
		{reader, "/write", "noteTitle=1&noteText=" + strings.Repeat("1", 100_001), "正文必须是不超过"},
		{reader, "/write", "noteText=" + strings.Repeat("1", 1280<<10), "请求体超过"},
		{reader, "/write", "preview=&noteText=1", `aria-label="预览"`},
		{reader, "/import", "next=/", "请先选择文件或文件夹。"},
		{reader, shown + "/hide", "next=/", "仅管理员"},
		{author, "/user/" + strconv.FormatInt(author.ID, 10) + "/suspend", "next=/", "自己"},
		{reader, "/write", "author=9", "另一个账号"},
		{reader, note + "/edit", "noteTitle=1", "只有作者可以修改笔记。"},
		{reader, "/thumb", "on=a.b", "笔记编号必须由"},
		{reader, "/thumb", "on=" + rice, "笔记不存在。"},
		{reader, "/admin/lock", "expTime=1", "仅管理员"},
		{author, note + "/edit", "noteTitle=1&version=1", "已保存的版本"},
		{author, "/note/" + gone + "/edit", "noteTitle=1&isPublic=1", "另存为新笔记"},
		{author, "/admin/lock", "expTime=0", "秒数必须是 1 到"},
		{author, "/admin/persist", "next=/", "上的锁测试持有，至"},
		{author, "/?cursor=x&current=1", "", "页码和分页标记不能同时使用。"},
	} {
		assert.Contains(t, inChinese(t, c.who, c.path, c.form).Body, c.says, "%s %.80s", c.path, c.form)
	}
	for _, says := range []string{"1 处需要检查", "跳过了 1 个文件"} {
		assert.Contains(t, inChinese(t, reader, "/import", e2e.Upload{Name: "茶.md", Content: "![图](图.png)"}).Body, says)
	}
	assert.Contains(t, inChinese(t, reader, "/import", e2e.Upload{Name: "茶.zip", Content: "1"}).Body, `id="problem"`)
	assert.Contains(t, inChinese(t, nobody, "/login", "next=/", "Origin", "https://example.com").Body, "其他网站")

	closed := e2e.EmbeddedSite(t).Serve("THUMBNOTE_REGISTRATION=false").Anonymous()
	assert.Contains(t, inChinese(t, closed, "/register", "").Body, "注册已关闭。")
}

func TestChinesePagesHoldNoEnglishInAnOutage(t *testing.T) {
	t.Parallel()
	redis, mysql := stack.Own(t, stack.DurableRedis), stack.Own(t, stack.StartMySQL)
	site := e2e.FullSite(t, mysql, redis.URL())
	admin := asChinese(t, site.Serve(), site, "管理账号", true)
	shows := func(path, says string) {
		t.Helper()
		e2e.Eventually(t, func(c *assert.CollectT) { assert.Contains(c, inChinese(c, admin, path, "").Body, says) })
	}
	shows("/admin", "且没有副本")
	for _, step := range [][3]string{
		{"appendfsync", "everysec", "而不是 <code>always</code>"},
		{"appendfsync", "always", "运行期间修改"},
		{"maxmemory", "1", "内存已满"},
		{"maxmemory-policy", "allkeys-lru", "会淘汰"},
	} {
		e2e.RedisDo(t, redis, "CONFIG", "SET", step[0], step[1])
		shows("/admin", step[2])
	}
	require.NoError(t, redis.Kill())
	shows("/admin", "connection refused")
	e2e.Exec(t, site, "SET GLOBAL read_only = 1")
	shows("/admin", "只读状态")
	shows("/", "暂时不可用")
}
