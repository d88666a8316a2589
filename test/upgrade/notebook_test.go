package upgrade

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

// oldNotebook is what a release stored, with the answers that it gave.
//
// Notifications and who-thumbed wait for a drain, so the release can answer them only for
// Ann's notes, whose thumbs are all drained. The undrained changes are on Bo's notes.
type oldNotebook struct {
	admin, ann, bo, cy   e2e.Client
	signedOut, deleted   e2e.Client
	tea, rice, diary     string // Ann's
	jam, pie, draft      string // Bo's
	noteOfTheDeletedUser string
	lookAlikes           []e2e.Client
	answers              []e2e.RecordedAnswer
	lastRun              *e2e.JobReport
}

// writeOldNotebook runs a release on the site, in the durability mode given, and kills it.
func writeOldNotebook(s *e2e.Site, program, durability string) *oldNotebook {
	t, server := s.T, withProgram(s, program).ServeWithoutDrain()
	n := &oldNotebook{admin: server.RegisterAdmin(), ann: server.Register("Ann"), bo: server.Register("小波 🍵"), cy: server.Register("Cy"), deleted: server.Register("Gone")}
	n.signedOut = n.ann.NewSession(e2e.Password)
	e2e.Data[bool](t, n.signedOut.Post("/api/user/logout", nil))

	// The first three are twins today, and the last two are twins with nothing visible.
	for _, login := range []string{"émile", "e\u0301mile", "éｍｉｌｅ", "\u3164\u3164\u3164\u3164", "\u2800\u2800\u2800\u2800"} {
		c := server.Anonymous()
		c.Account, c.ID = login, e2e.Data[int64](t, register(server, login))
		n.lookAlikes = append(n.lookAlikes, c)
	}

	n.tea, n.rice = n.ann.AddNote("Tea 茶 🍵", `It's a \ "pot". `+strings.Repeat("长", 5000)), n.ann.AddNote("Rice", "Rinse it.")
	n.jam, n.pie = n.bo.AddNote("Jam", "# Jam\n**Plums** and crème. #Preserves"), n.bo.AddNote("Pie", "Apples.")
	n.diary, n.draft = n.ann.AddNote("Diary", "Soon private."), e2e.Data[string](t, n.bo.Post("/api/note/add", e2e.Object{"noteTitle": "Draft"}))
	scrap := n.ann.AddNote("Scrap", "Soon deleted.")
	n.cy.Thumb(n.rice, scrap, n.jam, n.diary, n.pie, n.tea)
	n.admin.Thumb(n.tea, n.jam)
	n.deleted.Thumb(n.jam)
	e2e.Drain(t, n.admin)
	e2e.Data[bool](t, n.ann.Post("/api/notification/read", nil))
	e2e.Data[bool](t, n.bo.Post("/api/notification/read", nil))
	n.bo.Thumb(n.tea)
	n.cy.Unthumb(n.rice)
	n.admin.Thumb(n.rice)
	n.ann.SetPublic(n.diary, 0)
	n.ann.DeleteNote(scrap)
	e2e.Data[bool](t, n.ann.Post("/api/note/update", e2e.Object{"id": n.rice, "noteText": "Rinse it twice."}))
	e2e.Drain(t, n.admin)

	// Each kind of change stays in the log: a new thumb, a removal, a renewal, and one that cancels out.
	n.ann.Thumb(n.pie, n.jam)
	n.bo.Thumb(n.draft)
	n.admin.Unthumb(n.jam)
	n.cy.Unthumb(n.pie)
	n.cy.Thumb(n.pie)
	n.ann.Unthumb(n.jam)
	n.deleted.Unthumb(n.jam)
	n.answers = n.recordAnswers(t)

	// All that follows is undone by the deletion, which is left for today's program to finish.
	n.deleted.Thumb(n.jam, n.pie)
	n.noteOfTheDeletedUser = n.deleted.AddNote("Farewell", "")
	resumeSweeps := postponeSweeps(s)
	e2e.Data[bool](t, n.deleted.Post("/api/user/delete", e2e.Object{"userPassword": e2e.Password}))
	require.Equal(t, 2, n.bo.States(t, n.jam)[0].ThumbNum, "the deleted user's thumb still counts")
	status := n.admin.JobStatus(t)
	require.Equal(t, durability, status.Durability.Way)
	require.Equal(t, durability == "redis", status.Backlog > 0, "whether there are undrained changes")
	n.lastRun = status.LastRun
	server.Kill()
	resumeSweeps()
	return n
}

