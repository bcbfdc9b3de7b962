package manager

import (
	"os"

	"functionapp.dev/operator/internal/gcpace"
)

// PaceCollector tunes the whole process, unless GOGC is set. New leaves that alone, since it also runs in users' tests.
func PaceCollector() {
	if os.Getenv("GOGC") == "" {
		gcpace.Start()
	}
}
