package main

import (
	"context"
	"errors"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"time"

	"github.com/gin-gonic/gin"
	json "github.com/goccy/go-json"
	"github.com/redis/go-redis/v9"

	"github.com/thumbnote/thumbnote/adapters/httpserver"
)

// baselineCommand serves one of the usual designs, tuned as a careful team would:
// no middleware, the product's JSON library and collector settings, warm pools
// and prepared statements. None checks that a note exists or is visible, keeps a
// limit, notifies anyone, or totals a list, all of which the product does.
type baselineCommand struct {
	Design string `arg:"" enum:"ceiling,script,sql"`
}

// tokenPrefix puts every token on one master of a cluster, so that a lookup costs what it does on a single Redis.
const tokenPrefix = "{t}:"

type design struct {
	identify func(ctx context.Context, token string) (int64, error)
	toggle   func(ctx context.Context, user int64, note string) (bool, error)
	page     func(ctx context.Context, user int64) ([]usualNote, error)
}

func (c baselineCommand) Run() error {
	httpserver.RelaxCollector()
	// The ceiling touches no store. Beside SQLite too, the token itself tells the user.
	d := design{
		identify: func(_ context.Context, token string) (int64, error) {
			return strconv.ParseInt(token[len(token)-12:], 10, 64)
		},
		toggle: func(context.Context, int64, string) (bool, error) { return true, nil },
	}
	if url := os.Getenv("THUMBNOTE_REDIS"); url != "" && c.Design != "ceiling" {
		options := must(redis.ParseURL(url))
		options.PoolSize, options.MinIdleConns = manyConnections, manyConnections
		client := redis.NewClient(options)
		d.identify = func(ctx context.Context, token string) (int64, error) {
			return client.Get(ctx, tokenPrefix+token).Int64()
		}
		d.toggle = func(ctx context.Context, user int64, note string) (bool, error) {
			id := strconv.FormatInt(user, 10)
			return usualScript.Run(ctx, client, []string{"history:" + id, "counts", "dirty"}, note, time.Now().UnixMicro(), id+":"+note).Bool()
		}
	}
	if c.Design == "sql" {
		d.toggle, d.page = usualSQL()
	}

	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	router.GET("/readyz", func(*gin.Context) {})
	router.POST("/api/note/thumb", handle(d, func(c *gin.Context, user int64) (bool, error) {
		var body struct {
			NoteID string `json:"noteId"`
		}
		raw, err := c.GetRawData()
		if err := errors.Join(err, json.Unmarshal(raw, &body)); err != nil {
			return false, err
		}
		return d.toggle(context.Background(), user, body.NoteID)
	}))
	router.GET("/api/note/list/myfavorite", handle(d, func(_ *gin.Context, user int64) ([]usualNote, error) {
		return d.page(context.Background(), user)
	}))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	go func() { check(router.Run(os.Getenv("THUMBNOTE_ADDR"))) }()
	<-ctx.Done()
	return nil
}

func handle[T any](d design, serve func(*gin.Context, int64) (T, error)) gin.HandlerFunc {
	return func(c *gin.Context) {
		var reply struct {
			Code    int    `json:"code"`
			Data    T      `json:"data"`
			Message string `json:"message"`
		}
		user, err := d.identify(context.Background(), strings.TrimPrefix(c.GetHeader("Authorization"), "Bearer "))
		if err == nil {
			reply.Data, err = serve(c, user)
		}
		if err != nil {
			c.String(http.StatusServiceUnavailable, err.Error())
			return
		}
		reply.Message = "ok"
		c.Data(http.StatusOK, "application/json; charset=utf-8", must(json.MarshalWithOption(&reply, json.DisableHTMLEscape())))
	}
}

// usualScript keeps a history, a count, and the last state of each pair for a job to persist.
var usualScript = redis.NewScript(`
local on = 1 - redis.call('HDEL', KEYS[1], ARGV[1])
if on == 1 then redis.call('HSET', KEYS[1], ARGV[1], ARGV[2]) end
redis.call('HINCRBY', KEYS[2], ARGV[1], on == 1 and '1' or '-1')
redis.call('HSET', KEYS[3], ARGV[3], on == 1 and ARGV[2] or '0')
return on`)