// postponeSweeps keeps the deletions of users pending. A server would finish them within a second.
func postponeSweeps(s *e2e.Site) (resume func()) {
	trigger := "BEFORE INSERT ON thumb_departures FOR EACH ROW SET NEW.next_sweep = 2 * NEW.departed"
	if s.Embedded() {
		trigger = "AFTER INSERT ON thumb_departures BEGIN UPDATE thumb_departures SET next_sweep = 2 * departed; END"
	}
	e2e.Exec(s.T, s, "CREATE TRIGGER postpone "+trigger)
	return func() {
		e2e.Exec(s.T, s, "DROP TRIGGER postpone")
		e2e.Exec(s.T, s, "UPDATE thumb_departures SET next_sweep = departed")
	}
}

func (n *oldNotebook) recordAnswers(t *testing.T) (answers []e2e.RecordedAnswer) {
	notes := []string{n.tea, n.rice, n.diary, n.jam, n.pie, n.draft}
	paths := []string{
		"user/get/login", "note/list/page", "note/list/myfavorite", "note/list/myfavorite?q=POT", "note/thumb/export",
		"note/thumb/status?noteIds=" + strings.Join(notes, ","),
	}
	for _, note := range notes {
		paths = append(paths, "note/get?id="+note)
	}
	for _, user := range []e2e.Client{n.admin, n.ann, n.bo, n.cy, n.signedOut, {URL: n.admin.URL}} {
		answers = append(answers, e2e.RecordAnswers(t, user, paths...)...)
	}
	cursor := n.cy.NotePage("/api/note/list/myfavorite?pageSize=2").NextCursor
	require.NotNil(t, cursor)
	answers = append(answers, e2e.RecordAnswers(t, n.cy, "note/list/myfavorite?cursor="+url.QueryEscape(*cursor))...)
	return append(answers, e2e.RecordAnswers(t, n.ann, "notification/list", "notification/unread",
		"note/thumb/users?noteId="+n.tea, "note/thumb/users?noteId="+n.rice, "note/thumb/users?noteId="+n.diary)...)
}

