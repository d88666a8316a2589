package browser

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

// holdReplies lets the page's calls reach the server, and keeps each reply from the page until release is called.
func (b *tab) holdReplies() {
	b.run(`const send = fetch;
		window.held = [];
		window.fetch = async (path, options) => {
			const reply = await (await send(path, options)).json();
			await new Promise(release => held.push(release));
			return {json: () => reply};
		}`)
}

// release hands the page its oldest held reply, and lets it act on that.
func (b *tab) release() {
	b.t.Helper()
	b.awaitValue("held.length > 0", "true")
	b.run("held.shift()(); new Promise(done => setTimeout(done))")
}

func TestBrowserTheThumbAnswersAtOnceAndInOrder(t *testing.T) {
	t.Parallel()
	server := serve(t)
	ann, bo := server.Register("Ann"), server.Register("Bo")
	id := ann.AddNote("Tea", "")
	b := browse(ann)
	b.holdReplies()

	for _, on := range []bool{true, false, true, false} {
		b.click(".thumb")
		b.showsThumb(on, map[bool]int{true: 1}[on])
	}
	b.awaitValue("held.length", "1")
	assert.Equal(t, []string{id}, ann.Favourites(t), "later clicks wait for the first")
	bo.Thumb(id)
	b.release()
	b.awaitValue(`document.querySelector(".thumb").ariaPressed`, "false")
	b.release()
	b.shows("#toast span", "Removed from your favourites")
	b.showsThumb(false, 1)
	assert.Empty(t, ann.Favourites(t))
}

func TestBrowserRollsBackAThumbThatFails(t *testing.T) {
	t.Parallel()
	server := serve(t)
	ann, bo := server.Register("Ann"), server.Register("Bo")
	id := ann.AddNote("Tea", "")
	b := browse(bo)

	ann.DeleteNote(id)
	b.click(".thumb")
	b.shows("#toast", "That was not saved: there is no such note")
	b.showsThumb(false, 0)

	require.NoError(t, server.Stop())
	b.click(".thumb")
	b.shows("#toast", "That could not be confirmed: the server did not answer; try again")
	b.showsThumb(false, 0)
}

func TestBrowserThumbsAndUndoesWithoutScripts(t *testing.T) {
	t.Parallel()
	ann := serve(t).Register("Ann")
	tea := ann.AddNote("Tea", "")
	newer := ann.AddNotes(15)
	b := browse(ann)
	b.disableScripts()
	b.reload()
	b.follow(thumbOf(tea))
	b.shows("#toast span", "“Tea” is in your favourites.")
	b.inView(thumbOf(tea))

	ann.Thumb(newer...)
	before := favouritesOf(ann)
	for _, undo := range []string{thumbOf(tea) + " + .undo button", "#toast button"} {
		b.visit("/list/myfavorite")
		b.follow(thumbOf(tea))
		b.shows("#total, #toast span", "15", "“Tea” is removed from your favourites.")
		b.inView(thumbOf(tea))
		b.follow(undo)
		b.shows("#total, .undo, #toast span", "16", "“Tea” is in your favourites.")
		assert.Equal(t, before, favouritesOf(ann))
	}
}

func thumbOf(note string) string { return "#note-" + note + " .thumb" }

// favouritesOf returns a user's favourites in order, with the times of their thumbs.
func favouritesOf(user e2e.Client) []e2e.Note {
	return e2e.Walk[e2e.Note](user.T, user, e2e.FavouritesPath)
}
