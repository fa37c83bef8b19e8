//go:build unix

// Package wide times the throng command, its HTTP API and its Python package as a user runs them: as child processes.
// It is apart from the other benchmarks because Linux starts a child's peak memory at its parent's.
package wide

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// mostGrowth is how many times the time or the memory that ten times the size may take.
const mostGrowth = 12

// A size gives each dimension of a case.
type size map[string]int

// files are contents by name.
type files map[string]string

// A useCase is some input, as a function of its dimensions, and what is done with it.
type useCase struct {
	name  string
	usual size
	input func(size) files
	// Later operations read what earlier ones wrote.
	operations []operation
}

// measure does a case's operations in a fresh folder.
func (c useCase) measure(b *testing.B, at size) (costs []cost) {
	f := newFolder(b, c.input(at))
	defer f.remove()
	for _, o := range c.operations {
		costs = append(costs, o.do(f))
	}
	return costs
}

// BenchmarkWide measures each case at its usual size, and with each dimension in turn ten times as large.
// Wide/CASE/DIMENSION runs one alone, and -v lists every operation.
func BenchmarkWide(b *testing.B) {
	for _, c := range cases {
		b.Run(c.name, func(b *testing.B) {
			usual := c.measure(b, c.usual)
			for i := 0; len(c.usual) == 0 && i < len(usual); i++ {
				b.Logf("%s: %v", c.operations[i].name, usual[i])
			}
			for _, dimension := range slices.Sorted(maps.Keys(c.usual)) {
				b.Run(dimension, func(b *testing.B) { c.grow(b, dimension, usual) })
			}
		})
	}
}

// grow reports the greatest growth of any operation. On shared cores, one that only just misses is given a second try.
func (c useCase) grow(b *testing.B, dimension string, usual []cost) {
	larger := maps.Clone(c.usual)
	larger[dimension] *= 10
	costs := c.measure(b, larger)
	if time, memory := worstGrowth(usual, costs); max(time, memory) > mostGrowth && max(time, memory) < 1.5*mostGrowth {
		for i, again := range c.measure(b, larger) {
			costs[i] = cost{min(costs[i].seconds, again.seconds), min(costs[i].mebibytes, again.mebibytes)}
		}
	}
	var lines []string
	for i, o := range c.operations {
		time, memory := worstGrowth(usual[i:i+1], costs[i:i+1])
		line := fmt.Sprintf("%s: from %v to %v, which is %.1f and %.1f times", o.name, usual[i], costs[i], time, memory)
		if lines = append(lines, line); max(time, memory) > mostGrowth {
			b.Errorf("%s; the target is at most %d", line, mostGrowth)
		}
	}
	if testing.Verbose() {
		b.Log("\n" + strings.Join(lines, "\n"))
	}
	time, memory := worstGrowth(usual, costs)
	b.ReportMetric(time, "x-time")
	b.ReportMetric(memory, "x-memory")
}

// worstGrowth leaves out an operation that was skipped.
func worstGrowth(usual, larger []cost) (time, memory float64) {
	for i, before := range usual {
		time = max(time, larger[i].seconds/cmp.Or(before.seconds, 1))
		memory = max(memory, larger[i].mebibytes/cmp.Or(before.mebibytes, 1))
	}
	return time, memory
}
