package sim

import (
	"container/heap"
	"iter"
	"time"
)

// Queue holds what happens between steps, such as the end of a trip. Items come
// out by time since the run's start, then lowest priority first, then in the
// order they went in. The zero Queue is empty.
type Queue[T any] struct {
	items  queueHeap[T]
	pushed uint64
}

// Len is the number of items waiting.
func (q *Queue[T]) Len() int { return len(q.items) }

// Push schedules an item.
func (q *Queue[T]) Push(at time.Duration, priority int, item T) {
	q.pushed++
	q.items = append(q.items, queued[T]{at, priority, q.pushed, item})
	heap.Fix(&q.items, len(q.items)-1)
}

// Before removes and yields the items due before end, including those that are
// pushed while it runs.
func (q *Queue[T]) Before(end time.Duration) iter.Seq2[time.Duration, T] {
	return func(yield func(time.Duration, T) bool) {
		for len(q.items) > 0 && q.items[0].at < end {
			next := q.items[0]
			heap.Pop(&q.items)
			if !yield(next.at, next.item) {
				return
			}
		}
	}
}

type queued[T any] struct {
	at       time.Duration
	priority int
	order    uint64
	item     T
}

// queueHeap passes no item through heap's interface values, which would allocate.
type queueHeap[T any] []queued[T]

func (h *queueHeap[T]) Len() int      { return len(*h) }
func (h *queueHeap[T]) Swap(i, j int) { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *queueHeap[T]) Push(any)      { panic("sim: Queue.Push appends by itself") }

func (h *queueHeap[T]) Less(i, j int) bool {
	a, b := &(*h)[i], &(*h)[j]
	if a.at != b.at {
		return a.at < b.at
	}
	return a.priority < b.priority || a.priority == b.priority && a.order < b.order
}

func (h *queueHeap[T]) Pop() any {
	last := len(*h) - 1
	clear((*h)[last:])
	*h = (*h)[:last]
	return nil
}
