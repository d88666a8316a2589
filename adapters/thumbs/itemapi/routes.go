// Package itemapi holds the JSON routes of the service, which another app's back end calls with a key.
package itemapi

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	_ "embed" // for the OpenAPI document
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gin-gonic/gin"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/application/items"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// MinKey is the length of the shortest key, in characters.
const MinKey = 32

// maxBatchBody fits the largest batch with every character escaped.
const maxBatchBody = 2 << 20

var (
	errKey     = fault.Newf(fault.SignedOut, "service.key", "send the service's key as %s", fault.Code("Authorization: Bearer KEY"))
	errNoRoute = fault.Newf(fault.NotFound, "service.noRoute", "there is no such route; %s lists them", fault.Code("/v1/openapi.yaml"))
)

//go:embed openapi.yaml
var openAPI []byte

// NewGate admits those who send the key, as admins.
func NewGate(key string) (*httpapi.Gate, error) {
	key = strings.TrimSpace(key)
	if utf8.RuneCountInString(key) < MinKey {
		return nil, fmt.Errorf("must be a secret of %d characters or more, such as `openssl rand -hex 32` prints", MinKey)
	}
	wanted := sha256.Sum256([]byte(key)) // so that the time of a comparison tells nothing, not even the length
	return httpapi.NewGate(func(_ context.Context, c *gin.Context) (thumb.Caller, error) {
		token, _ := httpapi.Bearer(c.Request)
		if sent := sha256.Sum256([]byte(token)); subtle.ConstantTimeCompare(sent[:], wanted[:]) != 1 {
			return thumb.Caller{}, errKey
		}
		return thumb.Caller{ID: 1, Admin: true}, nil
	}, nil)
}

type api struct{ items *items.Service }

// Mount adds the routes under /v1, and answers for the paths that nothing serves.
func Mount(router *gin.Engine, gate *httpapi.Gate, service *items.Service) {
	a, v1, keyed := api{service}, router.Group("/v1"), httpapi.Rule{}
	deleting := httpapi.Rule{Timeout: time.Minute} // a deletion first waits for the drain
	v1.PUT("/thumb", httpapi.JSON(gate, keyed, a.set))
	v1.PUT("/thumbs", httpapi.JSON(gate, httpapi.Rule{MaxBody: maxBatchBody}, a.setAll))
	v1.GET("/status", httpapi.JSON(gate, keyed, a.status))
	v1.GET("/fans", httpapi.JSON(gate, keyed, a.fans))
	v1.GET("/favourites", httpapi.JSON(gate, keyed, a.favourites))
	v1.GET("/top", httpapi.JSON(gate, keyed, a.top))
	v1.POST("/item/delete", httpapi.JSON(gate, deleting, a.deleteItem))
	v1.POST("/user/delete", httpapi.JSON(gate, deleting, a.deleteUser))
	v1.GET("/events", httpapi.JSON(gate, httpapi.Rule{Timeout: items.MaxWait + httpapi.Timeout}, a.events))
	v1.GET("/openapi.yaml", gate.Handle(keyed, func(r *httpapi.Request) error {
		r.Gin.Data(http.StatusOK, "application/yaml", openAPI)
		return nil
	}))
	router.NoRoute(gate.Handle(keyed, func(*httpapi.Request) error { return errNoRoute }))
}
