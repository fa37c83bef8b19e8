package town

import (
	"cmp"
	"math"
	"slices"
)

// Edges are drawn as straight lines and queued on as a whole, so a street is cut
// where it would be longer than this, or further from the line, in metres.
const (
	longestEdge = 300
	widestStray = 15
)

// A plan is streets before they are made into networks.
type plan struct {
	points  []Point
	streets []street
}

// A street joins others where they share a point.
type street struct {
	Way
	path     []int32 // in plan.points
	passages [Modes]passage
	doorless bool // no trip starts on it
}

// A passage is how one mode may use a street. No lanes means no entry.
type passage struct {
	speed, backSpeed  float32
	forward, backward uint8
}

func (p passage) open() bool { return p.forward > 0 || p.backward > 0 }

func (p *plan) point(at Point) int32 {
	p.points = append(p.points, at)
	return int32(len(p.points) - 1)
}

// add takes a street through some points, with more where they are far apart.
func (p *plan) add(s street, path []int32) {
	if len(path) < 2 {
		return
	}
	s.path = append(make([]int32, 0, len(path)), path[0])
	for i, next := range path[1:] {
		from, to := p.points[path[i]], p.points[next]
		parts := math.Ceil(from.To(to) / longestEdge)
		for part := 1.0; part < parts; part++ {
			s.path = append(s.path, p.point(from.toward(to, part/parts)))
		}
		s.path = append(s.path, next)
	}
	p.streets = append(p.streets, s)
}

// toward is the point at a share of the way to another.
func (p Point) toward(q Point, share float64) Point {
	return Point{p.X + float32(float64(q.X-p.X)*share), p.Y + float32(float64(q.Y-p.Y)*share)}
}

// town makes the networks, of which any may be empty, and keeps the ways that they use.
func (p *plan) town() *Town {
	t := new(Town)
	used := make([]bool, len(p.streets))
	for mode := range Modes {
		t.Streets[mode] = p.network(mode)
		for _, e := range t.Streets[mode].Edges {
			used[e.Way] = true
		}
	}
	way := make([]int32, len(p.streets))
	for i, s := range p.streets {
		if used[i] {
			if len(t.Ways) == 0 || t.Ways[len(t.Ways)-1] != s.Way {
				t.Ways = append(t.Ways, s.Way)
			}
			way[i] = int32(len(t.Ways) - 1)
		}
	}
	for _, n := range t.Streets {
		for i := range n.Edges {
			n.Edges[i].Way = way[n.Edges[i].Way]
		}
	}
	return t
}

func (p *plan) network(mode Mode) Network {
	edges := p.edges(mode)
	slices.SortStableFunc(edges, func(a, b Edge) int { return cmp.Compare(a.From, b.From) })
	var n Network
	node := slices.Repeat([]int32{-1}, len(p.points))
	for _, point := range core(len(p.points), edges) {
		node[point] = int32(len(n.Nodes))
		n.Nodes = append(n.Nodes, p.points[point])
	}
	for _, e := range edges {
		if e.From, e.To = node[e.From], node[e.To]; e.From < 0 || e.To < 0 {
			continue
		}
		n.Edges = append(n.Edges, e)
		if !p.streets[e.Way].doorless && (n.doors == nil || n.doors[len(n.doors)-1].id != e.From) {
			n.doors = append(n.doors, leaf{n.Nodes[e.From], e.From})
		}
	}
	n.doors.arrange(false)
	return n
}

// edges cuts a mode's streets into edges between points.
func (p *plan) edges(mode Mode) []Edge {
	visits := make([]int32, len(p.points))
	for _, s := range p.streets {
		if s.passages[mode].open() {
			for _, point := range s.path {
				visits[point]++
			}
		}
	}
	var edges []Edge
	for i, s := range p.streets {
		use := s.passages[mode]
		if !use.open() {
			continue
		}
		for rest := s.path; len(rest) > 1; {
			end, metres := p.stretch(rest, visits)
			from, to := rest[0], rest[end]
			rest = rest[end:]
			length := math.Nextafter32(float32(max(metres, 0.1)), math.MaxFloat32) // rounded up
			if from != to && use.forward > 0 {
				edges = append(edges, Edge{from, to, length, use.speed, use.forward, int32(i)})
			}
			if from != to && use.backward > 0 {
				edges = append(edges, Edge{to, from, length, use.backSpeed, use.backward, int32(i)})
			}
		}
	}
	return edges
}

// stretch says how far along a path its first edge goes.
func (p *plan) stretch(path, visits []int32) (end int, metres float64) {
	for end+1 < len(path) {
		longer := metres + p.points[path[end]].To(p.points[path[end+1]])
		if end > 0 && (visits[path[end]] > 1 || longer > longestEdge || p.strays(path[:end+2])) {
			break
		}
		end, metres = end+1, longer
	}
	return end, metres
}

// strays reports whether a path leaves the straight line between its ends.
func (p *plan) strays(path []int32) bool {
	a, b := p.points[path[0]], p.points[path[len(path)-1]]
	dx, dy := float64(b.X-a.X), float64(b.Y-a.Y)
	return slices.ContainsFunc(path[1:len(path)-1], func(point int32) bool {
		at := p.points[point]
		share := (float64(at.X-a.X)*dx + float64(at.Y-a.Y)*dy) / max(dx*dx+dy*dy, 1e-9)
		return at.To(a.toward(b, min(max(share, 0), 1))) > widestStray
	})
}
