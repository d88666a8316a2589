package redisstore

import (
	"embed"

	"github.com/redis/go-redis/v9"
)

//go:embed lua
var sources embed.FS

// Each script's file tells its arguments and its reply.
var (
	applyScript    = script("prelude", "index", "apply")
	statesScript   = script("prelude", "states")
	historyScript  = script("prelude", "index", "history")
	followScript   = script("prelude", "follow")
	fillScript     = script("prelude", "index", "fill")
	logScript      = script("prelude", "log")
	backlogScript  = script("prelude", "backlog")
	rotateScript   = script("prelude", "rotate_generation")
	sizesScript    = script("prelude", "audit_sizes")
	rehearseScript = script("prelude", "rehearse")
	postScript     = script("prelude", "post")
	bulletinScript = script("prelude", "bulletin")
	rosterScript   = script("prelude", "roster")
	swapScript     = script("swap")
)

func script(files ...string) *redis.Script {
	var source []byte
	for _, file := range files {
		part, err := sources.ReadFile("lua/" + file + ".lua")
		if err != nil {
			panic(err)
		}
		source = append(source, part...)
	}
	return redis.NewScript(string(source))
}
