package engine

import (
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// expectHeap asks for huge pages under the next bytes of Go's heap, if they are
// many. Most systems grant them only on request, and without them a large run
// spends a quarter of its time on page faults. No memory is taken: a block is
// allocated untouched and freed at once, and its addresses keep the advice.
func expectHeap(bytes int64) {
	if bytes < 32<<20 {
		return
	}
	var block strings.Builder // which, unlike make, never clears what it allocates
	block.Grow(int(bytes))
	block.WriteByte(0)
	_ = unix.Madvise(unsafe.Slice(unsafe.StringData(block.String()), bytes), unix.MADV_HUGEPAGE) // only advice
	block.Reset()
	runtime.GC()
}
