package benchmarks

import (
	"bufio"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/throng/throng/internal/test/shareddata"
)

const surveyRows, surveyColumns = 500_000, 300

// writeWideSurvey writes an id, a weight, an age, an income, a region, a comment that is seldom given, and
// answers on scales, of which one in twenty is a code for no answer. It returns the 20 columns that are used.
func writeWideSurvey(b *testing.B, path string) (used []string) {
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	header := []string{"id", "weight", "age", "income", "region", "comment"}
	used = []string{"weight", "age", "income", "region"}
	for i := len(header); i < surveyColumns; i++ {
		if header = append(header, fmt.Sprint("q", i)); i%18 == 0 {
			used = append(used, header[i])
		}
	}
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	regions := []string{"North", "South", "East", "West", `"Islands, outer"`}
	fmt.Fprintln(out, strings.Join(header, ","))
	for row := range surveyRows {
		comment := ""
		if random.IntN(10) == 0 {
			comment = fmt.Sprintf(`"Too long, and question %d was ""odd""."`, random.IntN(surveyColumns))
		}
		fmt.Fprintf(out, "%d,%.4f,%d,%d,%s,%s", row+1, 0.2+random.ExpFloat64(), 18+random.IntN(70), 100*random.IntN(2000), regions[random.IntN(5)], comment)
		for i := 6; i < surveyColumns; i++ {
			answer := 1 + random.IntN(2+i%9)
			if random.IntN(20) == 0 {
				answer = -9
			}
			_, _ = out.WriteString("," + strconv.Itoa(answer)) // Flush reports a fault
		}
		fmt.Fprintln(out)
	}
	if err := out.Flush(); err != nil {
		b.Fatal(err)
	}
	return used
}

// pandasReads prints the seconds that reading alone takes.
const pandasReads = `
import pandas, sys, time
start = time.perf_counter()
assert pandas.read_csv("people.csv", usecols=sys.argv[1:]).shape == (500_000, 20)
print(time.perf_counter() - start)
`

// BenchmarkWideSurvey times the whole of throng check beside pandas's read_csv, each at its best of three.
func BenchmarkWideSurvey(b *testing.B) {
	python, folder := shareddata.Python(b, "pandas"), b.TempDir()
	throng := filepath.Join(folder, "throng")
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", throng, "../cmd/throng").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	used := writeWideSurvey(b, filepath.Join(folder, "people.csv"))
	study := "population:\n  file: people.csv\n  weight: weight\n  size: 1000\n  missing: [-9]\n  persona: You said {" + strings.Join(used[1:], "}. You said {") + "}.\n" +
		"probes: {vote: {ask: \"Will you vote?\", choices: [yes, no]}}\n"
	if err := os.WriteFile(filepath.Join(folder, "study.yaml"), []byte(study), 0o600); err != nil {
		b.Fatal(err)
	}
	run := func(name string, args ...string) (out string, seconds, peak float64) {
		command, start := exec.CommandContext(b.Context(), name, args...), time.Now()
		command.Dir = folder
		text, err := command.CombinedOutput()
		if err != nil {
			b.Fatalf("%v: %s", err, text)
		}
		return strings.TrimSpace(string(text)), time.Since(start).Seconds(), float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10)
	}
	ours, theirs, peak := math.Inf(1), math.Inf(1), 0.0
	for b.Loop() {
		for range 3 {
			_, seconds, bytes := run(throng, "check", "study.yaml")
			out, _, _ := run(python, append([]string{"-c", pandasReads}, used...)...)
			reading, err := strconv.ParseFloat(out, 64)
			if err != nil {
				b.Fatal(out)
			}
			ours, theirs, peak = min(ours, seconds), min(theirs, reading), max(peak, bytes)
		}
	}
	file, err := os.Stat(filepath.Join(folder, "people.csv"))
	if err != nil {
		b.Fatal(err)
	}
	b.Logf("a file of %d MiB: %.2f s and %.0f MiB, and pandas %.2f s", file.Size()>>20, ours, peak/(1<<20), theirs)
	atLeast(b, theirs/ours, 2, "x-pandas")
	atMost(b, peak/float64(file.Size()), 1, "memory/file")
}
