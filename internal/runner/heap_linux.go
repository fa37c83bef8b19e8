package runner

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// expectHeap asks for huge pages under the next bytes of Go's heap, if they are
// many. Most systems grant them only on request, and without them a large run
// spends a quarter of its time on page faults. Nothing is touched, so no memory
// is taken: the block is freed at once, and its addresses keep the advice.
func expectHeap(bytes int64) {
	if bytes < 256<<20 {
		return
	}
	_ = unix.Madvise(make([]byte, bytes), unix.MADV_HUGEPAGE) // only advice
	runtime.GC()
}
