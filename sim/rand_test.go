package sim

import (
	"math"
	"slices"
	"testing"
	"time"
)

func TestStreamsDependOnEveryPartOfTheirKey(t *testing.T) {
	first := func(r Rand) uint64 { return r.Uint64() }
	draws := []uint64{
		first(NewDraws(1, "ab", "c").For(0, 0)), first(NewDraws(2, "ab", "c").For(0, 0)), first(NewDraws(1, "a", "bc").For(0, 0)),
		first(NewDraws(1, "ab", "c").For(1, 0)), first(NewDraws(1, "ab", "c").For(0, 1)), first(NewDraws(1, "ab", "c").numbered(0).For(0, 0)),
	}
	if again := first(NewDraws(1, "ab", "c").For(0, 0)); again != draws[0] {
		t.Error("one key gave two streams")
	}
	if slices.Sort(draws); len(slices.Compact(draws)) != 6 {
		t.Error("two keys gave one stream")
	}
}

func TestDistributions(t *testing.T) {
	const n = 100_000
	var uniform, normal, squares, neighbours, previous float64
	var picked [3]float64
	for a := range Agent(n) {
		r := NewDraws(7).For(a, 0)
		u, z := r.Float64(), r.Normal()
		uniform, normal, squares, neighbours, previous = uniform+u, normal+z, squares+z*z, neighbours+(u-0.5)*(previous-0.5), u
		picked[r.Pick([]float64{1, 0, 3})]++
	}
	for name, pair := range map[string][2]float64{
		"uniform mean": {uniform, 0.5}, "normal mean": {normal, 0}, "normal variance": {squares, 1},
		"correlation of neighbours": {12 * neighbours, 0}, "first pick": {picked[0], 0.25}, "weightless pick": {picked[1] * n, 0},
	} {
		if got := pair[0] / n; !(math.Abs(got-pair[1]) <= 0.015) {
			t.Errorf("%s is %.4f, want %g", name, got, pair[1])
		}
	}
}

func TestSampleDrawsEachAgentWithItsChance(t *testing.T) {
	const n = 50_001
	var smaller []Agent
	for _, p := range []float64{0, 0.01, 0.3, 0.7, 0.95, 1} {
		chance := func(a Agent) float64 { return p / float64(1+a%2) }
		drawn := NewDraws(3).Sample(n, p, chance)
		var counts [2]float64
		for _, a := range drawn {
			counts[a%2]++
		}
		for parity, count := range counts {
			q := chance(Agent(parity))
			if !(math.Abs(count-q*n/2) <= 1+4*math.Sqrt(q*(1-q)*n/2)) {
				t.Errorf("chance %g drew %g of %d", q, count, n/2)
			}
		}
		if !slices.IsSorted(drawn) || len(slices.Compact(slices.Clone(drawn))) != len(drawn) {
			t.Errorf("chance %g: agents are out of order or repeated", p)
		}
		if slices.ContainsFunc(smaller, func(a Agent) bool { _, kept := slices.BinarySearch(drawn, a); return !kept }) {
			t.Errorf("raising the chance to %g dropped an agent", p)
		}
		smaller = drawn
	}
}

func TestSampleLooksOnlyAtCandidates(t *testing.T) {
	looked := 0
	drawn := NewDraws(1).Sample(10_000_000, 1e-4, func(Agent) float64 { looked++; return 1e-4 })
	if looked != len(drawn) || looked < 850 || looked > 1150 {
		t.Errorf("looked at %d agents to draw %d of an expected 1000", looked, len(drawn))
	}
}

func TestQueueOrdersByTimePriorityAndArrival(t *testing.T) {
	var q Queue[string]
	q.Push(2*time.Minute, 0, "e")
	q.Push(time.Minute, 1, "b")
	q.Push(time.Minute, 1, "c")
	q.Push(time.Minute, 0, "a")
	q.Push(time.Hour, 0, "late")
	got := ""
	for at, item := range q.Before(time.Hour) {
		if got += item; item == "a" {
			q.Push(at+time.Second, 0, "d")
		}
	}
	if got != "abcde" || q.Len() != 1 {
		t.Errorf("got %q with %d left", got, q.Len())
	}
}

func TestLine(t *testing.T) {
	for text, want := range map[string]string{"a b": "a b", " a\n\n2. b\u2028": "a 2. b", "éééééé": "éééééé", "ééééééé": "éééééé…", "": ""} {
		if got := Line(text, 6); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
}
