package worker

import (
	"os"
	"strconv"
	"strings"
)

// oomKills returns how many of the container's processes the kernel has killed for lack of memory.
func oomKills() int {
	// The files of cgroup v2 and v1.
	for _, name := range []string{"/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control"} {
		content, _ := os.ReadFile(name)
		for line := range strings.Lines(string(content)) {
			if count, found := strings.CutPrefix(line, "oom_kill "); found {
				kills, _ := strconv.Atoi(strings.TrimSpace(count))
				return kills
			}
		}
	}
	return 0
}
