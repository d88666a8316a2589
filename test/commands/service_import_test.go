package commands

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/thumb"
	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

var awkwardUsers = []string{
	"007", "7", "12.0", "12", "'a'", " a ", "a ", "a", "A", " ", "=1", `="1"`, "小波", `a,"b"`, "a\nb", "a\r\nb", "a\rb", "\r", "\t", "\x00",
	"\uFEFFa", "NULL", "userId", strings.Repeat("🍵", 128),
}

// thumbAwkwardly gives each awkward user a thumb on a post, and one user a thumb on a comment.
func thumbAwkwardly(t *testing.T, app e2e.App) (thumbs []e2e.ItemThumb) {
	for _, user := range awkwardUsers {
		thumbs = append(thumbs, e2e.ItemThumb{Kind: "post", ItemID: "itemId", UserID: user, HasThumb: true})
	}
	thumbs = append(thumbs, e2e.ItemThumb{Kind: "comment", ItemID: "007_a", UserID: "a", HasThumb: true})
	e2e.Data[[]e2e.ItemResult](t, app.SetAll(thumbs...))
	return thumbs
}

func thumbsInEvents(t *testing.T, app e2e.App) (thumbs []e2e.ItemThumb) {
	events, _ := app.Events(t, "")
	for _, event := range events {
		thumbs = append(thumbs, event.ItemThumb)
	}
	return thumbs
}

func TestAServicesExportImportsToTheSameThumbs(t *testing.T) {
	t.Parallel()
	from := e2e.EmbeddedSite(t).AsService()
	assert.Contains(t, mustFail(t, from, "service", "export"), "there is no database")
	thumbs := thumbAwkwardly(t, from.Serve().App())
	all, comments := from.MustRun("service", "export"), from.MustRun("service", "export", "--kind=comment")
	assert.Regexp(t, "^userId,itemId,thumbTime\na,007_a,.*Z\n$", comments)
	file := e2e.CSVFile(t, "%s", all)

	e2e.EveryStore.Each(t, func(t *testing.T, s *e2e.Site) {
		app := s.AsService().ServeWithoutDrain().App()
		const counts = " 24, already standing 0, duplicates 0, unknown skipped 0, left out 1\n"
		assert.Equal(t, "dry run: would add"+counts, s.MustRun("service", "import", "--kind=post", "--dry-run", file))
		assert.Zero(t, e2e.CountRows(t, s, "thumb_members"))
		assert.Equal(t, "added"+counts, s.MustRun("service", "import", "--kind=post", file))
		assert.Equal(t, "added 1, already standing 24, duplicates 0, unknown skipped 0\n", s.MustRun("service", "import", file))
		assert.Equal(t, all, s.MustRun("service", "export"))
		assert.ElementsMatch(t, thumbs, thumbsInEvents(t, app))
		assert.Equal(t, []e2e.ItemRecord{{ItemID: "itemId", ThumbNum: 24}}, e2e.Walk[e2e.ItemRecord](t, app.Client, e2e.V1("top", "kind", "post")))

		s.Purge(func() e2e.Reply { return app.DeleteUser("a") })
		assert.Equal(t, "userId,itemId,thumbTime\n", s.MustRun("service", "export", "--kind=comment"))
		assert.Contains(t, s.MustRun("service", "import", file), "added 2,")
		assert.Equal(t, all, s.MustRun("service", "export"), "a deleted user comes back with their name")
	})
}

func TestAServiceImportsEveryRowOrNone(t *testing.T) {
	t.Parallel()
	s := e2e.EmbeddedSite(t).AsService()
	var rows strings.Builder
	for i := range 4500 { // more than one batch
		fmt.Fprintf(&rows, "user %d;%d;2023-04-02\n", i/2, i%2)
	}
	const likes = "uid;post_id;created_at\n%suser 0;0;2023-04-01 08:00\n%s"
	assert.Contains(t, mustFail(t, s, "service", "import", "--kind=post", e2e.CSVFile(t, likes, &rows, "bo;a b;2023-04-01\n")), "line 4503: itemId must be")
	assert.Zero(t, e2e.CountRows(t, s, "thumb_members"))
	file := e2e.CSVFile(t, likes, &rows, "")
	assert.Contains(t, mustFail(t, s, "service", "import", "--kind=Post", file), "kind must be")
	assert.Contains(t, mustFail(t, s, "service", "export", "--kind=Post"), "kind must be")
	assert.Contains(t, mustFail(t, s, "import", file), "a service's data")

	assert.Contains(t, s.MustRun("service", "import", "--kind=post", "--timezone=Asia/Shanghai", file), "added 4500, already standing 0, duplicates 1,")
	assert.Contains(t, s.MustRun("service", "import", "--kind=post", "--note-column=post_id", file), "added 0, already standing 4500,")
	exported, err := csv.NewReader(strings.NewReader(s.MustRun("service", "export", "--kind=post"))).ReadAll()
	require.NoError(t, err)
	assert.Len(t, exported, 4501)
	assert.Contains(t, exported, []string{"user 0", "0", "2023-04-01T00:00:00.000000Z"})
}

func TestAServiceImportsNoMoreFavouritesThanTheLimit(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "reads 100,000 rows")
	var rows strings.Builder
	for i := range thumb.MaxFavourites + 1 {
		fmt.Fprintf(&rows, "post,ann,%d\n", i)
	}
	file := e2e.CSVFile(t, "kind,user,item\n%sreply,ann,1\npost,bo,1\n", &rows)
	assert.Regexp(t, `bad rows: 1\n.*user "ann" would pass the limit`, mustFail(t, e2e.EmbeddedSite(t), "service", "import", "--time=2023-04-01", file))
}
