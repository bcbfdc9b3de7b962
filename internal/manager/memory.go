package manager

import (
	"os"
	"runtime/debug"
	"strconv"
)

// goMemoryPercent is the Go runtime's share of the container's memory. The rest
// is for the program's own pages and for the child processes that parse JavaScript.
const goMemoryPercent = 80

// SetMemoryLimit gives GOMEMLIMIT a default: a share of MEMORY_LIMIT, which the manifests set to the container's limit in bytes.
// It affects the whole process, so New, which also runs in users' tests, does not call it.
func SetMemoryLimit() {
	if limit, err := strconv.ParseInt(os.Getenv("MEMORY_LIMIT"), 10, 64); err == nil && limit > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(limit / 100 * goMemoryPercent)
	}
}
