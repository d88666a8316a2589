package redisstore

import (
	"embed"

	"github.com/redis/go-redis/v9"
)

//go:embed lua
var sources embed.FS

// Each script's file tells its arguments and its reply.
var (
	applyScript   = script("apply")
	statesScript  = script("states")
	historyScript = script("history")
	fillScript    = script("fill")
	logScript     = script("log")
	trimScript    = script("trim")
	backlogScript = script("backlog")
	turnScript    = script("turn")
	measureScript = script("measure")
)

func script(name string) *redis.Script {
	var source []byte
	for _, file := range []string{"prelude", name} {
		part, err := sources.ReadFile("lua/" + file + ".lua")
		if err != nil {
			panic(err)
		}
		source = append(source, part...)
	}
	return redis.NewScript(string(source))
}
