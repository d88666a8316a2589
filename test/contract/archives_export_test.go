package contract

import (
	"archive/zip"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

var (
	awkwardTitles = []string{
		"Tea", "tea", "Tea 2", "../a/b\\c", "CON", ".hidden", "...", "index", "null", "#1: \"it's\" [a] 100%", "- x", "---", "(a) & b+c", "2020-01-02-x",
		"é", "e\u0301", "a\tb\u2028c\x7f\u0085d", "__MACOSX", strings.Repeat("🍵", 200), strings.Repeat("🍵", 199),
	}
	awkwardStarts = []string{
		"", "", "\n", "\ufeff", "# Heading\n", "---\n", "---\n---\n", "---\ntitle: Other\npublic: true\n---\n", "---\ntags: [a, 茶]\n---\n",
		"---\ndate: 2001-01-01\nlastmod: 2002-01-01\n---\n", "---\nthumbnote: x\n...\n", "+++\ntitle = 'T'\ntags = ['t']\n+++\n",
		"---\r\nauthor: Ann\r\n---\r\n", "---\n  indented: 1\n---\n", "---\na: 1\n---\n---\nb: 2\n---\n",
	}
	awkwardParts = []string{
		"text", "\n", "\r\n", "\n\n", " #tag ", " #茶/绿 ", "\n---\n", "[[Tea]]", "[x](Tea.md)", "[x](./Tea.md)", `[x]({{< ref "Tea.md" >}})`, "[x](https://example.com/a.md)",
		"[x](NOTE)", "[x](<NOTE#Part%20one> 'title')", "![a](PICTURE)", "[a](PICTURE)", "\n\n![a][r]\n\n[r]: PICTURE\n\n", "\n\n| a |\n|-|\n| [x](NOTE) |\n\n",
	}
)

func (f fixture) exportRoundTrip(t *testing.T) {
	ann, bo, random := f.Register("Ann"), f.Register("Bo"), rand.New(rand.NewPCG(12, 12))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	pictures := []string{ann.AddPicture(e2e.PNG(1, 1)), ann.AddPicture(e2e.PNG(2, 1))}
	var ids []string
	for i := range 2 * len(awkwardTitles) {
		ids = append(ids, ann.AddNote(awkwardTitles[i/2], ""))
	}
	for i, id := range ids {
		text := awkwardStarts[i%len(awkwardStarts)]
		for range random.IntN(8) {
			text += strings.NewReplacer("NOTE", "/note/"+pick(ids), "PICTURE", pick(pictures)).Replace(pick(awkwardParts))
		}
		e2e.Data[bool](t, ann.Post("/api/note/update", e2e.Object{"id": id, "noteText": text, "isPublic": random.IntN(2)}))
	}
	want, export := ann.PortableNotes(), ann.Export()

	assert.Empty(t, bo.Import(export).Skipped)
	assert.Equal(t, want, bo.PortableNotes())
	assert.Zero(t, bo.Import(export).Added)
	assert.Zero(t, bo.Import(bo.Export()).Added)
	assert.Zero(t, ann.Import(export).Added)
	assert.Equal(t, want, ann.PortableNotes())
}

func (f fixture) editedExport(t *testing.T) {
	ann := f.Register("Ann")
	url := ann.AddPicture(e2e.PNG(1, 1))
	tea := ann.AddNote("Tea", "![]("+url+")\n")
	ann.AddNote("Respelled", `<img src="`+url+`">`)
	export := ann.Export()
	ann.SetPublic(tea, 0)
	assert.Zero(t, ann.Import(export).Added)

	archive, err := zip.NewReader(strings.NewReader(export.Content), int64(len(export.Content)))
	require.NoError(t, err)
	files := e2e.Files{"new.png": e2e.PNG(2, 2)}
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		require.NoError(t, err)
		files[file.Name] = string(content)
	}
	files["Tea.md"] += "![[new.png]] [[Respelled]]"
	assert.Equal(t, 1, ann.Import(files.ZIP()).Added)
	assert.Contains(t, portableTexts(ann), "![](<1x1>)\n![new.png](<2x2>) [Respelled](<Respelled>)")
}
