package contract

import (
	"archive/zip"
	"fmt"
	"io"
	"io/fs"
	"mime/multipart"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestArchives(t *testing.T) {
	t.Parallel()
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		newFixture(s).run(t, []subtest{
			{"one file", fixture.importOneFile},
			{"files of a folder", fixture.importFolder},
			{"reasons", fixture.importReasons},
			{"repeats", fixture.importRepeats},
			{"two at once", fixture.importsAtOnce},
			{"round trip", fixture.exportRoundTrip},
			{"edited export", fixture.editedExport},
		})
	})
}

func assertRemarks(t *testing.T, want map[string]string, remarks []struct{ File, Reason string }) {
	t.Helper()
	assert.Len(t, remarks, len(want))
	for _, remark := range remarks {
		assert.Contains(t, want, remark.File)
		assert.Contains(t, remark.Reason, want[remark.File], remark.File)
	}
}

func (f fixture) importOneFile(t *testing.T) {
	const plain = "---\ntitle: Té\ndate: 2021-03-04\n---\nOne\ntwo\n"
	utf16 := "\xff\xfe"
	for _, r := range plain {
		utf16 += string([]byte{byte(r), 0})
	}
	ann := f.Register("Ann")
	for name, content := range map[string]string{
		"tea.md": plain, "/home/ann/tea.md": "\ufeff" + plain, `C:\Notes\TEA.MD`: strings.ReplaceAll(plain, "\n", "\r\n"), "Tea.md": utf16,
		"tEa.md": strings.ReplaceAll(plain, "\n", "\r"),
	} {
		ann.Import(e2e.Upload{Name: name, Content: content})
		assert.Equal(t, []e2e.PortableNote{{Title: "Té", Text: "One\ntwo\n", Created: "2021-03-04", Updated: "2021-03-04"}}, ann.PortableNotes(), name)
	}
}

func (f fixture) importFolder(t *testing.T) {
	ann := f.Register("Ann")
	var body strings.Builder
	form := multipart.NewWriter(&body)
	for name, content := range (e2e.Files{"notes/茶.md": "![](img/a.png)", "notes/img/a.png": e2e.PNG(1, 1), "notes/b.md": "[[茶]]"}) {
		file, err := form.CreateFormFile("file", name)
		require.NoError(t, err)
		_, _ = io.WriteString(file, content)
	}
	require.NoError(t, form.Close())
	assert.Equal(t, 2, e2e.Data[e2e.Imported](t, ann.Post(e2e.ImportPath, body.String(), "Content-Type", form.FormDataContentType())).Added)
	assert.ElementsMatch(t, []string{"![](<1x1>)", "[茶](<茶>)"}, portableTexts(ann))
}

func portableTexts(c e2e.Client) (texts []string) {
	for _, n := range c.PortableNotes() {
		texts = append(texts, n.Text)
	}
	return texts
}

func (f fixture) importReasons(t *testing.T) {
	ann, long := f.Register("Ann"), strings.Repeat("x", 201)
	result := ann.Import(e2e.Files{
		"__MACOSX/._good.md": "\x00", ".DS_Store": "\x00", "folder/": "",
		"good.md": "![](cut.png)", "cut.png": e2e.PNG(1, 1)[:40], "spare.png": e2e.PNG(1, 1), "paper.pdf": "",
		".trash/old.md": "", "gbk.md": "\xb2\xe8", "\xb2.md": "", "long.md": strings.Repeat("长", 100_001), "./good.md": "![](cut.png)",
		strings.Repeat("deep/", 300) + "a.md": "",
		"when.md":                             "---\ndate: 01/02/2021\n---\n", "later.md": "---\ndate: 2999-01-01\n---\n", "who.md": "---\npublic: friends\n---\n",
		"title.md": "---\ntitle: " + long + "\n---\n", long + ".md": "", "blank/\t.md": "",
	}.ZIP())
	assertRemarks(t, map[string]string{
		"cut.png": "damaged", "spare.png": "no imported note shows", "paper.pdf": "neither Markdown nor", ".trash": "hidden", "gbk.md": "UTF-8",
		"\ufffd.md": "its name", "long.md": "100000 characters", "good.md (2)": "same name", strings.Repeat("deep/", 60): "1024 bytes",
	}, result.Skipped)
	assertRemarks(t, map[string]string{
		"good.md": "cut.png", "when.md": "more than one date", "later.md": "to today", "who.md": "neither true nor false", "title.md": "200 characters",
	}, result.Warnings)
	assert.ElementsMatch(t, []string{
		"good, ![](cut.png), 0", "when, ---\ndate: 01/02/2021\n---\n, 0", "later, ---\ndate: 2999-01-01\n---\n, 0", "who, ---\npublic: friends\n---\n, 0",
		"title, ---\ntitle: " + long + "\n---\n, 0", long[1:] + ", , 0", ".md, , 0",
	}, ann.OwnNotes())

	assertRemarks(t, map[string]string{"link.md": "a link", "damaged.md": "cannot be read"}, ann.Import(craftZIP(t,
		zip.FileHeader{Name: "link.md", CreatorVersion: 3 << 8, ExternalAttrs: uint32(0o120000|fs.ModePerm) << 16},
		zip.FileHeader{Name: "damaged.md", UncompressedSize64: 5},
	)).Skipped)
}

