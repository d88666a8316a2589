// Package pages serves the pages, each as a handler in a .go file and a template in a .templ
// file. They share the JSON API's gate and authenticator, and work without scripts,
// except for adding a picture and ticking a task.
//
// After editing a template, run `make generate` and commit the _templ.go file.
package pages

import (
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/adapters/notebook/jsonapi"
	"github.com/thumbnote/thumbnote/adapters/platform/messages"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/web"
)

type site struct {
	gate       *httpapi.Gate
	auth       *jsonapi.Authenticator
	accounts   *notebook.Accounts
	notes      *notebook.Notes
	search     *notebook.Search
	pictures   *notebook.Pictures
	transfers  *jsonapi.Transfers
	moderation *notebook.Moderation
	thumbs     *thumbs.Throttled
	job        *thumbs.Job
	csv        FavouritesCSV
	catalogue  *messages.Catalogue
	fragments  fragments
}

// FavouritesCSV answers a request with the download of the caller's favourites.
type FavouritesCSV func(*httpapi.Request) error

var (
	errNoRoute = fault.Newf(fault.NotFound, "route.missing", "there is no such route")
	errNoPage  = fault.Newf(fault.NotFound, "page.missing", "there is no such page")
)

// Mount adds the pages to the router, and answers for the paths that nothing serves.
func Mount(router *gin.Engine, gate *httpapi.Gate, auth *jsonapi.Authenticator, accounts *notebook.Accounts,
	notes *notebook.Notes, search *notebook.Search, pictures *notebook.Pictures, transfers *jsonapi.Transfers,
	moderation *notebook.Moderation, service *thumbs.Throttled, job *thumbs.Job, csv FavouritesCSV,
) {
	s := &site{gate, auth, accounts, notes, search, pictures, transfers, moderation, service, job, csv, messages.LoadPages(), newFragments()}
	users, everyone, admins := httpapi.Rule{}, httpapi.Rule{Access: httpapi.Everyone}, httpapi.Rule{Access: httpapi.Admins}
	entering, confirming, writing := jsonapi.Entering, jsonapi.Confirming, jsonapi.Writing

	reads := []string{http.MethodGet, http.MethodHead}
	get := func(path string, rule httpapi.Rule, show step) {
		router.Match(reads, path, s.handle(rule, show, (*pageRequest).showFailure))
	}
	// If a form fails, again shows it with the reason and with what was typed.
	post := func(path string, rule httpapi.Rule, submit, again step) {
		router.POST(path, s.handle(rule, submit, again))
	}

	get("/", everyone, (*pageRequest).showLatest)
	get("/list/hot", everyone, (*pageRequest).showHot)
	get("/list/mine", users, (*pageRequest).showMine)
	get("/user/:id", everyone, (*pageRequest).showAuthor)
	get(favouritesPath, users, (*pageRequest).showFavourites)
	get("/search", everyone, (*pageRequest).showSearch)
	post("/thumb", users, (*pageRequest).setThumb, (*pageRequest).showThumbFailure)
	get("/stats", users, (*pageRequest).showStats)
	// A download that fails leads back to the page that offers it.
	download := func(path, offeredAt string, rule httpapi.Rule, send func(*httpapi.Request) error) {
		router.GET(path, s.handle(rule, func(r *pageRequest) error { return send(r.Request) }, func(r *pageRequest) error {
			r.origin = (&url.URL{Path: offeredAt, RawQuery: r.Gin.Request.URL.RawQuery}).String()
			return r.showFailure()
		}))
	}
	download(favouritesPath+"/csv", favouritesPath, httpapi.Rule{Timeout: time.Minute}, csv)
	download("/export", "/list/mine", jsonapi.Exporting, transfers.Download)

	get(foldersPath, users, (*pageRequest).showFolders)
	post(foldersPath, users, (*pageRequest).addFolder, (*pageRequest).showFolders)
	post(foldersPath+"/:id", users, (*pageRequest).renameFolder, (*pageRequest).showFolders)
	get(foldersPath+"/:id/delete", users, (*pageRequest).showFolderDeletion)
	post(foldersPath+"/:id/delete", jsonapi.Bulk, (*pageRequest).deleteFolder, (*pageRequest).showFailure)
	get("/note/:id/folders", users, (*pageRequest).showFiling)
	post("/note/:id/folders", users, (*pageRequest).saveFiling, (*pageRequest).showFiling)
	post("/file", users, (*pageRequest).fileSeveral, (*pageRequest).showFailure)

	get("/note/:id", everyone, (*pageRequest).showNote)
	get("/write", users, (*pageRequest).showDraft)
	post("/write", writing, (*pageRequest).saveDraft, (*pageRequest).showDraft)
	router.Match(reads, "/note/:id/edit", s.handle(users, (*pageRequest).showEditor, (*pageRequest).showDraft))
	post("/note/:id/edit", writing, (*pageRequest).saveDraft, (*pageRequest).showDraft)
	get("/note/:id/delete", users, (*pageRequest).showDeletion)
	post("/note/:id/delete", jsonapi.Indexing, (*pageRequest).deleteNote, (*pageRequest).showFailure)
	router.POST("/note/:id/task", httpapi.JSON(gate, jsonapi.Indexing, s.setTask))
	get("/import", users, (*pageRequest).showImport)
	post("/import", jsonapi.Importing, (*pageRequest).importNotes, (*pageRequest).showImport)

	get("/notifications", users, (*pageRequest).showNotifications)
	post("/notifications", users, (*pageRequest).markRead, (*pageRequest).showFailure)

	get("/login", everyone, (*pageRequest).showLogin)
	post("/login", entering, (*pageRequest).signIn, (*pageRequest).showLogin)
	get("/register", everyone, (*pageRequest).showRegistration)
	post("/register", entering, (*pageRequest).register, (*pageRequest).showRegistration)
	post("/logout", everyone, (*pageRequest).signOut, (*pageRequest).showFailure)
	get("/account", users, (*pageRequest).showAccount)
	post("/account/password", confirming, (*pageRequest).changePassword, (*pageRequest).showAccount)
	post("/account/pictures", jsonapi.Bulk, (*pageRequest).deleteUnusedPictures, (*pageRequest).showFailure)
	post("/account/delete", jsonapi.Bulk, (*pageRequest).deleteAccount, (*pageRequest).showAccount)

	get("/admin", admins, (*pageRequest).showAdmin)
	post("/note/:id/hide", jsonapi.Moderating, (*pageRequest).hideNote, (*pageRequest).showFailure)
	post("/user/:id/suspend", jsonapi.Moderating, (*pageRequest).suspendUser, (*pageRequest).showFailure)
	post("/admin/lock", admins, (*pageRequest).testLock, (*pageRequest).showAdmin)
	post("/admin/persist", httpapi.Rule{Access: httpapi.Admins, Timeout: thumbs.JobTimeout}, (*pageRequest).runJob, (*pageRequest).showAdmin)

	for path, file := range web.Static() {
		router.Match(reads, path, gin.WrapH(file))
	}
	noPage := s.handle(everyone, func(*pageRequest) error { return errNoPage }, (*pageRequest).showFailure)
	router.NoRoute(func(c *gin.Context) {
		if strings.HasPrefix(c.Request.URL.Path+"/", "/api/") {
			httpapi.Fail(c, errNoRoute)
		} else {
			noPage(c)
		}
	})
}
