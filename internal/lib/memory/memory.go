// Package memory says how much the process may hold, so that what will not fit is refused in words.
package memory

import (
	"context"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/mem"
)

const unlimited = math.MaxInt64

var (
	machine = sync.OnceValue(func() int64 {
		system, err := mem.VirtualMemory()
		if err != nil {
			return unlimited
		}
		return int64(system.Total)
	})
	container = sync.OnceValue(func() int64 { return cgroupLimit(os.DirFS("/")) })
	// paced is the collector's limit if Watch set it, and not the user.
	paced atomic.Int64
)

// Limit is the most bytes that the process may hold. It heeds the machine, a container's limit, ulimit -v and GOMEMLIMIT.
func Limit() int64 {
	limit := min(machine(), enforced())
	if asked := debug.SetMemoryLimit(-1); asked != paced.Load() {
		return min(limit, asked)
	}
	return limit
}

// enforced is the limit past which the system ends the process.
func enforced() int64 { return min(container(), addressSpace()) }

// usable leaves a part of a limit for garbage, and for the gaps between what is held.
func usable(limit int64) int64 { return limit / 4 * 3 }

// Free is how many more bytes fit now, before any garbage is collected.
func Free() int64 {
	_, held := measure()
	return usable(Limit()) - held
}

// Need returns an error if so many more bytes do not fit beside what the process holds. It takes some
// microseconds, so ask before a large allocation, or once for each megabyte or so of something that grows.
// The error reads well after a file's name and before a remedy.
func Need(bytes int64) error {
	if bytes <= Free() {
		return nil
	}
	runtime.GC()
	if free, room := Free(), usable(Limit()); bytes > free {
		return fmt.Errorf("it needs at least %s of memory, and there is %s", size(room-free+bytes), size(room))
	}
	return nil
}

// Watch is for a whole process. If the system enforces a limit, it has garbage collected in time,
// and calls full, which should end the process, once what is held has all but reached that limit.
func Watch(ctx context.Context, full func(error)) {
	limit := enforced()
	if limit >= machine() {
		return
	}
	if usable(limit) < debug.SetMemoryLimit(-1) {
		paced.Store(usable(limit))
		debug.SetMemoryLimit(usable(limit))
	}
	nearlyFull := func() bool { _, held := measure(); return held > enforced()/10*9 }
	go func() {
		for tick := time.Tick(10 * time.Millisecond); ctx.Err() == nil; <-tick {
			if !nearlyFull() {
				continue
			}
			if runtime.GC(); nearlyFull() {
				full(fmt.Errorf("this needs more than the %s of memory that there is", size(limit)))
				return
			}
		}
	}()
}

// measure returns the bytes that Go has mapped, and those of them that are in use, garbage included.
func measure() (mapped, held int64) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	mapped = int64(samples[0].Value.Uint64())
	return mapped, mapped - int64(samples[1].Value.Uint64()+samples[2].Value.Uint64())
}

func size(bytes int64) string { return humanize.IBytes(uint64(max(bytes, 0))) }
