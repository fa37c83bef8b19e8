package opinion

import "math/bits"

// buckets is the most ranges that agents' ids are cut into.
const buckets = 1024

// bucketShift is how far right an id shifts to give its bucket, and at least least.
func bucketShift(agents, least int) uint {
	return uint(max(bits.Len(uint(agents))-bits.Len(buckets-1), least))
}

// An addressed item is for the agent in its first element.
type addressed interface{ update | meeting }

// A partition is items sorted by their agents' buckets. Unsorted, each item would touch a random place in
// gigabytes of memory. Sorted, one core handles a bucket's items, which touch places close together.
type partition[T addressed] struct {
	items  []T
	starts [buckets + 2]uint32
}

// sort fills the partition by a counting sort, which keeps each bucket's order.
func (l *partition[T]) sort(items []T, shift uint) {
	l.items, l.starts = resize(l.items[:0], len(items)), [buckets + 2]uint32{}
	sorted, next := l.items, (*[buckets]uint32)(l.starts[1:])
	shift %= 32
	for i := range items {
		l.starts[items[i][0]>>shift%buckets+2]++
	}
	for bucket := range buckets {
		l.starts[bucket+2] += l.starts[bucket+1]
	}
	for i := range items {
		place := &next[items[i][0]>>shift%buckets]
		sorted[*place] = items[i]
		*place++
	}
}

func (l *partition[T]) bucket(i int) []T { return l.items[l.starts[i]:l.starts[i+1]] }

// gather appends one bucket's items from each partition in turn.
func gather[T addressed](items []T, partitions []partition[T], bucket int) []T {
	for i := range partitions {
		items = append(items, partitions[i].bucket(bucket)...)
	}
	return items
}

// resize keeps what a list holds, and clears nothing. A long list grows with less garbage than append would leave.
func resize[T any](list []T, n int) []T {
	if n > cap(list) {
		list = append(make([]T, 0, max(n+n/16, 2*len(list))), list...)
	}
	return list[:n]
}
