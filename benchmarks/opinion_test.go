package benchmarks

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/test/studytest"
)

// opinionTimes are those of one run of the billion example.
type opinionTimes struct {
	whole float64 // seconds from loading to closing the file
	build float64 // seconds of the first step, which builds the network
	// Interactions a second after that. rounds leaves out the last step, which sums
	// up the run by profile, and closing the file; toTheEnd takes them in.
	rounds, toTheEnd float64
}

func timeOpinion(b *testing.B, agents int) opinionTimes {
	const last = 99
	options := runner.Options{Out: filepath.Join(b.TempDir(), "billion.throng"), Sets: []string{fmt.Sprint("population.size=", agents)}}
	start := time.Now()
	study, err := studytest.Create(b.Context(), "billion", options)
	if err != nil {
		b.Fatal(err)
	}
	var begun [last + 1]time.Time
	for step := range begun {
		begun[step] = time.Now()
		if _, err := study.Step(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
	if err := study.Close(); err != nil {
		b.Fatal(err)
	}
	closed, results := time.Now(), studytest.Open(b, options.Out)
	rate := func(step int, end time.Time) float64 {
		const query = "SELECT sum(count) FROM decisions WHERE step BETWEEN 1 AND %d AND mind = 'surrogate' AND status = 'ok'"
		return results.Number(fmt.Sprintf(query, step)) / end.Sub(begun[1]).Seconds()
	}
	return opinionTimes{closed.Sub(start).Seconds(), begun[1].Sub(begun[0]).Seconds(), rate(last-1, begun[last]), rate(last, closed)}
}

// timeReleasedOpinion gives the seconds of the first release's billion example. It leaves out those of
// a tiny run, which are what the command takes to start and to print its summary.
func timeReleasedOpinion(b *testing.B, binary string, agents int) float64 {
	seconds := func(agents int) float64 {
		start, out := time.Now(), filepath.Join(b.TempDir(), "released.throng")
		command := exec.CommandContext(b.Context(), binary, "run", "billion", "--out", out, "--set", fmt.Sprint("population.size=", agents))
		if output, err := command.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, output)
		}
		return time.Since(start).Seconds()
	}
	return seconds(agents) - seconds(1000)
}

// BenchmarkBillion takes the sizes in rising order, so that each peak is its own. If THRONG_RELEASED
// names the first release's binary, that runs each size first.
func BenchmarkBillion(b *testing.B) {
	const billion = 1e9
	for _, agents := range []int{1e7, 1e8, billion} {
		b.Run(fmt.Sprint(agents), func(b *testing.B) {
			released := 0.0
			if binary := os.Getenv("THRONG_RELEASED"); binary != "" {
				released = timeReleasedOpinion(b, binary, agents)
			}
			times := timeOpinion(b, agents)
			b.ReportMetric(times.build, "build-s")
			b.ReportMetric(times.rounds, "interactions/s")
			atMost(b, times.whole, 180, "s")
			atMost(b, peakGiB(b), 6, "GiB")
			if released > 0 {
				b.ReportMetric(released, "released-s")
				if b.ReportMetric(times.whole/released, "of-released"); agents == billion {
					atMost(b, times.whole/released, 0.7, "of-released")
				}
			}
		})
	}
}

// BenchmarkBesideNetworKit runs NetworKit, NumPy and NDlib, and then Throng, at ten million agents.
func BenchmarkBesideNetworKit(b *testing.B) {
	const agents = 10_000_000
	python := os.Getenv("THRONG_PEERS_PYTHON")
	if python == "" {
		b.Skip("THRONG_PEERS_PYTHON does not name a Python that has networkit, ndlib and numpy")
	}
	command := exec.CommandContext(b.Context(), python, "testdata/opinion_benchmark.py", fmt.Sprint(agents))
	command.Stderr = os.Stderr
	output, err := command.Output()
	var theirs struct{ NetworKit, NumPy, NDlib float64 }
	if err := errors.Join(err, json.Unmarshal(output, &theirs)); err != nil {
		b.Fatal(err)
	}
	ours := timeOpinion(b, agents)
	b.Logf("build: Throng %.2f s, NetworKit %.2f s; interactions a second: Throng %.3g (%.3g to the end), NumPy %.3g, NDlib %.3g",
		ours.build, theirs.NetworKit, ours.rounds, ours.toTheEnd, theirs.NumPy, theirs.NDlib)
	atLeast(b, theirs.NetworKit/ours.build, 5, "x-build")
	atLeast(b, ours.rounds/max(theirs.NumPy, theirs.NDlib), 10, "x-interactions")
}
