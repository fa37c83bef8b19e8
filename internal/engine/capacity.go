package engine

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/disk"

	"github.com/throng/throng/internal/agent/personality"
	"github.com/throng/throng/internal/lib/memory"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// capacity is the bytes that the machine has room for.
type capacity struct{ memory, disk int64 }

// measureCapacity takes a disk that it cannot measure, as when folder is empty, to be unlimited.
func measureCapacity(folder string) capacity {
	c := capacity{memory.Limit(), math.MaxInt64}
	if usage, err := disk.Usage(folder); folder != "" && err == nil {
		c.disk = int64(usage.Free)
	}
	return c
}

// fits refuses one run's memory, or a whole study's disk, if there is no room.
func (c capacity) fits(memory int64, disk float64) error {
	size := func(bytes float64) string { return humanize.IBytes(uint64(min(bytes, math.MaxInt64))) }
	switch {
	case memory > c.memory:
		return fmt.Errorf("a run needs at least %s of memory, and there is %s; use fewer agents or ties",
			size(float64(memory)), size(float64(c.memory)))
	case disk > float64(c.disk):
		return fmt.Errorf("the results need at least %s of disk, and %s is free; use fewer agents, steps or replicates, or record: metrics",
			size(disk), size(float64(c.disk)))
	}
	return nil
}

// footprint is the bytes that agents take before any world has them.
func footprint(s *study.Study, agents int64) (memory, disk int64) {
	memory = 60 * int64(len(s.Treatments))
	for _, t := range s.Topics {
		if t.Initial != "" {
			memory += 8
		}
	}
	if s.Psyche != nil {
		memory += personality.BytesPerAgent
	}
	if s.Level() > sim.RecordMetrics {
		memory, disk = memory+8, 25
	}
	return agents * memory, agents * disk
}
