package sim

import (
	"cmp"
	"slices"
	"testing"
	"time"
)

func TestAQueueYieldsWhatAStableSortWould(t *testing.T) {
	type item struct{ at, priority, n int }
	var q Queue[item]
	var waiting []item
	r := NewDraws(1, "queue").For(0, 0)
	for end := range 300 {
		for range r.IntN(12) {
			next := item{end + r.IntN(8), r.IntN(3), r.IntN(1 << 30)}
			q.Push(time.Duration(next.at), next.priority, next)
			waiting = append(waiting, next)
		}
		slices.SortStableFunc(waiting, func(a, b item) int { return cmp.Or(a.at-b.at, a.priority-b.priority) })
		for _, got := range q.Before(time.Duration(end)) {
			if got != waiting[0] {
				t.Fatalf("before %d came %v, not %v", end, got, waiting[0])
			}
			waiting = waiting[1:]
		}
		if q.Len() != len(waiting) || len(waiting) > 0 && waiting[0].at < end {
			t.Fatalf("before %d, %d items were left of %v", end, q.Len(), waiting)
		}
	}
}
