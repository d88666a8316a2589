package commands

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/thumb"
	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// mustFail returns what a command said as it failed.
func mustFail(t *testing.T, s *e2e.Site, args ...string) string {
	t.Helper()
	stdout, stderr, err := s.Run(args...)
	require.Error(t, err, stdout)
	assert.Empty(t, stdout)
	return stderr
}

// seedUsersAndNotes puts in users 1, 2, … and notes n1, n2, … faster than the API would.
func seedUsersAndNotes(s *e2e.Site, author int64, users, notes int) {
	s.SeedRows(e2e.UsersTable, users, func(i int) string { return fmt.Sprintf("%d,'u%[1]d','u%[1]d','Fan',0,''", i+1) })
	s.SeedRows(e2e.NotesTable, notes, func(i int) string { return fmt.Sprintf("'n%d',%d,'Note','',1,1,1", i+1, author) })
}

func TestImportBringsThumbsToARunningServer(t *testing.T) {
	t.Parallel()
	e2e.EveryStore.Each(t, func(t *testing.T, s *e2e.Site) {
		server := s.ServeWithoutDrain()
		ann, bo := server.Register("Ann"), server.Register("Bo")
		tea, rice, own := ann.AddNote("Tea", "."), ann.AddNote("Rice", "."), bo.AddNote("Own", ".")
		diary := e2e.Data[string](t, ann.Post("/api/note/add", e2e.Object{"noteTitle": "Diary", "noteText": "."}))
		bo.Thumb(own)
		before := s.MustRun("export")
		require.Equal(t, 2, strings.Count(before, "\n"), "export drains first")
		file := e2e.CSVFile(t, "id;Note_ID;user_id;create_time\n"+
			"1;%[2]s;%[1]d;2023-05-01 08:00:00\n2;%[2]s;%[1]d;2023-04-01 08:00:00\n3;%[2]s;%[1]d;2023-06-01 08:00:00\n"+
			"4;%[3]s;%[1]d;1682899200123\n5;%[4]s;%[1]d;2022-01-01T00:00:00.000001Z\n6;%[5]s;%[1]d;2020-01-01\n"+
			"7;gone;%[1]d;2020-01-01\n8;%[2]s;5;2020-01-01\n", bo.ID, tea, rice, diary, own)

		assert.Equal(t, "thumbnote: nothing was imported; bad rows: 2\n  line 8: unknown note gone\n  line 9: unknown user 5\n"+
			"--skip-unknown passes over rows with an unknown user or note (2)\n", mustFail(t, s, "import", file))
		assert.Equal(t, "dry run: would add 3, already standing 1, duplicates 2, unknown skipped 2\n", s.MustRun("import", "--skip-unknown", "--dry-run", file))
		assert.Equal(t, before, s.MustRun("export"))

		stdout, stderr, err := s.Run("import", "--skip-unknown", "--timezone=Asia/Shanghai", file)
		require.NoError(t, err, stderr)
		assert.Equal(t, "added 3, already standing 1, duplicates 2, unknown skipped 2\n", stdout)
		assert.Empty(t, stderr, "a bar is for terminals")
		assert.Equal(t, 4, e2e.CountRows(t, s, "thumbs"), "import drains")
		assert.Equal(t, []string{own, rice, tea, diary}, bo.Favourites(t))
		assert.Equal(t, []e2e.ThumbState{{NoteID: tea, HasThumb: false, ThumbNum: 1}, {NoteID: diary, HasThumb: false, ThumbNum: 1}},
			ann.States(t, tea, diary))
		assert.Zero(t, e2e.Data[e2e.Page[e2e.Object]](t, ann.Get("/api/notification/list")).Total)

		after := s.MustRun("export")
		assert.ElementsMatch(t, strings.Fields(before+fmt.Sprintf(
			"%[1]d,%[2]s,2023-04-01T00:00:00.000000Z %[1]d,%[3]s,2023-05-01T00:00:00.123000Z %[1]d,%[4]s,2022-01-01T00:00:00.000001Z", bo.ID, tea, rice, diary,
		)), strings.Fields(after))

		e2e.Data[e2e.ThumbState](t, bo.SetThumb(rice, false))
		piped := s.Command(nil, "import", "-")
		piped.Stdin = strings.NewReader(after)
		summary, err := piped.Output()
		require.NoError(t, err)
		assert.Equal(t, "added 1, already standing 3, duplicates 0, unknown skipped 0\n", string(summary))
		assert.Equal(t, after, s.MustRun("export"), "an export comes back through import")
	})
}

