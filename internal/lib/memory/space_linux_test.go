package memory

import (
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestAProcessThatNearsItsUlimitIsTold(t *testing.T) {
	const room = 2 << 30 // which is never touched
	var before unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_AS, &before); err != nil || Limit() < 2*room {
		t.Skip("there is a low limit already")
	}
	limit := func(bytes uint64) {
		if err := unix.Setrlimit(unix.RLIMIT_AS, &unix.Rlimit{Cur: bytes, Max: before.Max}); err != nil {
			t.Fatal(err)
		}
	}
	defer limit(before.Cur)
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	limit(1 << 40)
	limit(uint64(1<<40 - addressSpace() + room))

	full := make(chan error, 1)
	Watch(t.Context(), func(err error) { full <- err })
	var blocks [][]byte
	for _, held := measure(); held < enforced()/100*92; _, held = measure() {
		blocks = append(blocks, make([]byte, 16<<20))
	}
	select {
	case err := <-full:
		if !strings.Contains(err.Error(), "of memory that there is") {
			t.Error(err)
		}
	case <-time.After(20 * time.Second):
		t.Error("nothing was said")
	}
	runtime.KeepAlive(blocks)
}
