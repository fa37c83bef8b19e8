package throng_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/studytest"
)

// opinionTimes runs the billion example at a size. It returns the seconds from loading
// to closing the file; those of the first step, which builds the network; and the
// interactions in a second of the later steps.
func opinionTimes(b *testing.B, agents int) (whole, build, rate float64) {
	options := throng.Options{Out: filepath.Join(b.TempDir(), "billion.throng"), Set: []string{fmt.Sprint("population.size=", agents)}}
	start := time.Now()
	study, err := throng.Create(b.Context(), "billion", options)
	if err != nil {
		b.Fatal(err)
	}
	loaded := time.Now()
	_, err = study.Step(b.Context())
	built := time.Now()
	if err := errors.Join(err, study.Run(b.Context()), study.Close()); err != nil {
		b.Fatal(err)
	}
	closed := time.Now()
	interactions := studytest.Open(b, options.Out).Number("SELECT sum(count) FROM decisions WHERE step > 0 AND mind = 'surrogate' AND status = 'ok'")
	return closed.Sub(start).Seconds(), built.Sub(loaded).Seconds(), interactions / closed.Sub(built).Seconds()
}

// BenchmarkBillion takes the sizes in rising order, so that each peak is its own.
func BenchmarkBillion(b *testing.B) {
	for _, agents := range []int{1e7, 1e8, 1e9} {
		b.Run(fmt.Sprint(agents), func(b *testing.B) {
			whole, build, rate := opinionTimes(b, agents)
			b.ReportMetric(build, "build-s")
			b.ReportMetric(rate, "interactions/s")
			atMost(b, whole, 360, "s")
			atMost(b, peakGiB(b), 12, "GiB")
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
	_, build, rate := opinionTimes(b, agents)
	b.Logf("build: Throng %.2f s, NetworKit %.2f s; interactions a second: Throng %.3g, NumPy %.3g, NDlib %.3g", build, theirs.NetworKit, rate, theirs.NumPy, theirs.NDlib)
	atLeast(b, theirs.NetworKit/build, 5, "x-build")
	atLeast(b, rate/max(theirs.NumPy, theirs.NDlib), 10, "x-interactions")
}
