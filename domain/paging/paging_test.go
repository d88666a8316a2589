package paging_test

import (
	"cmp"
	"encoding/base64"
	"flag"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func init() { _ = flag.Set("rapid.seed", "1") } // -rapid.seed=0 draws a new one

// lists draws records in list order, with many ties.
var lists = rapid.Custom(func(t *rapid.T) []thumb.Score {
	list := rapid.SliceOfDistinct(rapid.Custom(func(t *rapid.T) thumb.Score {
		return thumb.Score{Note: thumb.NoteID(rapid.StringMatching(`[aB_0]{1,3}`).Draw(t, "id")), Thumbs: rapid.Int64Range(0, 3).Draw(t, "rank")}
	}), rapid.ID).Draw(t, "records")
	slices.SortFunc(list, func(a, b thumb.Score) int {
		return cmp.Or(cmp.Compare(b.Thumbs, a.Thumbs), cmp.Compare(b.Note, a.Note))
	})
	return list
})

func TestNumbersAndCursorsGiveTheSamePages(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list, size := lists.Draw(t, "list"), rapid.IntRange(1, 5).Draw(t, "size")
		chunks, r := slices.Collect(slices.Chunk(list, size)), paging.Request{Size: size}
		for i, chunk := range chunks {
			page := paging.Cut(r, list)
			require.Equal(t, paging.Cut(paging.Numbered(i+1, size), list), page)
			require.Equal(t, chunk, page.Records)
			require.Equal(t, []int{i + 1, len(chunks), len(list)}, []int{page.Current, page.Pages(), page.Total})
			require.Equal(t, i == len(chunks)-1, page.Next == nil)
			r.After = page.Next
		}
		require.Empty(t, paging.Cut(paging.Numbered(len(chunks)+1, size), list).Records)
	})
}

func TestAWalkMeetsEachRemainingRecordOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list := lists.Draw(t, "list")
		walked := []thumb.Score{}
		for r := (paging.Request{Size: 2}); ; {
			page := paging.Cut(r, list)
			if walked = append(walked, page.Records...); page.Next == nil {
				break
			}
			cursor, err := paging.ParseCursor(page.Next.String())
			require.NoError(t, err)
			r.After = &cursor
			gone := rapid.IntRange(0, len(list)-1).Draw(t, "gone")
			list = slices.Delete(list, gone, gone+1)
		}
		require.Equal(t, list, slices.DeleteFunc(walked, func(s thumb.Score) bool { return !slices.Contains(list, s) }))
	})
}

var forged = []string{"", "1.a", "-1.a.0", "01.a.0", "1..0", "1.a'.0", "1.a.-1", "1.a.0\n", "99999999999999999999.a.0", "1.a.9999999999"}

func encode(plain string) string { return base64.RawURLEncoding.EncodeToString([]byte(plain)) }

func TestAForgedCursorIsRefused(t *testing.T) {
	for _, plain := range forged {
		_, err := paging.ParseCursor(encode(plain))
		assert.ErrorIs(t, err, paging.ErrCursor, plain)
	}
}

// Whatever is accepted goes into SQL and Redis, so it must be harmless there.
func FuzzParseCursor(f *testing.F) {
	for _, plain := range append(forged, "1680337800000050.pic_12.20") {
		f.Add(plain)
	}
	f.Fuzz(func(t *testing.T, plain string) {
		for _, text := range []string{plain, encode(plain)} {
			cursor, err := paging.ParseCursor(text)
			if err != nil {
				require.ErrorIs(t, err, paging.ErrCursor)
				continue
			}
			require.Equal(t, text, cursor.String())
			require.True(t, thumb.NoteID(cursor.ID).Valid() && cursor.Rank >= 0 && cursor.Rank < 1e16 && cursor.Passed >= 0, "%+v", cursor)
		}
	})
}