// craftZIP lists files that have no bytes, whatever their headers say.
func craftZIP(t *testing.T, headers ...zip.FileHeader) e2e.Upload {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for _, header := range headers {
		_, err := archive.CreateRaw(&header)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return e2e.Upload{Name: "notes.zip", Content: out.String()}
}

func (f fixture) importRepeats(t *testing.T) {
	ann := f.Register("Ann")
	files := e2e.Files{"tea.md": "---\npublic: true\n---\n![](a.png)", "a.png": e2e.PNG(1, 1), "x/todo.md": "[[tea]]", "y/todo.md": "[[tea]]"}
	require.Equal(t, 3, ann.Import(files.ZIP()).Added)
	first := ann.PortableNotes()
	moved := e2e.Files{}
	for name, content := range files {
		moved["copy/"+name] = content
	}
	assertRemarks(t, map[string]string{"copy/tea.md": "already", "copy/x/todo.md": "already", "copy/y/todo.md": "already"}, ann.Import(moved.ZIP()).Skipped)

	tea := f.Anonymous().NotePage(fmt.Sprint("/api/note/list/page?userId=", ann.ID)).Records[0].ID
	e2e.Data[bool](t, ann.Post("/api/note/update", e2e.Object{"id": tea, "noteTitle": "Mine", "noteText": "Edited"}))
	assert.Zero(t, ann.Import(files.ZIP()).Added)
	assert.Equal(t, "Edited", ann.ReadNote(tea).NoteText)

	ann.DeleteNote(tea)
	assert.Equal(t, http.StatusNotFound, ann.SetThumb(tea, true).Status)
	assert.Equal(t, 1, ann.Import(files.ZIP()).Added)
	assert.ElementsMatch(t, first, ann.PortableNotes(), "a deleted note comes back, and the links to it hold")
	ann.Thumb(tea)

	files["a.png"], files["x/todo.md"] = e2e.PNG(2, 2), "Done"
	assert.Equal(t, 2, ann.Import(files.ZIP()).Added, "a file that has changed is a new note")
}

func (f fixture) importsAtOnce(t *testing.T) {
	const notes = 260 // more than a batch
	ann, files := f.Register("Ann"), e2e.Files{"a.png": e2e.PNG(1, 1)}
	for i := range notes {
		files[fmt.Sprint(i, ".md")] = "![](a.png)"
	}
	var added, skipped atomic.Int64
	instances, upload := onEveryInstance(ann, f.Site), files.ZIP()
	assert.Equal(t, map[int]int{http.StatusOK: 2}, countStatuses(2, func(i int) e2e.Reply {
		reply := instances[i%len(instances)].Post(e2e.ImportPath, upload)
		if reply.Status == http.StatusOK {
			result := e2e.Data[e2e.Imported](t, reply)
			added.Add(int64(result.Added))
			skipped.Add(int64(len(result.Skipped)))
		}
		return reply
	}))
	assert.Equal(t, []int64{notes, notes}, []int64{added.Load(), skipped.Load()})
	assert.Equal(t, notes, e2e.CountRows(t, f.Site, fmt.Sprint("notes WHERE user_id = ", ann.ID)))
	assert.Equal(t, 1, e2e.CountRows(t, f.Site, fmt.Sprint("pictures WHERE user_id = ", ann.ID)))
}

func TestAnImportPastTheQuotaAddsWholeNotesAndARepeatAddsTheRest(t *testing.T) {
	t.Parallel()
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		server, files := s.Serve(smallQuota...), e2e.Files{}
		for i := range 9 {
			files[fmt.Sprint(i, ".md")], files[fmt.Sprint(i, ".png")] = fmt.Sprintf("![](%d.png) [[%d]]", i, 8-i), e2e.PNG(1, i+1)
		}
		ann := server.Register("Ann")
		result := ann.Import(files.ZIP())
		assert.Equal(t, 4, result.Added, "pictures must not take the room of their notes")
		require.Len(t, result.Skipped, 5)
		for _, skipped := range result.Skipped {
			assert.Contains(t, skipped.Reason, "quota of 0.01 MB")
		}

		require.NoError(t, server.Stop())
		server = s.Serve()
		ann = ann.On(server)
		assert.Equal(t, 5, ann.Import(files.ZIP()).Added)
		bo := server.Register("Bo")
		bo.Import(files.ZIP())
		assert.ElementsMatch(t, bo.PortableNotes(), ann.PortableNotes())
	})
}

func TestABadArchiveIsRefusedWhole(t *testing.T) {
	t.Parallel()
	ann := e2e.EmbeddedSite(t).Serve().Register("Ann")
	good := zip.FileHeader{Name: "good.md"}
	for _, name := range []string{"../a.md", "a/../../a.md", `..\a.md`, "/etc/a.md", `C:\a.md`} {
		ann.Post(e2e.ImportPath, craftZIP(t, good, zip.FileHeader{Name: name})).FailsWith(t, http.StatusBadRequest, "leaves the archive")
	}
	for _, size := range []uint64{32<<20 + 1, 1 << 63} {
		ann.Post(e2e.ImportPath, craftZIP(t, good, zip.FileHeader{Name: "a.md", UncompressedSize64: size})).FailsWith(t, http.StatusRequestEntityTooLarge, "100 times")
	}
	ann.Post(e2e.ImportPath, craftZIP(t, make([]zip.FileHeader, 100_001)...)).FailsWith(t, http.StatusRequestEntityTooLarge, "100000 files")

	whole := craftZIP(t, good).Content
	overlapping := craftZIP(t, good, zip.FileHeader{Name: "a.md", CompressedSize64: 200}, zip.FileHeader{Name: "b.md", CompressedSize64: 200}).Content
	for _, content := range []string{"", "# Tea", whole[:len(whole)-1], overlapping} {
		ann.Post(e2e.ImportPath, e2e.Upload{Name: "notes.zip", Content: content}).FailsWith(t, http.StatusBadRequest, "neither a whole ZIP")
	}
	assert.Empty(t, ann.OwnNotes())
}