// checkAfterUpgrade starts today's program on the site, and checks all that the release stored.
func (n *oldNotebook) checkAfterUpgrade(s *e2e.Site) {
	t, server := s.T, s.Serve("THUMBNOTE_PERSIST_CRON=@every 24h")
	admin, ann, bo, cy := n.admin.On(server), n.ann.On(server), n.bo.On(server), n.cy.On(server)
	whole := func(t *assert.CollectT) {
		for _, answer := range n.answers {
			answer.AssertRepeatedBy(t, server)
		}
		assert.Equal(t, []e2e.Fan{thumbOf(t, cy, n.jam)}, fansOf(t, bo, n.jam))
		assert.Equal(t, []e2e.Fan{thumbOf(t, cy, n.pie), thumbOf(t, ann, n.pie)}, fansOf(t, bo, n.pie))
		assert.Contains(t, bo.Notifications(t), e2e.Notification{NoteID: n.pie, NoteTitle: "Pie", UserNames: []string{"Cy", "Ann"}, UserCount: 2})
	}
	e2e.Eventually(t, whole)
	assert.Equal(t, n.lastRun, admin.JobStatus(t).LastRun)
	e2e.Drain(t, admin)
	e2e.Eventually(t, whole)

	hot := e2e.IDs(cy.NotePage("/api/note/list/hot").Records)
	require.ElementsMatch(t, []string{n.tea, n.pie, n.rice, n.jam}, hot)
	assert.Equal(t, []string{n.tea, n.pie}, hot[:2])
	assert.Equal(t, http.StatusUnauthorized, n.deleted.On(server).Get("/api/user/get/login").Status)
	assert.Equal(t, http.StatusUnauthorized, n.deleted.On(server).LogIn(e2e.Password).Status)
	assert.Equal(t, http.StatusNotFound, cy.Get("/api/note/get?id="+n.noteOfTheDeletedUser).Status)

	n.checkSearch(t, server)
	for _, c := range n.lookAlikes {
		assert.Equal(t, c.ID, e2e.Data[struct{ ID int64 }](t, c.On(server).LogIn(e2e.Password)).ID, "%+q", c.Account)
	}
	register(server, "E\u0301ＭILE").FailsWith(t, http.StatusConflict, "userAccount")

	used := 0
	for _, listed := range ann.NotePage(fmt.Sprint("/api/note/list/page?userId=", ann.ID)).Records {
		used += 1000 + len(listed.NoteTitle+ann.ReadNote(listed.ID).NoteText)
	}
	assert.Equal(t, 1, e2e.CountRows(t, s, fmt.Sprintf("storage_usage WHERE user_id = %d AND used_bytes = %d", ann.ID, used)), "the quota")

	// The notebook goes on: passwords, ids, edits, and the memory of who has notified before.
	e2e.Data[bool](t, ann.NewSession(e2e.Password).Post("/api/notification/read", nil))
	cy.Thumb(n.rice)
	ann.SetPublic(n.diary, 1)
	newcomer := server.Register("Di")
	assert.Greater(t, newcomer.ID, n.deleted.ID)
	assert.Equal(t, 3, e2e.Data[e2e.ThumbState](t, newcomer.SetThumb(n.pie, true)).ThumbNum)
	assert.Equal(t, 2, admin.Unthumb(n.tea).ThumbNum)
	e2e.Drain(t, admin)
	assert.Zero(t, e2e.Data[int](t, ann.Get("/api/notification/unread")))
	assert.Contains(t, cy.Get("/api/note/list/myfavorite").Body, "Soon private.")

	// The release's thumbs can be filed, and put back.
	folder, before := cy.AddFolder("Kept", n.jam, n.pie), thumbOf(t, cy, n.jam)
	e2e.Data[e2e.ThumbResult](t, cy.Undo(n.jam, cy.Remove(n.jam)))
	assert.Equal(t, before, thumbOf(t, cy, n.jam))
	assert.Equal(t, []string{n.pie, n.jam}, cy.InFolder(t, folder))
}

// checkSearch checks what is derived from the release's notes.
func (n *oldNotebook) checkSearch(t *testing.T, server *e2e.Instance) {
	ann, bo := n.ann.On(server), n.bo.On(server)
	for query, want := range map[string][]string{
		"q=creme+plums": {n.jam}, "tag=preserves": {n.jam}, "q=draft": {n.draft}, "q=twice": {n.rice}, "q=" + url.QueryEscape("茶 长长"): {n.tea},
		"q=soon": {}, "q=farewell": {},
	} {
		assert.Equal(t, want, e2e.IDs(bo.NotePage("/api/note/list/page?"+query).Records), query)
	}
	assert.Equal(t, []string{n.diary}, e2e.IDs(ann.NotePage("/api/note/list/page?q=soon").Records))
	assert.JSONEq(t, `[{"tag": "preserves", "total": 1}]`, string(bo.Get("/api/note/tags").Data))
	assert.Equal(t, 1, e2e.CountRows(t, server.Site, "notes WHERE excerpt = 'Plums and crème. #Preserves'"))
	assert.Zero(t, e2e.CountRows(t, server.Site, "notes WHERE is_shared <> is_public"))
}

func register(server *e2e.Instance, login string) e2e.Reply {
	return server.Anonymous().Post("/api/user/register", e2e.Object{"userAccount": login, "userPassword": e2e.Password})
}

func fansOf(t require.TestingT, author e2e.Client, note string) []e2e.Fan {
	return e2e.Walk[e2e.Fan](t, author, "/api/note/thumb/users?noteId="+note)
}

// thumbOf is the user's thumb on a note, with the time that their favourites show.
func thumbOf(t require.TestingT, user e2e.Client, note string) e2e.Fan {
	times := map[string]time.Time{}
	for _, favourite := range e2e.Walk[e2e.Note](t, user, "/api/note/list/myfavorite?pageSize=100") {
		times[favourite.ID] = favourite.ThumbTime
	}
	return e2e.Fan{UserID: user.ID, UserName: user.Name, ThumbTime: times[note]}
}
