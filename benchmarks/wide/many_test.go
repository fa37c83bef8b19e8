//go:build unix

package wide

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// BenchmarkSizeSweep holds the memory of a sweep of 300 sizes against that of its two largest, which run at once.
func BenchmarkSizeSweep(b *testing.B) {
	peak := func(from, sizes int) float64 {
		var levels []string
		for i := range sizes {
			levels = append(levels, fmt.Sprint(from+i))
		}
		f := newFolder(b, files{"study.yaml": "population: {builtin: us-adults}\nprobes: {p: {ask: Which, choices: [a, b]}}\n" +
			"factors: {population.size: [" + strings.Join(levels, ", ") + "]}"})
		defer f.remove()
		return f.process(f.binary, "run", "study.yaml").start().end(0).mebibytes
	}
	for _, smallest := range []int{100, 10_000} {
		b.Run(fmt.Sprint(smallest), func(b *testing.B) {
			const sizes, most = 300, 2
			all, largest := peak(smallest, sizes), peak(smallest+sizes-2, 2)
			if b.Logf("%.0f MiB, and %.0f for the two largest", all, largest); all > most*largest {
				b.Errorf("the target is at most %d times as much", most)
			}
		})
	}
}

// BenchmarkSmallRuns makes 1,000 runs on all cores, with the binary that THRONG_RELEASED names and then with this one.
func BenchmarkSmallRuns(b *testing.B) {
	released := os.Getenv("THRONG_RELEASED")
	if released == "" {
		b.Skip("THRONG_RELEASED does not name the first release's binary")
	}
	for name, study := range map[string]string{
		"survey": "population: {builtin: us-adults, size: 100}\nprobes: {p: {ask: Which, choices: [a, b]}}",
		"platform": "population: {builtin: us-adults, size: 50}\nnetwork: {generate: barabasi-albert, m: 3}\nsteps: 10\n" +
			"topics: {closure: The hospital will close}\nworlds: {twitter: {activation: 0.2}}",
	} {
		b.Run(name, func(b *testing.B) {
			f := newFolder(b, files{"study.yaml": "replicates: 1000\n" + study})
			defer f.remove()
			measure := func(binary string) (seconds, megabytes float64) {
				p, start := f.process(binary, "run", "study.yaml", "--force"), time.Now()
				p.Env = p.Env[1:] // without GOMAXPROCS
				p.start().end(0)
				file, err := os.Stat(filepath.Join(f.path, "study.throng"))
				f.must(err)
				f.must(os.Remove(filepath.Join(f.path, "study.throng")))
				return time.Since(start).Seconds(), float64(file.Size()) / 1e6
			}
			oldSeconds, oldDisk := measure(released)
			seconds, disk := measure(f.binary)
			if b.Logf("%.1f s and %.0f MB, against %.1f s and %.0f MB", seconds, disk, oldSeconds, oldDisk); 3*seconds > oldSeconds || 3*disk > oldDisk {
				b.Error("the target is a third of each")
			}
		})
	}
}
