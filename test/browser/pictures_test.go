package browser

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/domain/picture"
	"github.com/thumbnote/thumbnote/test/e2e"
)

// transfer returns a script's expression for a file on the clipboard or under the pointer.
func transfer(name, content string) string {
	return fmt.Sprintf(`(() => {
		const data = new DataTransfer();
		data.items.add(new File([Uint8Array.from(atob(%q), c => c.charCodeAt(0))], %q));
		return data
	})()`, base64.StdEncoding.EncodeToString([]byte(content)), name)
}

func (b *tab) paste(name, content string) {
	b.t.Helper()
	b.run(`editor.noteText.focus(); editor.noteText.dispatchEvent(new ClipboardEvent("paste", {clipboardData: ` + transfer(name, content) + `}))`)
}

// textIs waits for the editor's text, in which each picture's address is left out.
func (b *tab) textIs(text string) {
	b.t.Helper()
	b.awaitValue(`editor.noteText.value.replace(/\(\/[^)]+\)/g, "()")`, text)
}

func TestBrowserAddsPictures(t *testing.T) {
	t.Parallel()
	server := serve(t)
	ann := server.Register("Ann")
	address, onPost, pass := newProxy(t, server)
	ann.URL = address
	b := browse(ann)
	b.visit("/write")
	b.typeNote("Tea", "")
	b.click("[name=isPublic]")
	b.press("textarea", "Look:")

	b.paste("undone.png", e2e.PNG(9, 9))
	b.textIs("Look:\n![undone]()\n")
	b.run(`document.execCommand("undo")`)
	b.textIs("Look:")

	b.paste("pasted.png", e2e.PNG(1, 1))
	b.run(`document.body.dispatchEvent(new DragEvent("drop", {bubbles: true, dataTransfer: ` + transfer("[茶].png", e2e.PNG(2, 2)) + `}))`)
	folder := e2e.WriteFolder(t, map[string]string{"chosen.png": e2e.PNG(3, 3), "text.png": "text", "huge.png": string(make([]byte, picture.MaxBytes+1))})
	b.choose("[type=file]", folder+"/text.png", folder+"/huge.png", folder+"/chosen.png")
	b.textIs("Look:\n![pasted]()\n![\\[茶\\]]()\n![chosen]()\n")
	b.shows("#editor-uploads p", "text.png was not added: the file is not a PNG, JPEG, GIF or WebP picture", "huge.png was not added: the picture is larger than 10 MB")

	// Save waits for an upload, and saves nothing if that fails.
	saveDuringUpload := func(name, content string) {
		release := make(chan struct{})
		defer close(release)
		onPost.Store(new(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			onPost.Store(nil)
			<-release
			pass.ServeHTTP(w, r)
		})))
		b.paste(name, content)
		b.shows("#editor-uploads p", "Uploading "+name)
		b.click(saveButton)
		b.shows(".saving", "Saving…")
	}
	saveDuringUpload("refused.png", "text")
	b.shows("#editor-uploads .bad, .saving", "refused.png was not added: the file is not a PNG, JPEG, GIF or WebP picture")
	assert.Empty(t, ann.OwnNotes())
	saveDuringUpload("late.png", e2e.PNG(4, 4))
	const pictures, want = `[...document.querySelectorAll(".prose img")].map(img => img.alt + img.naturalWidth)`, "pasted1,[茶]2,chosen3,late4"
	b.awaitValue(pictures, want)

	b.signOutElsewhere()
	b.url = server.URL // whose pictures the browser has not cached
	b.visit("/")
	b.follow(".cards h2 a")
	b.awaitValue(pictures, want)
}
