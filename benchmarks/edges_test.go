package benchmarks

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/throng/throng/internal/test/studytest"
)

const listedNodes, listedEdges = 1_000_000, 5_000_000

// writeEdges writes a list as SNAP does, but in no order. Every node follows someone.
func writeEdges(b *testing.B, path, prefix string) {
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	fmt.Fprint(out, "# Directed graph\n# FromNodeId\tToNodeId\n")
	for _, i := range random.Perm(listedEdges) {
		fmt.Fprintf(out, "%[1]s%[2]d\t%[1]s%[3]d\n", prefix, i%listedNodes, random.IntN(listedNodes))
	}
	if err := errors.Join(out.Flush(), file.Close()); err != nil {
		b.Fatal(err)
	}
}

// BenchmarkEdgeList runs `throng check` on a study whose ties are five million edges of a file, and then NetworKit's reader on that file.
// The survey reads every tie to find the best connected. Its memory is that of loading, where a platform's adds a million accounts.
func BenchmarkEdgeList(b *testing.B) {
	python := os.Getenv("THRONG_PEERS_PYTHON")
	if python == "" {
		b.Skip("THRONG_PEERS_PYTHON does not name a Python that has networkit")
	}
	throng := filepath.Join(b.TempDir(), "throng")
	if output, err := exec.CommandContext(b.Context(), "go", "build", "-o", throng, "../cmd/throng").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	const (
		tied     = "population: {builtin: us-adults, size: %d}\nnetwork: {file: edges.txt}\nrecord: metrics\n%s"
		survey   = "groups: {hubs: degree >= 20}\nprobes: {vote: {ask: Do you vote?, choices: [yes, no], where: hubs}}"
		platform = "worlds: {twitter: {activation: 0.001}}"
	)
	for _, test := range []struct{ name, ids, prefix, rest string }{
		{"survey", "numbers", "", survey}, {"platform", "numbers", "", platform}, {"text-ids", "text", "u", survey},
	} {
		b.Run(test.name, func(b *testing.B) {
			study := studytest.Write(b, fmt.Sprintf(tied, listedNodes, test.rest))
			edges := filepath.Join(filepath.Dir(study), "edges.txt")
			writeEdges(b, edges, test.prefix)
			command := exec.CommandContext(b.Context(), python, "testdata/edges_benchmark.py", edges, test.ids, throng, "check", study)
			command.Stderr = os.Stderr
			output, err := command.Output()
			var took struct {
				Throng, NetworKit struct{ Seconds, CPU, MiB, Edges float64 }
			}
			if err := errors.Join(err, json.Unmarshal(output, &took)); err != nil || took.NetworKit.Edges < 0.999*listedEdges {
				b.Fatal(err, string(output))
			}
			ours, theirs := took.Throng, took.NetworKit
			b.Logf("Throng %.2f s (%.2f s of processor), NetworKit %.2f s (%.2f s)", ours.Seconds, ours.CPU, theirs.Seconds, theirs.CPU)
			if atLeast(b, theirs.Seconds/ours.Seconds, 2, "x-networkit"); test.name == "survey" {
				atMost(b, ours.MiB, 300, "MiB")
			} else {
				b.ReportMetric(ours.MiB, "MiB")
			}
		})
	}
}