func TestImportRefusesABadFileWhole(t *testing.T) {
	t.Parallel()
	s := e2e.EmbeddedSite(t)
	good := e2e.CSVFile(t, e2e.CSVHeader)
	for _, command := range [][]string{{"import", good}, {"export"}} {
		assert.Contains(t, mustFail(t, s, command...), "THUMBNOTE_DATA: there is no database in")
	}
	assert.NoDirExists(t, s.DataDir)
	s.MustRun("admin", "add", "annie")
	seedUsersAndNotes(s, 1, 1, 1)

	assert.Contains(t, mustFail(t, s, "import", "--timezone=Mars/Gale", good), `--timezone must name a zone`)
	said := mustFail(t, s, "import", "--skip-unknown", e2e.CSVFile(t, "%s", e2e.CSVHeader+strings.Repeat("1,n1,2023-04-01\n", 2500)+
		"1,n1,1970-01-01T00:00:00Z\n1,n1,2999-01-01\n"+strings.Repeat("1,n1,01/02/2024\n", 30)))
	for _, part := range []string{
		"bad rows: 32\n", "line 2502: thumbTime 1970-01-01T00:00:00Z is not after", "line 2503: thumbTime 2999-01-01T00:00:00Z is in the future",
		`line 2521: thumbTime "01/02/2024" can be read as more than one date`, "and 12 more",
	} {
		assert.Contains(t, said, part)
	}
	assert.Equal(t, e2e.CSVHeader, s.MustRun("export"))

	s.MustRun("import", "--date-order=dmy", e2e.CSVFile(t, e2e.CSVHeader+"1,n1,01/02/2024"))
	assert.Equal(t, e2e.CSVHeader+"1,n1,2024-02-01T00:00:00.000000Z\n", s.MustRun("export"))
}

func TestImportChecksTheLimitOfFavouritesBeforeItWrites(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "slow")
	s := e2e.EmbeddedSite(t)
	s.MustRun("admin", "add", "annie")
	seedUsersAndNotes(s, 1, 2, 3)
	_, err := s.DB().Exec("WITH RECURSIVE n(i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n LIMIT ?) INSERT INTO thumbs SELECT 2, 'n' || i, 1 FROM n", thumb.MaxFavourites-1)
	require.NoError(t, err)

	said := mustFail(t, s, "import", e2e.CSVFile(t, e2e.CSVHeader+"1,n1,2023-04-01\n2,n3,2023-04-01\n2,n1,2023-04-01\n2,n1,2023-04-02\n2,n2,2023-04-01\n"))
	assert.Equal(t, "thumbnote: nothing was imported; bad rows: 1\n  line 6: user 2 would pass the limit of 100000 favourites\n", said)
	assert.Equal(t, thumb.MaxFavourites-1, e2e.CountRows(t, s, "thumbs"))
}

func TestAnInterruptedImportIsFinishedByARepeatWhileUsersThumb(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "slow")
	const users, notes = 50, 200
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		ann := s.Serve().Register("Ann")
		seedUsersAndNotes(s, ann.ID, users, notes)
		rows := csvOfAllPairs(users, notes)
		file, scratch := e2e.CSVFile(t, "%s", rows), t.TempDir()

		first := s.Command([]string{"TMPDIR=" + scratch}, "import", file)
		require.NoError(t, first.Start())
		e2e.Eventually(t, func(t *assert.CollectT) {
			assert.Positive(t, ann.States(t, "n1")[0].ThumbNum)
		})
		require.NoError(t, first.Process.Signal(syscall.SIGINT))
		_ = first.Wait() // it may just have finished
		left, err := os.ReadDir(scratch)
		require.NoError(t, err)
		assert.Empty(t, left)

		second, ended := s.Command(nil, "import", file), make(chan error, 1)
		go func() { ended <- second.Run() }()
		for len(ended) == 0 {
			// A thumb may be told to wait on a slow machine, but it gets its turn.
			for _, on := range []bool{true, false} {
				e2e.Eventually(t, func(t *assert.CollectT) { e2e.Data[e2e.ThumbState](t, ann.SetThumb("n1", on)) })
			}
		}
		require.NoError(t, <-ended)
		assert.Equal(t, sortedLines(rows), sortedLines(s.MustRun("export")))
		assert.Equal(t, []e2e.ThumbState{{NoteID: "n1", HasThumb: false, ThumbNum: users}, {NoteID: "n200", HasThumb: false, ThumbNum: users}},
			ann.States(t, "n1", "n200"))
	})
}

func TestImportDrainsALogThatIsAtItsLimit(t *testing.T) {
	t.Parallel()
	s := e2e.FullSite(t, stack.SharedMySQL(t), stack.SharedDurableRedis(t).URL(), "THUMBNOTE_MAX_BACKLOG=500")
	s.MustRun("admin", "add", "annie")
	seedUsersAndNotes(s, 1, 50, 50)
	rows := csvOfAllPairs(50, 50)
	assert.Contains(t, s.MustRun("import", e2e.CSVFile(t, "%s", rows)), "added 2500,")
	assert.Equal(t, 2500, e2e.CountRows(t, s, "thumbs"))
	assert.Contains(t, s.MustRun("import", e2e.CSVFile(t, "%s", rows)), "added 0, already standing 2500,")
}

// csvOfAllPairs is a file in which every seeded user thumbs every seeded note.
func csvOfAllPairs(users, notes int) string {
	rows := []byte(e2e.CSVHeader)
	for i := range users * notes {
		rows = fmt.Appendf(rows, "%d,n%d,%s\n", i%users+1, i/users+1, thumb.Time(1680337800_000000+i))
	}
	return string(rows)
}

func sortedLines(file string) []string { return slices.Sorted(strings.Lines(file)) }
