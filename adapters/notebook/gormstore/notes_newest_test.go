package gormstore

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/notebook/cache"
	"github.com/thumbnote/thumbnote/adapters/notebook/markdown"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// otherInstance has a cache of its own on the same database.
func (f fixture) otherInstance() *Notes {
	cached := cache.New(cacheSource{f.db}, nil, zap.NewNop())
	return &Notes{f.db, cached, newWriter(f.db, cached), markdown.Read}
}

func (f fixture) addNote(t *testing.T, author thumb.UserID) thumb.NoteID {
	n, err := note.New(author, thumb.Now().String(), note.Edit{Title: new("Tea"), Public: new(true)})
	require.NoError(t, err)
	require.NoError(t, f.Notes.Add(t.Context(), n, note.Unlimited))
	return n.ID
}

func (f fixture) setPublic(t *testing.T, id thumb.NoteID, public bool) {
	require.NoError(t, f.Notes.Update(t.Context(), id, note.Unlimited, func(n *note.Note) error { return n.Apply(note.Edit{Public: &public}) }))
}

// assertFirstPage compares a viewer's cached first page of the latest notes with the stored one.
func assertFirstPage(t *testing.T, notes *Notes, viewer thumb.UserID) {
	ranges, first := note.VisibleRanges(viewer, thumb.Anyone), paging.Numbered(1, paging.DefaultSize)
	stored, storedErr := notes.queryNewest(t.Context(), ranges, first)
	cached, cachedErr := notes.newest(t.Context(), ranges, first)
	assert.NoError(t, errors.Join(storedErr, cachedErr))
	assert.Equal(t, stored, cached, "viewer %d", viewer)
}

func TestTheFirstPageFollowsEveryWrite(t *testing.T) {
	onEachDialect(t, func(t *testing.T, f fixture) {
		other, id := f.otherInstance(), thumb.NoteID("")
		viewers := []thumb.UserID{thumb.Anyone, 1, 200}
		for _, write := range []func(){
			func() {},
			func() { id = f.addNote(t, 1) },
			func() { f.setPublic(t, id, false) },
			func() { require.NoError(t, f.Notes.Delete(t.Context(), id, func(*note.Note) error { return nil })) },
			func() { require.NoError(t, f.Accounts.Delete(t.Context(), 2)) },
		} {
			write()
			for _, viewer := range viewers {
				assertFirstPage(t, f.Notes, viewer)
				assertFirstPage(t, other, viewer)
			}
		}
	})
}

func TestTheFirstPageIsReadOnceUntilANoteChanges(t *testing.T) {
	onEachDialect(t, func(t *testing.T, f fixture) {
		heads := func() []*cache.Head {
			found, err := f.Cache.Heads(t.Context(), note.VisibleRanges(1, thumb.Anyone))
			require.NoError(t, err)
			return found
		}
		before := heads()
		require.NoError(t, f.Sessions.End(t.Context(), f.digests[0]))
		for i, head := range heads() {
			assert.Same(t, before[i], head)
		}
	})
}

func TestANoteThatTurnsPrivateElsewhereIsListedOnceForItsAuthor(t *testing.T) {
	onEachDialect(t, func(t *testing.T, f fixture) {
		other, id := f.otherInstance(), f.addNote(t, 1)
		assertFirstPage(t, other, thumb.Anyone) // caches the public head, and not the author's private one
		f.setPublic(t, id, false)
		assertFirstPage(t, other, 1)
	})
}

func TestARestoreDropsAFirstPageThatWasAheadOfTheFeed(t *testing.T) {
	onEachDialect(t, func(t *testing.T, f fixture) {
		var backup notebookRow
		require.NoError(t, f.db.Read(t.Context(), func(db *gorm.DB) error { return db.Take(&backup).Error }))
		other := f.otherInstance()
		require.NoError(t, other.cache.Follow(t.Context()))
		id := f.addNote(t, 1)
		assertFirstPage(t, other, thumb.Anyone)

		require.NoError(t, f.db.Write(t.Context(), func(tx *gorm.DB) error {
			return errors.Join(tx.Delete(&noteRow{ID: id}).Error, tx.Delete(&changeRow{}, "revision > ?", backup.Revision).Error, tx.Save(&backup).Error)
		}))
		assertFirstPage(t, other, thumb.Anyone)
	})
}
