package memory

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"
)

func TestNeedCountsWhatIsHeldButNotGarbage(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(400 << 20))
	held := make([]byte, 200<<20)
	if err := Need(200 << 20); !strings.Contains(fmt.Sprint(err), "of memory, and there is 300 MiB") {
		t.Errorf("got %v", err)
	}
	runtime.KeepAlive(held)
	if err := Need(200 << 20); err != nil {
		t.Error(err)
	}
}

func TestTheLowestControlGroupCounts(t *testing.T) {
	for want, files := range map[int64]map[string]string{
		unlimited: {"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "max\n"},
		100:       {"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "100\n"},
		200:       {"proc/self/cgroup": "0::/job/step\n", "sys/fs/cgroup/job/memory.max": "200\n", "sys/fs/cgroup/job/step/memory.max": "900\n"},
		300:       {"proc/self/cgroup": "5:cpu:/\n4:memory:/job\n", "sys/fs/cgroup/memory/job/memory.limit_in_bytes": "300\n"},
	} {
		root := fstest.MapFS{}
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := cgroupLimit(root); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}
