package memory

import (
	"io/fs"
	"path"
	"strconv"
	"strings"
)

// cgroupLimit is the lowest limit of the process's control group and those above it, in either version of cgroups.
func cgroupLimit(root fs.FS) int64 {
	lowest := int64(unlimited)
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // only Linux has them
	for line := range strings.Lines(string(groups)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controller, group, _ := strings.Cut(line, ":")
		file, limits := map[string]string{"": "memory.max", "memory": "memory.limit_in_bytes"}[controller]
		for group = path.Clean("/" + group); limits; group, limits = path.Dir(group), group != "/" {
			text, _ := fs.ReadFile(root, path.Join("sys/fs/cgroup", controller, group, file))
			if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
				lowest = min(lowest, limit)
			}
		}
	}
	return lowest
}
