package contract

import (
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

// The subtests share a server, so each searches for words of its own.
func TestSearch(t *testing.T) {
	t.Parallel()
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		newFixture(s).run(t, []subtest{
			{"finds what a reader sees", fixture.searchWords},
			{"title matches come first on every page", fixture.searchPages},
			{"pages are numbered past the total", fixture.searchPastTheTotal},
			{"tags", fixture.searchTags},
			{"tells nothing of what the caller may not see", fixture.searchPrivacy},
			{"keeps nothing of what is deleted", fixture.searchAfterDeletion},
		})
	})
}

type searchResult struct{ NoteTitle, Snippet string }

// searchPath takes parameters as name and value.
func searchPath(parameters ...string) string {
	query := url.Values{}
	for pair := range slices.Chunk(parameters, 2) {
		query.Set(pair[0], pair[1])
	}
	return "/api/note/list/page?" + query.Encode()
}

// find returns the titles of all results in order, and checks that the total counts no others.
func find(c e2e.Client, parameters ...string) (titles []string) {
	c.T.Helper()
	path := searchPath(parameters...)
	for _, result := range e2e.Walk[searchResult](c.T, c, path) {
		titles = append(titles, result.NoteTitle)
	}
	assert.Equal(c.T, len(titles), c.NotePage(path).Total, path)
	return titles
}

func (f fixture) searchWords(t *testing.T) {
	ann := f.Register("Ann")
	tea := ann.AddNote("Tea", "Steep the oolong, with a **bold** word and [a link](https://example.com/unseen).")
	ann.AddNote("缓存", "---\nauthor: unseen\n---\n缓存与数据库")
	ann.AddNote("Crème", "```go\nwhisk()\n```")
	for query, want := range map[string][]string{
		"bold word": {"Tea"}, `"bold word"`: {"Tea"}, "oolong steep": {"Tea"}, "oolong ": {"Tea"}, "ＯＯＬ": {"Tea"}, "tea link": {"Tea"},
		"缓存 数据库": {"缓存"}, "据": {"缓存"}, "creme": {"Crème"}, "whisk": {"Crème"}, " ": {"Crème", "缓存", "Tea"},
		`"oolong steep"`: nil, `"tea steep"`: nil, "olong": nil, "oolong 缓存": nil, "unseen": nil, "**": nil, "' OR 1=1 --": nil,
	} {
		assert.Equal(t, want, find(f.Anonymous(), "q", query, "userId", fmt.Sprint(ann.ID)), query)
	}
	assert.Equal(t, []searchResult{{"Tea", "Steep the oolong, with a bold word and a link."}}, e2e.Walk[searchResult](t, ann, searchPath("q", "oolong")))
	assert.Empty(t, find(ann, "q", "oolong", "userId", fmt.Sprint(f.admin.ID)))

	padding := strings.Repeat("filler ", 500)
	e2e.Data[bool](t, ann.Post("/api/note/update", e2e.Object{"id": tea, "noteText": padding + "*sencha* " + padding}))
	assert.Empty(t, find(ann, "q", "oolong"))
	assert.Regexp(t, `^…(filler ){1,9}sencha( filler){1,30}…$`, e2e.Walk[searchResult](t, ann, searchPath("q", "sencha"))[0].Snippet)
	e2e.Data[bool](t, ann.Post("/api/note/update", e2e.Object{"id": tea, "noteTitle": "Gyokuro"}))
	assert.Equal(t, []string{"Gyokuro"}, find(ann, "q", "gyokuro sencha"))
}

func (f fixture) searchPages(t *testing.T) {
	var tiers [3][]string
	for i := range 15 {
		title := fmt.Sprint([]string{"Plum jam ", "Plum ", "Note "}[i%3], i)
		f.admin.AddNote(title, "plum jam")
		tiers[i%3] = slices.Insert(tiers[i%3], 0, title)
	}
	want := slices.Concat(tiers[:]...)
	assert.Equal(t, want, find(f.admin, "q", "jam plum", "pageSize", "2"))
	var byNumber []string
	for number := 1; number <= 9; number++ {
		page := f.admin.NotePage(searchPath("q", "jam plum", "pageSize", "2", "current", fmt.Sprint(number)))
		assert.Equal(t, []int{15, 8, number}, []int{page.Total, page.Pages, page.Current})
		for _, n := range page.Records {
			byNumber = append(byNumber, n.NoteTitle)
		}
	}
	assert.Equal(t, want, byNumber)
}

func (f fixture) searchPastTheTotal(t *testing.T) {
	ann, files := f.Register("Ann"), e2e.Files{}
	for i := range 1030 {
		files[fmt.Sprint(i, ".md")] = "quince"
	}
	ann.Import(files.ZIP())
	address := "/search?q=quince&current=50"
	for _, place := range []string{"Page 50 of 51", "Page 51 of 52", "Page 52 of 52"} {
		page := ann.Get(address).Body
		require.Contains(t, page, place)
		assert.Contains(t, page, "1000+")
		_, rest, _ := strings.Cut(page, `rel="next" href="`)
		address, _, _ = strings.Cut(html.UnescapeString(rest), `"`)
	}
}

