package commands

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestCommandsMissNoThumbThatIsOnlyInTheJournal(t *testing.T) {
	t.Parallel()
	// Each command carries the thumbs to a site, whose export is checked.
	backup := (*e2e.Site).RestoredBackup
	export := func(s *e2e.Site) *e2e.Site { return s }
	move := func(s *e2e.Site) *e2e.Site {
		to := e2e.DurableSite(s.T)
		combinedSite(s, to).MustRun("move-to-mysql")
		return to
	}
	for name, c := range map[string]struct {
		command   func(*e2e.Site) *e2e.Site
		killed    bool
		undrained bool // it runs while the drain is held off, which a command that drains cannot
	}{
		"backup beside the server":   {backup, false, true},
		"backup after a kill":        {backup, true, false},
		"export beside the server":   {export, false, false},
		"export after a kill":        {export, true, false},
		"move-to-mysql after a kill": {move, true, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := e2e.EmbeddedSite(t)
			server := s.Serve()
			ann := server.RegisterAdmin()
			notes := ann.AddNotes(3)
			ann.Thumb(notes[0], notes[1])
			tea := ann.AddFolder("Tea", notes[0], notes[1])
			e2e.Drain(t, ann)
			var to *e2e.Site
			s.WithoutDrain(t, func() {
				ann.Unthumb(notes[0])
				ann.Thumb(notes[2])
				if c.killed {
					server.Kill()
				}
				if c.undrained {
					to = c.command(s)
				}
			})
			if !c.undrained {
				to = c.command(s)
			}
			exported := to.MustRun("export")
			assert.Equal(t, 1, e2e.CountRows(t, to, "thumb_folders WHERE total = 1 AND folder_id = '"+tea+"'"))
			assert.NotContains(t, exported, notes[0])
			assert.Contains(t, exported, notes[1])
			assert.Contains(t, exported, notes[2])
		})
	}
}

func TestAnImportBesideAServerShowsAtOnceInItsWarmPages(t *testing.T) {
	t.Parallel()
	const users, notes = 30, 3
	e2e.SiteKinds{"embedded": e2e.EmbeddedSite, "stock": e2e.StockSite}.Each(t, func(t *testing.T, s *e2e.Site) {
		ann := s.Serve().Register("Ann")
		seedUsersAndNotes(s, ann.ID, users, notes)
		ann.Thumb("n1")
		shown := func() (counts []string) {
			for _, note := range ann.NotePage(e2e.FavouritesPath).Records {
				counts = append(counts, fmt.Sprint(note.ID, " listed with ", note.ThumbNum))
			}
			for _, state := range ann.States(t, "n1", "n2") {
				counts = append(counts, fmt.Sprint(state.NoteID, " is ", state.HasThumb, " with ", state.ThumbNum))
			}
			return counts
		}
		for range 3 { // until they come from memory
			require.Equal(t, []string{"n1 listed with 1", "n1 is true with 1", "n2 is false with 0"}, shown())
			require.NotContains(t, ann.Get("/list/myfavorite").Body, `/note/n2"`)
		}

		importer, ended := s.Command(nil, "import", e2e.CSVFile(t, "%s%d,n2,2023-04-01\n", csvOfAllPairs(users, notes), ann.ID)), make(chan error, 1)
		go func() { ended <- importer.Run() }()
		for len(ended) == 0 { // neither a note nor a thumb is refused meanwhile
			note := ann.AddNote("Tea", "")
			ann.Thumb(note)
			ann.Unthumb(note)
		}
		require.NoError(t, <-ended)
		assert.Equal(t, []string{"n1 listed with 31", "n2 listed with 31", "n1 is true with 31", "n2 is true with 31"}, shown())
		assert.Contains(t, ann.Get("/list/myfavorite").Body, `/note/n2"`)
	})
}
