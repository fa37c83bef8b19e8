package route

import (
	"math"
	"slices"
)

// Costs is a Router with a cost for each edge. It never changes, and is safe for
// concurrent use.
type Costs struct {
	router *Router
	cost   [2][]float32 // by direction and arc
	parts  [2][]parts
}

// An arc's cheapest way goes down one arc and up another; or else down is none, and
// up is an edge of the network.
type parts struct{ down, up int32 }

// Weigh takes a cost, of 0 or more, for each edge. An edge that costs +Inf is closed.
// It does not keep the slice.
func (r *Router) Weigh(costs []float32) *Costs {
	c := &Costs{router: r}
	for direction := range c.cost {
		c.cost[direction] = slices.Repeat([]float32{float32(math.Inf(1))}, len(r.high))
		c.parts[direction] = make([]parts, len(r.high))
	}
	for edge, at := range r.edges {
		if at.arc != none && costs[edge] < c.cost[at.direction][at.arc] {
			c.cost[at.direction][at.arc] = costs[edge]
			c.parts[at.direction][at.arc] = parts{none, int32(edge)}
		}
	}
	// An arc may be beaten by the two other sides of a triangle with a lower corner.
	ups, downs := c.cost[up], c.cost[down]
	arcTo := make([]int32, len(r.nodes)) // by depth
	for v, below := range r.below {
		for arc, end := r.arcs(int32(v)); arc < end; arc++ {
			arcTo[r.highDepth[arc]] = arc
		}
		for _, near := range below {
			_, end := r.arcs(r.low[near])
			nearUp, nearDown := ups[near], downs[near]
			for far := near + 1; far < end; far++ {
				arc := arcTo[r.highDepth[far]]
				if cost := nearDown + ups[far]; cost < ups[arc] {
					ups[arc], c.parts[up][arc] = cost, parts{near, far}
				}
				if cost := downs[far] + nearUp; cost < downs[arc] {
					downs[arc], c.parts[down][arc] = cost, parts{far, near}
				}
			}
		}
	}
	return c
}

// Cost is that of the cheapest path between two nodes, or +Inf if there is none.
func (c *Costs) Cost(from, to int32) float32 {
	s := c.router.searches.Get().(*search)
	defer c.router.searches.Put(s)
	cost, _ := c.meet(s, from, to)
	return cost
}

// Route is Cost, and also appends the path's edges, if there is a path.
func (c *Costs) Route(from, to int32, path []int32) (float32, []int32) {
	s := c.router.searches.Get().(*search)
	defer c.router.searches.Put(s)
	cost, summit := c.meet(s, from, to)
	if summit == none {
		return cost, path
	}
	path = c.ascent(s, summit, path)
	for arc := s[down][summit].arc(); arc != none; arc = s[down][c.lowDepth(arc)].arc() {
		path = c.unpack(down, arc, path)
	}
	return cost, path
}

// A search labels the ancestors of a path's two ends, by direction and depth.
type search [2][]label

// A label holds a cost above the arc that gave it. Floats of 0 or more sort as their
// bits do, so the better of two labels is found without a branch.
type label uint64

func newLabel(cost float32, arc int32) label {
	return label(math.Float32bits(cost))<<32 | label(uint32(arc))
}
func (l label) cost() float32 { return math.Float32frombits(uint32(l >> 32)) }
func (l label) arc() int32    { return int32(l) }

// meet climbs from both ends, and returns the depth of the cheapest path's highest node.
func (c *Costs) meet(s *search, from, to int32) (best float32, summit int32) {
	r := c.router
	best, summit = float32(math.Inf(1)), none
	at := [2]int32{r.rank[from], r.rank[to]}
	for direction, v := range at {
		labels, depth := s[direction], r.nodes[v].depth
		for i := range labels[:depth] {
			labels[i] = newLabel(best, none)
		}
		labels[depth] = newLabel(0, none)
	}
	for at[up] != at[down] {
		direction := up
		if at[down] < at[up] {
			direction = down
		}
		c.relax(s, direction, at[direction], best)
		at[direction] = r.nodes[at[direction]].parent
	}
	for v := at[up]; r.nodes[v].depth > 0; v = r.nodes[v].parent {
		depth := r.nodes[v].depth
		if cost := s[up][depth].cost() + s[down][depth].cost(); cost < best {
			best, summit = cost, depth
		}
		c.relax(s, up, v, best)
		c.relax(s, down, v, best)
	}
	return best, summit
}

// relax labels a node's higher neighbours, unless it already costs too much.
func (c *Costs) relax(s *search, direction int, v int32, limit float32) {
	r, labels := c.router, s[direction]
	here := labels[r.nodes[v].depth].cost()
	if here >= limit {
		return
	}
	first, end := r.arcs(v)
	costs := c.cost[direction][first:end]
	for i, depth := range r.highDepth[first:end] {
		labels[depth] = min(labels[depth], newLabel(here+costs[i], first+int32(i)))
	}
}

func (c *Costs) lowDepth(arc int32) int32 { return c.router.nodes[c.router.low[arc]].depth }

// ascent appends the edges from the start to its ancestor at a depth.
func (c *Costs) ascent(s *search, depth int32, path []int32) []int32 {
	arc := s[up][depth].arc()
	if arc == none {
		return path
	}
	return c.unpack(up, arc, c.ascent(s, c.lowDepth(arc), path))
}

func (c *Costs) unpack(direction int, arc int32, path []int32) []int32 {
	p := c.parts[direction][arc]
	for ; p.down != none; p = c.parts[up][p.up] {
		path = c.unpack(down, p.down, path)
	}
	return append(path, p.up)
}
