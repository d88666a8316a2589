package httpserver

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// Between collections the heap may grow by maxGarbage bytes, but not past heapGoal. It may
// always grow by minPercent of what is live, so that a large heap is not collected without pause.
const (
	maxGarbage  = 48 << 20
	heapGoal    = 136 << 20
	minPercent  = 10
	retuneEvery = 100 * time.Millisecond
	// A byte of stack takes far longer to scan than one of heap, and open streams have many.
	// So the heap may also grow by this multiple of the stacks.
	garbagePerStack = 6
	// minLive is the runtime's least heap, which it multiplies by GOGC too.
	minLive = 4 << 20
)

// RelaxCollector spaces out garbage collections for the life of the process. No one GOGC
// suits a server: a small heap would be collected dozens of times a second, or full
// caches would take twice their size. Setting GOGC or GOMEMLIMIT turns it off.
func RelaxCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		go retuneCollector()
	}
}

func retuneCollector() {
	// GOGC is a percentage of their sum.
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}, {Name: "/gc/scan/globals:bytes"}}
	percent := 0
	for range time.Tick(retuneEvery) {
		metrics.Read(live)
		wanted := gcPercent(live[0].Value.Uint64()+live[1].Value.Uint64()+live[2].Value.Uint64(), live[1].Value.Uint64())
		if wanted != percent { // setting it stops the world
			percent = wanted
			debug.SetGCPercent(percent)
		}
	}
}

func gcPercent(live, stacks uint64) int {
	garbage := max(min(maxGarbage, heapGoal-int64(live)), garbagePerStack*int64(stacks))
	return max(minPercent, int(100*garbage/max(int64(live), minLive)))
}
