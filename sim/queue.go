package sim

import (
	"iter"
	"time"
)

// Queue holds what happens between steps, such as the end of a trip. Items come
// out by time since the run's start, then lowest priority first, then in the
// order they went in. The zero Queue is empty.
type Queue[T any] struct {
	items  []queued[T] // a binary heap; container/heap, with its calls through an interface, takes three times as long
	pushed uint64
}

// Len is the number of items waiting.
func (q *Queue[T]) Len() int { return len(q.items) }

// Push schedules an item.
func (q *Queue[T]) Push(at time.Duration, priority int, item T) {
	q.pushed++
	q.items = append(q.items, queued[T]{})
	q.raise(len(q.items)-1, queued[T]{queueKey{at, priority, q.pushed}, item})
}

// Before removes and yields the items due before end, including those that are
// pushed while it runs.
func (q *Queue[T]) Before(end time.Duration) iter.Seq2[time.Duration, T] {
	return func(yield func(time.Duration, T) bool) {
		for len(q.items) > 0 && q.items[0].at < end {
			next := q.items[0]
			if q.removeFirst(); !yield(next.at, next.item) {
				return
			}
		}
	}
}

// removeFirst moves the gap at the top down to a leaf, and fills it with the last item, which seldom belongs far above.
func (q *Queue[T]) removeFirst() {
	items, last, gap := q.items, len(q.items)-1, 0
	for child := 1; child < last; gap, child = child, 2*child+1 {
		child += Class(items[child+1].precedes(items[child].queueKey))
		items[gap] = items[child]
	}
	if gap < last {
		q.raise(gap, items[last])
	}
	clear(items[last:])
	q.items = items[:last]
}

// raise puts an item in a gap, or as far above it as it belongs.
func (q *Queue[T]) raise(gap int, item queued[T]) {
	for ; gap > 0 && item.precedes(q.items[(gap-1)/2].queueKey); gap = (gap - 1) / 2 {
		q.items[gap] = q.items[(gap-1)/2]
	}
	q.items[gap] = item
}

type queued[T any] struct {
	queueKey
	item T
}

type queueKey struct {
	at       time.Duration
	priority int
	order    uint64
}

func (k queueKey) precedes(other queueKey) bool {
	if k.at != other.at {
		return k.at < other.at
	}
	return k.priority < other.priority || k.priority == other.priority && k.order < other.order
}
