package httpserver

import "os"

// ballast counts as live heap, but is never touched and so takes no memory.
var ballast []byte //nolint:unused // holding it is its use

// RelaxCollector spaces out garbage collections. A server's live heap is a few
// megabytes, which at full load would be collected dozens of times a second. This
// lets garbage pile up by a fixed amount more, whatever the size of the caches,
// where a higher GOGC would multiply it. Setting GOGC or GOMEMLIMIT turns it off.
func RelaxCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 48<<20)
	}
}
