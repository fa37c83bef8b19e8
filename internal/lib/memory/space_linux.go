package memory

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// addressSpace is the bytes that ulimit -v lets Go map, beside the program and what else is mapped.
func addressSpace() int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil || limit.Cur > unlimited {
		return unlimited
	}
	var pages int64
	usage, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(usage), &pages) // without it, the whole limit counts
	mapped, _ := measure()
	return int64(limit.Cur) - max(pages*int64(os.Getpagesize())-mapped, 0)
}
