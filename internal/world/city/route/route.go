// Package route finds cheapest paths with a customizable contraction hierarchy
// (Dibbelt, Strasser and Wagner 2016). The slow work depends only on the shape of
// the network, so costs can change many times a day.
package route

import (
	"slices"
	"sync"

	"github.com/throng/throng/internal/world/city/town"
)

// A Router is a network with its nodes ranked, and with an arc between any two that
// a path through lower ranks joins. It never changes, so runs share it.
//
// A node's lowest higher neighbour is its parent, and all of its higher neighbours
// are its ancestors. A search therefore only climbs that tree, and needs no queue.
type Router struct {
	rank  []int32 // by the network's node; all else is by rank
	nodes []node  // and a last one, which is the parent of the roots
	// Arcs are in order of their low end, and then of their high end.
	low, high []int32
	highDepth []int32
	below     [][]int32 // each node's arcs from lower ones
	edges     []placing
	searches  sync.Pool
}

type node struct{ firstArc, parent, depth int32 }

// An arc is travelled in one of two directions.
const (
	up = iota
	down
)

// A placing says which arc an edge lies on. A loop lies on none.
type placing struct{ arc, direction int32 }

const none = -1

// New prepares a network, whatever its costs will be.
func New(net *town.Network) *Router {
	n := int32(len(net.Nodes))
	r := &Router{rank: dissect(net), nodes: make([]node, n+1), below: make([][]int32, n)}
	higher := make([][]int32, n)
	for _, e := range net.Edges {
		if low, high, _ := r.ends(e); low != high {
			higher[low] = append(higher[low], high)
		}
	}
	for v := range n {
		slices.Sort(higher[v])
		neighbours := slices.Compact(higher[v])
		higher[v] = nil
		r.nodes[v] = node{firstArc: int32(len(r.high)), parent: n}
		for _, w := range neighbours {
			r.below[w] = append(r.below[w], int32(len(r.high)))
			r.low, r.high = append(r.low, v), append(r.high, w)
		}
		if len(neighbours) > 0 {
			parent := neighbours[0]
			r.nodes[v].parent = parent
			higher[parent] = append(higher[parent], neighbours[1:]...)
		}
	}
	r.nodes[n].firstArc = int32(len(r.high))

	var deepest int32
	for v := n - 1; v >= 0; v-- {
		r.nodes[v].depth = r.nodes[r.nodes[v].parent].depth + 1
		deepest = max(deepest, r.nodes[v].depth)
	}
	r.highDepth = make([]int32, len(r.high))
	for arc, w := range r.high {
		r.highDepth[arc] = r.nodes[w].depth
	}
	r.edges = make([]placing, len(net.Edges))
	for i, e := range net.Edges {
		r.edges[i] = r.place(e)
	}
	r.searches.New = func() any { return &search{make([]label, deepest+1), make([]label, deepest+1)} }
	return r
}

func (r *Router) ends(e town.Edge) (low, high, direction int32) {
	from, to := r.rank[e.From], r.rank[e.To]
	if from < to {
		return from, to, up
	}
	return to, from, down
}

// arcs bounds those from a node to higher ones.
func (r *Router) arcs(v int32) (first, end int32) { return r.nodes[v].firstArc, r.nodes[v+1].firstArc }

func (r *Router) place(e town.Edge) placing {
	low, high, direction := r.ends(e)
	first, end := r.arcs(low)
	i, found := slices.BinarySearch(r.high[first:end], high)
	if !found {
		return placing{arc: none}
	}
	return placing{first + int32(i), direction}
}
