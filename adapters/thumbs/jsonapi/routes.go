// Package jsonapi holds the JSON routes of the thumbs module.
package jsonapi

import (
	"time"

	"github.com/gin-gonic/gin"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/adapters/platform/spool"
	"github.com/thumbnote/thumbnote/application/thumbs"
)

// These limit the downloads that one instance sends at once: to a user, and large ones in all.
const (
	downloadsPerUser = 3
	largeDownloads   = 16
)

type api struct {
	thumbs    *thumbs.Throttled
	job       *thumbs.Job
	downloads *spool.Pool
}

// Mount adds the routes to a group.
func Mount(group *gin.RouterGroup, gate *httpapi.Gate, service *thumbs.Throttled, job *thumbs.Job) {
	a := api{service, job, spool.NewPool(downloadsPerUser, largeDownloads)}
	users, everyone, admins := httpapi.Rule{}, httpapi.Rule{Access: httpapi.Everyone}, httpapi.Rule{Access: httpapi.Admins}

	group.POST("/note/thumb", httpapi.JSON(gate, users, a.toggle))
	group.PUT("/note/thumb", httpapi.JSON(gate, users, a.set))
	group.GET("/note/thumb/status", httpapi.JSON(gate, everyone, a.status))

	group.GET("/note/list/myfavorite", httpapi.JSON(gate, users, a.favourites))
	group.GET("/note/thumb/export", gate.Handle(httpapi.Rule{Timeout: time.Minute}, a.export))
	group.GET("/note/list/hot", httpapi.JSON(gate, everyone, a.hot))
	group.GET("/note/thumb/users", httpapi.JSON(gate, users, a.fans))

	group.GET("/notification/list", httpapi.JSON(gate, users, a.notifications))
	group.GET("/notification/unread", httpapi.JSON(gate, users, a.unread))
	group.POST("/notification/read", httpapi.JSON(gate, users, a.markRead))

	group.GET("/note/LockTest", httpapi.JSON(gate, httpapi.Rule{Access: httpapi.Admins, Changes: true}, a.lockTest))
	group.POST("/admin/persist", httpapi.JSON(gate, httpapi.Rule{Access: httpapi.Admins, Timeout: thumbs.JobTimeout}, a.persist))
	group.GET("/admin/status", httpapi.JSON(gate, admins, a.adminStatus))
}
