package opinion

import (
	"context"
	"slices"
	"sync"

	"github.com/throng/throng/sim"
)

// A sweeper passes over a network that is too large to hold. It takes ties
// millions at a time, and sorts them into partitions before it follows any.
type sweeper struct {
	s          *sim.Step
	network    sim.Network
	agents     int
	shift      uint
	partitions []partition[update]
	scratch    *sync.Pool // apart, since the runtime holds on to a pool, and so to all that it is part of
}

const (
	partsPerPartition = 64
	tiesPerPartition  = 2048 * partsPerPartition // about
)

// How many agents there are to each tie that a sweep holds. More ties use more of
// the memory that a bucket brings into the cache, but need room beside the audiences.
const whenRanking, whenFilling = 4, 32

func partitionsFor(agents, agentsPerTie int) int {
	return max(agents/agentsPerTie/tiesPerPartition, 16)
}

// An update is a number that is to be delivered to an agent: the agent, then the number.
type update = [2]sim.Agent

func newSweeper(s *sim.Step, network sim.Network, agents, agentsPerTie int) *sweeper {
	return &sweeper{
		s: s, network: network, agents: agents, shift: bucketShift(agents, 16),
		partitions: make([]partition[update], partitionsFor(agents, agentsPerTie)),
		scratch:    &sync.Pool{New: func() any { return new([2][]update) }},
	}
}

// A pass is what a sweep does with the ties.
type pass struct {
	// write appends the updates that some ties give rise to.
	write func(updates []update, ties [][2]sim.Agent) []update
	// fetch brings what deliver reads of the agents in [from, to) into the cache, which is far quicker in order than at random.
	fetch func(from, to int)
	// deliver takes some of one bucket's updates. Each agent's come in the network's order, and one at a time.
	deliver func([]update)
}

// sweep tells report the share that is done.
func (w *sweeper) sweep(p pass, report func(float64)) error {
	parts := w.network.Parts
	for first := 0; first < parts; first += len(w.partitions) * partsPerPartition {
		if ctx := w.s.Context(); ctx.Err() != nil {
			return context.Cause(ctx)
		}
		report(float64(first) / float64(parts))
		partitions := w.partitions[:min(len(w.partitions), (parts-first+partsPerPartition-1)/partsPerPartition)]
		w.s.Tasks(len(partitions), func(i int) {
			buffers := w.scratch.Get().(*[2][]update)
			defer w.scratch.Put(buffers)
			ties, updates := buffers[0], buffers[1][:0]
			for part := first + i*partsPerPartition; part < min(first+(i+1)*partsPerPartition, parts); part++ {
				ties = w.network.Part(ties[:0], part)
				updates = p.write(updates, ties)
			}
			partitions[i].sort(updates, w.shift)
			buffers[0], buffers[1] = ties, updates
		})
		w.s.Tasks(w.buckets(), func(bucket int) { w.deliver(p, partitions, bucket) })
	}
	return nil
}

func (w *sweeper) buckets() int { return (w.agents-1)>>w.shift + 1 }

// deliver copies a bucket's updates together, some partitions at a time, so that the waits for them overlap.
func (w *sweeper) deliver(p pass, partitions []partition[update], bucket int) {
	buffers := w.scratch.Get().(*[2][]update)
	defer w.scratch.Put(buffers)
	fetched := false
	for some := range slices.Chunk(partitions, 16) {
		if buffers[1] = gather(buffers[1][:0], some, bucket); len(buffers[1]) == 0 {
			continue
		}
		if !fetched {
			p.fetch(bucket<<w.shift, min((bucket+1)<<w.shift, w.agents))
			fetched = true
		}
		p.deliver(buffers[1])
	}
}
