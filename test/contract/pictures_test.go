package contract

import (
	"bytes"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestPictures(t *testing.T) {
	t.Parallel()
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		newFixture(s).run(t, []subtest{
			{"formats", fixture.pictureFormats},
			{"limits", fixture.pictureLimits},
			{"who sees one", fixture.pictureVisibility},
			{"account deletion", fixture.picturesOfADeletedAccount},
		})
	})
}

func tryPicture(c e2e.Client, content string) e2e.Reply {
	return c.Post("/api/picture/add", e2e.Upload{Name: "picture.png", Content: content})
}

// pictureOfSize pads a PNG with a chunk of pixels that no decoder reaches.
func pictureOfSize(size int) string {
	const chunkBytes = 12
	small := e2e.PNG(1, 1)
	end, n := len(small)-chunkBytes, size-len(small)-chunkBytes
	padding := strings.Repeat("\x00'\\\xff?\x1a\n", n/7+1)[:n]
	return small[:end] + string([]byte{0, byte(n >> 16), byte(n >> 8), byte(n)}) + "IDAT" + padding + "crc." + small[end:]
}

func (f fixture) pictureFormats(t *testing.T) {
	ann := f.Register("Ann")
	var photo, drawing bytes.Buffer
	require.NoError(t, jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 3, 2)), nil))
	require.NoError(t, gif.Encode(&drawing, image.NewGray(image.Rect(0, 0, 3, 2)), nil))
	const blankWebP = "RIFF\x14\x00\x00\x00WEBPVP8L\x08\x00\x00\x00\x2f\x00\x00\x00\x10\x88\x88\x08"
	for format, content := range map[string]string{"png": e2e.PNG(3, 2), "jpeg": photo.String(), "gif": drawing.String(), "webp": blankWebP} {
		url := ann.AddPicture(content + "taken at home")
		shown := ann.Get(url)
		assert.Equal(t, content, shown.Body)
		assert.Equal(t, "image/"+format, shown.Header.Get("Content-Type"))
		assert.Equal(t, "private, no-cache", shown.Header.Get("Cache-Control"))
		assert.Equal(t, url, ann.AddPicture(content), "the same picture is stored once")
	}
	tryPicture(ann, "<svg/>").FailsWith(t, http.StatusBadRequest, "not a PNG")
	tryPicture(ann, photo.String()[:photo.Len()-5]).FailsWith(t, http.StatusBadRequest, "cut short")
	ann.Post("/api/picture/add", e2e.Object{}).FailsWith(t, http.StatusBadRequest, "file is required")
	tryPicture(f.Anonymous(), e2e.PNG(1, 1)).FailsWith(t, http.StatusUnauthorized, "sign in")
}

func (f fixture) pictureLimits(t *testing.T) {
	ann, largest := f.Register("Ann"), pictureOfSize(10<<20)
	assert.True(t, largest == ann.Get(ann.AddPicture(largest)).Body)
	tryPicture(ann, largest+".").FailsWith(t, http.StatusRequestEntityTooLarge, "10 MB")
	tryPicture(ann, "GIF89a\xff\xff\xff\xff\x00\x00\x00;").FailsWith(t, http.StatusRequestEntityTooLarge, "51 million pixels")
}

func (f fixture) pictureVisibility(t *testing.T) {
	ann, bo := f.Register("Ann"), f.Register("Bo")
	url := ann.AddPicture(e2e.PNG(1, 1))
	text, tag := "![]("+url+")", ann.Get(url).Header.Get("ETag")
	assertSeen := func(viewer e2e.Client, seen bool, when string) {
		t.Helper()
		want := []int{http.StatusNotFound, http.StatusNotFound}
		if seen {
			want = []int{http.StatusOK, http.StatusNotModified}
		}
		assert.Equal(t, want, []int{viewer.Get(url).Status, viewer.Get(url, "If-None-Match", `"other", W/`+tag).Status}, when)
	}
	assertPublic := func(public bool, when string) {
		t.Helper()
		assertSeen(ann, true, when)
		for _, other := range []e2e.Client{bo, f.admin, f.Anonymous()} {
			assertSeen(other, public, when)
		}
	}
	assertPublic(false, "in no note")
	bo.AddNote("Borrowed", text)
	assertPublic(false, "in another user's note")
	assert.NotContains(t, bo.Export().Content, "pictures/")
	assert.NotEqual(t, url, bo.AddPicture(e2e.PNG(1, 1)))
	e2e.Data[string](t, ann.Post("/api/note/add", e2e.Object{"noteTitle": "Diary", "noteText": text}))
	ann.AddNote("Code", "`"+text+"`")
	assertPublic(false, "in a private note, and in code")

	id := ann.AddNote("Tea", text)
	assertPublic(true, "in a public note")
	for _, undone := range []bool{false, true} {
		e2e.Data[bool](t, hide(f.admin, id, !undone))
		assertPublic(undone, "hidden")
	}
	for _, undone := range []bool{false, true} {
		e2e.Data[bool](t, suspend(f.admin, ann.ID, !undone))
		assertSeen(bo, undone, "suspended")
	}
	ann = ann.NewSession(e2e.Password)
	for _, public := range []int{0, 1} {
		ann.SetPublic(id, public)
		assertPublic(public == 1, "turned private")
	}
	for _, edited := range []string{"", text} {
		e2e.Data[bool](t, ann.Post("/api/note/update", e2e.Object{"id": id, "noteText": edited}))
		assertPublic(edited == text, "edited out")
	}
	ann.DeleteNote(id)
	assertPublic(false, "deleted")
}

