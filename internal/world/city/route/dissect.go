package route

import (
	"cmp"
	"slices"

	"github.com/throng/throng/internal/world/city/town"
)

// dissect ranks nodes by nested dissection: a few nodes that cut the network in two
// rank highest, and so on within each piece. Cuts are found by inertial flow (Schild
// and Sommer 2015): the fewest nodes that part two ends of a piece, along any bearing.
func dissect(net *town.Network) []int32 {
	n := len(net.Nodes)
	d := dissection{neighbours: make([][]int32, n), nodes: make([]flowNode, n), rank: make([]int32, n), unranked: int32(n)}
	for _, e := range net.Edges {
		if e.From != e.To && !slices.Contains(d.neighbours[e.From], e.To) {
			d.neighbours[e.From] = append(d.neighbours[e.From], e.To)
			d.neighbours[e.To] = append(d.neighbours[e.To], e.From)
		}
	}
	var whole piece
	for b, bearing := range bearings {
		along := make([]float32, n)
		whole[b] = make([]int32, n)
		for v, at := range net.Nodes {
			whole[b][v], along[v] = int32(v), float32(at.X*bearing.X)+float32(at.Y*bearing.Y)
		}
		slices.SortFunc(whole[b], func(v, w int32) int { return cmp.Or(cmp.Compare(along[v], along[w]), cmp.Compare(v, w)) })
	}
	d.divide(whole)
	return d.rank
}

var bearings = [...]town.Point{{X: 1}, {Y: 1}, {X: 1, Y: 1}, {X: 1, Y: -1}}

// A piece lists its nodes in order along each bearing.
type piece [len(bearings)][]int32

type dissection struct {
	neighbours [][]int32 // among the unranked
	nodes      []flowNode
	rank       []int32
	unranked   int32
	pass       int32 // numbers the searches, so that their marks need no clearing
}

// A flowNode carries at most one path of a flow.
type flowNode struct {
	from          int32 // the node before it on that path, or none, or source
	entered, left int32 // the last passes to get into it, and out of it
	part          int32
	sink          bool
}

const source = -2

// divide ranks what is left of a piece.
func (d *dissection) divide(p piece) {
	for _, part := range d.parts(p) {
		cut := part[0]
		if len(cut) > 2 {
			for _, line := range part {
				cut = d.smallerCut(line, cut)
			}
		}
		for _, v := range cut {
			d.unranked--
			d.rank[v], d.nodes[v].part = d.unranked, none
			for _, w := range d.neighbours[v] {
				d.neighbours[w] = slices.DeleteFunc(d.neighbours[w], func(x int32) bool { return x == v })
			}
		}
		if len(cut) < len(part[0]) {
			d.divide(part)
		}
	}
}

// parts splits the unranked nodes of a piece into those that hang together.
func (d *dissection) parts(p piece) []piece {
	d.pass++
	var parts []piece
	for _, v := range p[0] {
		if d.nodes[v].part != none && d.nodes[v].entered != d.pass {
			size := d.flood(v, int32(len(parts)))
			var part piece
			for b := range part {
				part[b] = make([]int32, 0, size)
			}
			parts = append(parts, part)
		}
	}
	for b, line := range p {
		for _, v := range line {
			if i := d.nodes[v].part; i != none {
				parts[i][b] = append(parts[i][b], v)
			}
		}
	}
	return parts
}

func (d *dissection) flood(v, part int32) int {
	d.nodes[v].entered, d.nodes[v].part = d.pass, part
	size := 1
	for _, w := range d.neighbours[v] {
		if d.nodes[w].entered != d.pass {
			size += d.flood(w, part)
		}
	}
	return size
}

// smallerCut returns the fewest nodes that part the first third of a line from the
// last, or else best, if that is as small.
func (d *dissection) smallerCut(line, best []int32) []int32 {
	third := len(line) / 3
	for i, v := range line {
		d.nodes[v].from, d.nodes[v].sink = none, i >= len(line)-third
	}
	paths := 0
	for before := -1; paths > before; {
		before = paths
		d.pass++
		for _, v := range slices.Backward(line[:third]) {
			if d.enter(v, source) {
				if paths++; paths == len(best) {
					return best
				}
			}
		}
	}
	cut := make([]int32, 0, paths)
	for _, v := range line {
		if d.nodes[v].entered == d.pass && d.nodes[v].left != d.pass {
			cut = append(cut, v)
		}
	}
	return cut
}

// enter tries to lead one more path into a node and on to a sink. If the node carries
// a path already, that one must find another way.
func (d *dissection) enter(v, from int32) bool {
	node := &d.nodes[v]
	if node.entered == d.pass {
		return false
	}
	node.entered = d.pass
	next := node.from
	if next == none {
		next = v
	}
	if next == source || !d.leave(next) {
		return false
	}
	node.from = from
	return true
}

func (d *dissection) leave(v int32) bool {
	node := &d.nodes[v]
	if node.left == d.pass {
		return false
	}
	node.left = d.pass
	if node.sink {
		return true
	}
	for _, w := range d.neighbours[v] {
		if d.enter(w, v) {
			return true
		}
	}
	return node.from != none && d.enter(v, none)
}
