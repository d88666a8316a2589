// Package jsonapi holds the JSON routes of the thumbs module.
package jsonapi

import (
	"time"

	"github.com/gin-gonic/gin"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/application/thumbs"
)

type api struct{ thumbs *thumbs.Throttled }

// Mount adds the routes to a group.
func Mount(group *gin.RouterGroup, gate *httpapi.Gate, service *thumbs.Throttled, downloads *Downloads, streams *Streams) {
	a := api{service}
	users, everyone := httpapi.Rule{}, httpapi.Rule{Access: httpapi.Everyone}

	group.POST("/note/thumb", httpapi.JSON(gate, users, a.toggle))
	group.PUT("/note/thumb", httpapi.JSON(gate, users, a.set))
	group.GET("/note/thumb/status", httpapi.JSON(gate, everyone, a.status))
	group.GET("/note/thumb/stream", gate.Handle(everyone, streams.serve))

	group.GET("/note/list/myfavorite", httpapi.JSON(gate, users, a.favourites))
	group.GET("/note/thumb/export", gate.Handle(httpapi.Rule{Timeout: time.Minute}, downloads.Favourites))
	group.GET("/note/list/hot", httpapi.JSON(gate, everyone, a.hot))
	group.GET("/note/thumb/users", httpapi.JSON(gate, users, a.fans))

	group.POST("/folder/add", httpapi.JSON(gate, users, a.addFolder))
	group.POST("/folder/update", httpapi.JSON(gate, users, a.renameFolder))
	group.POST("/folder/delete", httpapi.JSON(gate, httpapi.Rule{Timeout: time.Minute}, a.deleteFolder))
	group.GET("/folder/list", httpapi.JSON(gate, users, a.folders))
	group.PUT("/folder/note", httpapi.JSON(gate, users, a.file))

	group.GET("/notification/list", httpapi.JSON(gate, users, a.notifications))
	group.GET("/notification/unread", httpapi.JSON(gate, users, a.unread))
	group.POST("/notification/read", httpapi.JSON(gate, users, a.markRead))
}

// MountAdmin adds the routes of the lock and the job to a group.
func MountAdmin(group *gin.RouterGroup, gate *httpapi.Gate, job *thumbs.Job) {
	a, admins := adminAPI{job}, httpapi.Rule{Access: httpapi.Admins}
	group.GET("/note/LockTest", httpapi.JSON(gate, httpapi.Rule{Access: httpapi.Admins, Changes: true}, a.lockTest))
	group.POST("/admin/persist", httpapi.JSON(gate, httpapi.Rule{Access: httpapi.Admins, Timeout: thumbs.JobTimeout}, a.persist))
	group.GET("/admin/status", httpapi.JSON(gate, admins, a.adminStatus))
}
