package city

import (
	"testing"

	"github.com/throng/throng/internal/world/city/town"
)

func TestATollIsSpreadOverOneDirection(t *testing.T) {
	net := &town.Network{Nodes: []town.Point{{}, {X: 100}, {X: 100, Y: 100}, {Y: 10}, {X: 100, Y: 10}}}
	for _, ends := range [][2]int32{{0, 1}, {1, 0}, {1, 2}, {2, 1}, {4, 3}} {
		net.Edges = append(net.Edges, town.Edge{From: ends[0], To: ends[1], Metres: 100})
	}
	for road, c := range map[string]struct {
		edges []int32
		want  float64
	}{
		"one-way": {[]int32{0}, 100}, "two-way": {[]int32{0, 1}, 100}, "two carriageways": {[]int32{0, 4}, 100}, "two-way round a corner": {[]int32{0, 1, 2, 3}, 200},
	} {
		if got := lengthOneWay(net, c.edges); got != c.want {
			t.Errorf("%s: %g m, want %g", road, got, c.want)
		}
	}
}