func (f fixture) searchTags(t *testing.T) {
	ann := f.Register("Ann")
	tagsOf := func(id string) []string {
		return e2e.Data[struct{ Tags []string }](t, ann.Get("/api/note/get?id="+id)).Tags
	}
	assert.JSONEq(t, `[]`, string(ann.Get("/api/note/tags").Data))
	both := ann.AddNote("Both", "---\ntags: [Baking, rye bread]\n---\nKnead. #绿茶 #baking `#code` #1")
	one := ann.AddNote("One", "Rest. #ＢＡＫＩＮＧ")
	assert.Equal(t, []string{}, tagsOf(ann.AddNote("None", "baking")))
	f.admin.AddNote("Another's", "#baking #baking-tins")

	assert.Equal(t, []string{"baking", "rye-bread", "绿茶"}, tagsOf(both))
	assert.JSONEq(t, `[{"tag": "baking", "total": 2}, {"tag": "rye-bread", "total": 1}, {"tag": "绿茶", "total": 1}]`, string(ann.Get("/api/note/tags").Data))
	for tag, want := range map[string][]string{"#Baking": {"Another's", "One", "Both"}, "rye bread": {"Both"}, "绿茶": {"Both"}, "bak": nil, "code": nil} {
		assert.Equal(t, want, find(f.Anonymous(), "tag", tag, "pageSize", "2"), tag)
	}
	assert.Equal(t, []string{"Both"}, find(ann, "tag", "baking", "q", "knead"))
	assert.Equal(t, []string{"One", "Both"}, find(ann, "tag", "baking", "userId", fmt.Sprint(ann.ID)))

	e2e.Data[bool](t, ann.Post("/api/note/update", e2e.Object{"id": both, "noteText": "#绿茶"}))
	ann.DeleteNote(one)
	assert.JSONEq(t, `[{"tag": "绿茶", "total": 1}]`, string(ann.Get("/api/note/tags").Data))
	assert.Equal(t, []string{"Another's"}, find(ann, "tag", "baking"))
	f.Anonymous().Get("/api/note/tags").FailsWith(t, 401, "sign in")
}

func (f fixture) searchPrivacy(t *testing.T) {
	fan := f.Register("Fan")
	f.admin.AddNote("Open", "medlar #medlar")
	for name, conceal := range map[string]func(author e2e.Client, note string){
		"private":   func(author e2e.Client, note string) { author.SetPublic(note, 0) },
		"hidden":    func(_ e2e.Client, note string) { e2e.Data[bool](t, hide(f.admin, note, true)) },
		"suspended": func(author e2e.Client, _ string) { e2e.Data[bool](t, suspend(f.admin, author.ID, true)) },
	} {
		author := f.Register("Author")
		answers := func() (bodies []string) {
			for _, viewer := range []e2e.Client{f.Anonymous(), fan, f.admin} {
				for _, path := range []string{
					searchPath("q", "medlar", "pageSize", "1"), searchPath("q", "medlar", "userId", fmt.Sprint(author.ID)), searchPath("tag", "medlar"),
					e2e.FavouritesPath + "q=medlar", e2e.FavouritesPath + "q=edla", "/api/note/tags",
				} {
					bodies = append(bodies, viewer.Get(path).Body)
				}
			}
			return bodies
		}
		before := answers()
		note := author.AddNote("Medlar", "medlar #medlar")
		fan.Thumb(note)
		require.NotEqual(t, before, answers())
		conceal(author, note)
		assert.Equal(t, before, answers(), name)
		if name != "suspended" {
			assert.Equal(t, []string{"Medlar", "Open"}, find(author, "q", "medlar"), name)
		}
	}
}

func (f fixture) searchAfterDeletion(t *testing.T) {
	const word = "zzyzx"
	ann := f.Register(word)
	write := func() string { return ann.AddNote(word, word+" #"+word) }
	edited, deleted := write(), write()
	require.Subset(t, f.tablesHolding(word), []string{"note_tags", "note_words", "search_shards"})
	e2e.Data[bool](t, ann.Post("/api/note/update", e2e.Object{"id": edited, "noteTitle": "Blank", "noteText": ""}))
	ann.DeleteNote(deleted)
	assert.Equal(t, []string{"users"}, f.tablesHolding(word))
	assert.Equal(t, []string{"notebook_changes", "thumb_notifications"}, f.tablesHolding(deleted), "which tell other instances and the drain of the deletion")

	last := write()
	e2e.Data[bool](t, ann.Post("/api/user/delete", e2e.Object{"userPassword": e2e.Password}))
	assert.Empty(t, f.tablesHolding(word))
	assert.Equal(t, []string{"notebook_changes"}, f.tablesHolding(last))
}

// tablesHolding looks for some bytes in every column of the database.
func (f fixture) tablesHolding(text string) (tables []string) {
	list := `SELECT table_name, GROUP_CONCAT(CONCAT('INSTR(CAST(', table_name, '.', column_name, ' AS BINARY), @)') SEPARATOR ' OR ')
		FROM information_schema.columns WHERE table_schema = DATABASE() GROUP BY table_name`
	if f.Embedded() {
		list = `SELECT t.name, GROUP_CONCAT('INSTR(CAST(' || t.name || '.' || c.name || ' AS BLOB), @)', ' OR ')
			FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' GROUP BY t.name`
	}
	rows, err := f.DB().Query(list)
	require.NoError(f.T, err)
	defer rows.Close()
	for rows.Next() {
		var table, holds string
		require.NoError(f.T, rows.Scan(&table, &holds))
		if e2e.CountRows(f.T, f.Site, table+" WHERE "+strings.ReplaceAll(holds, "@", fmt.Sprintf("x'%x'", text))) > 0 {
			tables = append(tables, table)
		}
	}
	require.NoError(f.T, rows.Err())
	return tables
}
