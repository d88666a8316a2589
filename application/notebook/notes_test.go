package notebook_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func idsOf(cards []thumb.Card) (ids []thumb.NoteID) {
	for _, card := range cards {
		ids = append(ids, card.ID)
	}
	return ids
}

func TestEveryReadShowsTheSameNotesToAViewer(t *testing.T) {
	t.Parallel()
	f := newFixture(t, usual)
	anna, bruno := f.addUser("anna"), f.addUser("bruno")
	annas, annasSecret := f.addNote(anna, "Tea", true), f.addNote(anna, "Tea", false)
	brunos, brunosSecret := f.addNote(bruno, "Tea", true), f.addNote(bruno, "Tea", false)
	all := []thumb.NoteID{annas, annasSecret, brunos, brunosSecret, "missing"}

	for name, c := range map[string]struct {
		viewer       thumb.UserID
		sees, byAnna []thumb.NoteID
	}{
		"signed out":   {thumb.Anyone, []thumb.NoteID{annas, brunos}, []thumb.NoteID{annas}},
		"the author":   {anna, []thumb.NoteID{annas, annasSecret, brunos}, []thumb.NoteID{annas, annasSecret}},
		"another user": {bruno, []thumb.NoteID{annas, brunos, brunosSecret}, []thumb.NoteID{annas}},
		"an operator":  {thumb.Operator, all[:4], []thumb.NoteID{annas, annasSecret}},
	} {
		t.Run(name, func(t *testing.T) {
			for author, want := range map[thumb.UserID][]thumb.NoteID{thumb.Anyone: c.sees, anna: c.byAnna} {
				page, err := f.notes.Newest(f.ctx, c.viewer, author, paging.Numbered(1, 10))
				require.NoError(t, err)
				assert.ElementsMatch(t, want, idsOf(page.Records))
				assert.Equal(t, len(want), page.Total)
			}
			matches, err := f.host.Matching(f.ctx, c.viewer, all, "TEA")
			require.NoError(t, err)
			assert.ElementsMatch(t, c.sees, matches)

			summaries, err := f.host.Notes(f.ctx, c.viewer, all)
			require.NoError(t, err)
			for i, id := range all {
				_, _, err := f.notes.Get(f.ctx, c.viewer, id)
				if slices.Contains(c.sees, id) {
					assert.NoError(t, err)
					assert.Equal(t, id, summaries[i].ID)
				} else {
					assert.ErrorIs(t, err, thumb.ErrNoNote)
					assert.Nil(t, summaries[i])
				}
			}
		})
	}
}

func TestHidingANoteTakesEffectAtOnce(t *testing.T) {
	t.Parallel()
	f := newFixture(t, usual)
	anna, bruno := f.addUser("anna"), f.addUser("bruno")
	id := f.addNote(anna, "Tea", true)
	_, err := f.thumbs.Set(f.ctx, thumb.Pair{User: bruno, Note: id}, true)
	require.NoError(t, err)

	require.NoError(t, f.update(anna, id, nil, note.Edit{Public: new(false)}))
	cards, err := f.thumbs.Cards(f.ctx, bruno, []thumb.NoteID{id})
	require.NoError(t, err)
	assert.Empty(t, cards)
	page, err := f.notes.Newest(f.ctx, bruno, thumb.Anyone, paging.Numbered(1, 10))
	require.NoError(t, err)
	assert.Zero(t, page.Total)
}

func TestOnlyItsAuthorChangesANote(t *testing.T) {
	t.Parallel()
	f := newFixture(t, usual)
	anna, bruno := f.addUser("anna"), f.addUser("bruno")
	for name, c := range map[string]struct {
		id   thumb.NoteID
		want error
	}{
		"public":  {f.addNote(anna, "Tea", true), note.ErrNotAuthor},
		"private": {f.addNote(anna, "Tea", false), thumb.ErrNoNote},
		"missing": {"missing", thumb.ErrNoNote},
	} {
		t.Run(name, func(t *testing.T) {
			assert.ErrorIs(t, f.update(bruno, c.id, nil, note.Edit{Title: new("Mine")}), c.want)
			assert.ErrorIs(t, f.update(bruno, c.id, new(note.Version(1)), note.Edit{}), c.want, "a conflict would hold the text")
			assert.ErrorIs(t, f.notes.Delete(f.ctx, bruno, c.id), c.want)
		})
	}
}

func TestAnUpdateOfAnOldVersionIsAConflict(t *testing.T) {
	t.Parallel()
	f := newFixture(t, usual)
	anna := f.addUser("anna")
	id := f.addNote(anna, "Tea", false)
	card, _, err := f.notes.Get(f.ctx, anna, id)
	require.NoError(t, err)
	first := note.VersionOf(card.Note)
	require.NoError(t, f.update(anna, id, &first, note.Edit{Text: new("from the laptop")}))

	var conflict *note.ConflictError
	require.ErrorAs(t, f.update(anna, id, &first, note.Edit{Text: new("from the phone")}), &conflict)
	assert.Equal(t, "from the laptop", conflict.Stored.Text)

	require.NoError(t, f.update(anna, id, new(note.VersionOf(&conflict.Stored.Note)), note.Edit{Text: new("merged")}))
	card, stored, err := f.notes.Get(f.ctx, anna, id)
	require.NoError(t, err)
	assert.Equal(t, []string{"Tea", "merged"}, []string{card.Title, stored.Text})
}

func TestAnIdempotencyKeyAddsOneNoteForEachAuthor(t *testing.T) {
	t.Parallel()
	f := newFixture(t, usual)
	anna := f.addUser("anna")
	id, err := f.notes.Add(f.ctx, anna, "key", note.Edit{Title: new("First")})
	require.NoError(t, err)

	var conflict *note.ConflictError
	_, err = f.notes.Add(f.ctx, anna, "key", note.Edit{Title: new("Second")})
	require.ErrorAs(t, err, &conflict)
	assert.Equal(t, "First", conflict.Stored.Title)

	other, err := f.notes.Add(f.ctx, f.addUser("bruno"), "key", note.Edit{Title: new("Third")})
	require.NoError(t, err)
	assert.NotEqual(t, id, other)
}
