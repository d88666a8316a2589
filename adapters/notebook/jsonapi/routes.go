// Package jsonapi serves the notebook's JSON routes, the bytes of pictures, and
// the OpenAPI document. Its Authenticator, which the pages share, finds the
// caller's token and address in a request and sets the session cookie.
package jsonapi

import (
	"time"

	"github.com/gin-gonic/gin"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/application/notebook"
)

var (
	users    = httpapi.Rule{Access: httpapi.Users}
	everyone = httpapi.Rule{Access: httpapi.Everyone}
	// Bulk is the rule of routes that may change all of a user's notes or pictures.
	Bulk = httpapi.Rule{Timeout: 2 * time.Minute}
)

// MountAccounts adds the routes under /user to a group.
func MountAccounts(group *gin.RouterGroup, gate *httpapi.Gate, auth *Authenticator) {
	h := accountHandlers{auth}
	group.POST("/user/register", httpapi.JSON(gate, Entering, h.register))
	group.POST("/user/login", httpapi.JSON(gate, Entering, h.signIn))
	group.GET("/user/get/login", httpapi.JSON(gate, users, h.me))
	group.POST("/user/logout", httpapi.JSON(gate, users, h.signOut))
	group.POST("/user/password", httpapi.JSON(gate, Confirming, h.changePassword))
	group.POST("/user/delete", httpapi.JSON(gate, Bulk, h.deleteAccount))
}

// MountNotes adds the routes under /note to a group.
func MountNotes(group *gin.RouterGroup, gate *httpapi.Gate, notes *notebook.Notes, search *notebook.Search) {
	h := noteHandlers{notes, search}
	group.POST("/note/add", httpapi.JSON(gate, Writing, h.addNote))
	group.POST("/note/update", httpapi.JSON(gate, Writing, h.updateNote))
	group.POST("/note/delete", httpapi.JSON(gate, Indexing, h.deleteNote))
	group.GET("/note/get", httpapi.JSON(gate, everyone, h.getNote))
	group.GET("/note/list/page", httpapi.JSON(gate, everyone, h.listNotes))
	group.GET("/note/tags", httpapi.JSON(gate, users, h.tags))
	group.GET("/note/thumb/stats", httpapi.JSON(gate, users, h.stats))
}
