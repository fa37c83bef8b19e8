package town

import (
	"math"
	"reflect"
	"slices"
	"testing"
)

// check tests what every town promises.
func check(t *testing.T, town *Town) {
	t.Helper()
	for mode, n := range town.Streets {
		if len(n.Nodes) < 2 || reached(n, false) != len(n.Nodes) || reached(n, true) != len(n.Nodes) {
			t.Fatalf("mode %d: its %d nodes do not all reach each other", mode, len(n.Nodes))
		}
		for i, e := range n.Edges {
			if e.From == e.To || i > 0 && e.From < n.Edges[i-1].From || e.Lanes < 1 || int(e.Way) >= len(town.Ways) ||
				float64(e.Metres) < n.Nodes[e.From].To(n.Nodes[e.To]) || e.Metres > longestEdge+1 ||
				e.Speed <= 0 || e.Speed > [Modes]float32{1.4, 5, 36}[mode] {
				t.Fatalf("mode %d has the edge %+v", mode, e)
			}
		}
	}
	for _, p := range town.Places {
		if !(p.Size > 0) || p.Open == (Hours{}) || p.Nodes[Car] != town.Streets[Car].Nearest(p.At) {
			t.Fatalf("the place %+v", p)
		}
	}
	for _, line := range town.Lines {
		if line.Name == "" || len(line.Stops) < 2 {
			t.Fatalf("the line %+v", line)
		}
	}
}

// reached counts the nodes that node 0 reaches, or that reach it, without some ways.
func reached(n Network, backward bool, closed ...int32) int {
	next := make([][]int32, len(n.Nodes))
	for _, e := range n.Edges {
		if backward {
			e.From, e.To = e.To, e.From
		}
		if !slices.Contains(closed, e.Way) {
			next[e.From] = append(next[e.From], e.To)
		}
	}
	seen, queue := map[int32]bool{0: true}, []int32{0}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, w := range next[queue[0]] {
			if !seen[w] {
				seen[w], queue = true, append(queue, w)
			}
		}
	}
	return len(seen)
}

func sizes(town *Town) (total [Categories]float64) {
	for _, p := range town.Places {
		total[p.Category] += float64(p.Size)
	}
	return total
}

func TestGeneratedTown(t *testing.T) {
	for _, residents := range []int{40, 2000, 100_000} {
		town := Generate(residents)
		check(t, town)
		total := sizes(town)
		if total[Home] != float64(residents/2) || slices.Contains(total[:], 0) {
			t.Errorf("%d residents: sizes are %v", residents, total)
		}
		harbour, err := town.Locate("harbour", nil)
		if err != nil {
			t.Fatal(err)
		}
		var served, coastal float64
		for _, p := range town.Places {
			if p.Category == Shelter && p.At.Y < 500 {
				t.Errorf("%s is not inland", p.Name)
			}
			if p.Category != Home {
				continue
			}
			if slices.ContainsFunc(town.Lines, func(l Line) bool {
				return slices.ContainsFunc(l.Stops, func(s Stop) bool { return s.At.To(p.At) < 500 })
			}) {
				served += float64(p.Size)
			}
			if p.At.To(harbour[0]) < 1500 {
				coastal++
			}
		}
		if served < 0.9*total[Home] || coastal == 0 {
			t.Errorf("%d residents: %v dwellings near a stop, %v homes near the harbour", residents, served, coastal)
		}
	}
	if !reflect.DeepEqual(Generate(500), Generate(500)) {
		t.Error("two towns of one size differ")
	}
}

func TestOnlyThreeBridgesCrossTheRiver(t *testing.T) {
	town := Generate(1000)
	var bridges []int32
	for _, name := range []string{"North Bridge", "town bridge", "Harbour Bridge"} {
		ways, err := town.FindWays(name)
		if err != nil || len(ways) != 1 || !town.Ways[ways[0]].Bridge {
			t.Fatal(name, ways, err)
		}
		bridges = append(bridges, ways...)
	}
	for mode, n := range town.Streets {
		two, three := reached(n, false, bridges[:2]...), reached(n, false, bridges...)
		if two != len(n.Nodes) || !(math.Abs(float64(three)/float64(two)-0.5) <= 0.05) {
			t.Errorf("mode %d: of %d nodes, %d are reached over one bridge and %d over none", mode, len(n.Nodes), two, three)
		}
	}
}

func TestNearestMatchesAScan(t *testing.T) {
	n := Generate(1000).Streets[Car]
	plain := Network{Nodes: n.Nodes}
	for x := float32(-2500); x < 2500; x += 97 {
		for y := float32(-2500); y < 2500; y += 89 {
			if p := (Point{x, y}); n.Nearest(p) != plain.Nearest(p) {
				t.Fatalf("at %v: got node %d, want %d", p, n.Nearest(p), plain.Nearest(p))
			}
		}
	}
}

func BenchmarkGenerateMillion(b *testing.B) {
	for b.Loop() {
		Generate(1_000_000)
	}
}