func (f fixture) picturesOfADeletedAccount(t *testing.T) {
	countRows := func() []int {
		return []int{e2e.CountRows(t, f.Site, "pictures"), e2e.CountRows(t, f.Site, "picture_parts"), e2e.CountRows(t, f.Site, "note_pictures")}
	}
	ann, before := f.Register("Ann"), countRows()
	url := ann.AddPicture(e2e.PNG(1, 1))
	ann.AddNote("Tea", "![]("+url+")")
	ann.AddPicture(e2e.PNG(2, 2))
	e2e.Data[bool](t, ann.Post("/api/user/delete", e2e.Object{"userPassword": e2e.Password}))
	assert.Equal(t, http.StatusNotFound, f.Anonymous().Get(url).Status)
	assert.Equal(t, before, countRows())
}

func TestPicturesCountAgainstTheQuotaUntilTheyAreSwept(t *testing.T) {
	t.Parallel()
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		server := s.Serve(smallQuota...)
		ann, bo := server.Register("Ann"), server.Register("Bo")
		tryPicture(ann, pictureOfSize(9001)).FailsWith(t, http.StatusRequestEntityTooLarge, "quota of 0.01 MB")
		assert.Equal(t, ann.AddPicture(pictureOfSize(9000)), ann.AddPicture(pictureOfSize(9000)))
		shown, dropped, draft, pastedAgain := bo.AddPicture(e2e.PNG(1, 1)), bo.AddPicture(e2e.PNG(1, 2)), bo.AddPicture(e2e.PNG(1, 3)), bo.AddPicture(e2e.PNG(1, 4))
		bo.AddNote("Kept", "![]("+shown+")")
		bo.DeleteNote(bo.AddNote("Gone", "![]("+shown+") ![]("+dropped+")"))
		assert.Equal(t, 1, e2e.Data[int](t, ann.Post("/api/picture/sweep", nil)), "only her own")
		fillQuota(ann, 10_000)

		wait := func(days time.Duration, which string) {
			e2e.Exec(t, s, fmt.Sprint("UPDATE pictures SET unused_since = unused_since - ", (days*24*time.Hour).Microseconds(), which))
		}
		wait(29, "")
		wait(2, " WHERE id <> '"+strings.TrimPrefix(draft, "/picture/")+"'")
		bo.AddPicture(e2e.PNG(1, 4))
		require.NoError(t, server.Stop())
		bo = bo.On(s.Serve())
		e2e.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, http.StatusNotFound, bo.Get(dropped).Status) })
		for _, kept := range []string{shown, draft, pastedAgain} {
			assert.Equal(t, http.StatusOK, bo.Get(kept).Status)
		}
		assert.Equal(t, 3, e2e.CountRows(t, s, "picture_parts"))
	})
}

func TestAPictureThatCannotBeReadGetsAnErrorsHeaders(t *testing.T) {
	t.Parallel()
	server := e2e.EmbeddedSite(t).Serve()
	ann := server.Register("Ann")
	url := ann.AddPicture(e2e.PNG(1, 1))
	_, err := server.DB().Exec("DELETE FROM picture_parts") // as if it were swept just after it was found
	require.NoError(t, err)
	failed := ann.Get(url)
	assert.Equal(t, http.StatusNotFound, failed.Status, failed.Body)
	assert.Contains(t, failed.Header.Get("Content-Type"), "application/json")
	assert.NotEmpty(t, failed.Header.Get("X-Request-Id"))
	assert.Empty(t, failed.Header.Get("ETag"))
}
