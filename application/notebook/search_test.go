package notebook_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/search"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// interruptedSearch lets a write in between the finding of notes and the reading of their words.
type interruptedSearch struct {
	notebook.SearchStore
	write func()
}

func (s interruptedSearch) Words(ctx context.Context, ids []thumb.NoteID, visit func(*thumb.Note, string)) error {
	s.write()
	return s.SearchStore.Words(ctx, ids, visit)
}

func TestASnippetNeverShowsTextThatWasSavedAsPrivate(t *testing.T) {
	t.Parallel()
	f := newFixture(t, usual)
	ann := f.addUser("anna")
	id := f.addNote(ann, "Tea", true)
	store := interruptedSearch{f.index, func() {
		require.NoError(t, f.update(ann, id, nil, note.Edit{Text: new("A secret tea"), Public: new(false)}))
	}}
	query, err := search.Parse("tea", "")
	require.NoError(t, err)
	page, err := notebook.NewSearch(store, f.thumbs).Notes(f.ctx, thumb.Anyone, thumb.Anyone, query, paging.Request{})
	require.NoError(t, err)
	require.Len(t, page.Records, 1)
	assert.Empty(t, page.Records[0].Snippet)
}

func TestFavouritesAreFoundByTagAndText(t *testing.T) {
	t.Parallel()
	f := newFixture(t, usual)
	ann, fan := f.addUser("anna"), f.addUser("fanny")
	for i, text := range []string{"Steep it. #tea", "Pour it. #tea", "Steep it. #coffee", "Steep more. #tea"} {
		id, err := f.notes.Add(f.ctx, ann, "", note.Edit{Title: new("Note"), Text: &text, Public: new(true)})
		require.NoError(t, err)
		if i < 3 { // the last is no favourite
			_, err = f.thumbs.Set(f.ctx, thumb.Pair{User: fan, Note: id}, true)
			require.NoError(t, err)
		}
	}
	for asked, want := range map[[2]string][]string{
		{"", "tea"}: {"", ""}, {"it steep", "tea"}: {"Steep it. #tea"}, {"teep", ""}: {"Steep it. #coffee", "Steep it. #tea"}, {"pour", "coffee"}: nil,
	} {
		page, err := notebook.NewSearch(f.index, f.thumbs).Favourites(f.ctx, fan, asked[0], asked[1], paging.Request{})
		require.NoError(t, err)
		var snippets []string
		for _, result := range page.Records {
			snippets = append(snippets, result.Snippet.String())
		}
		assert.Equal(t, want, snippets, asked)
	}
}
