package town

import (
	"math"
	"slices"
)

// A feature is a tagged node, way or multipolygon.
type feature struct {
	tags
	outline   [][]Point // in pieces, which need not each be closed
	low, high Point
	area      float64 // in square metres; 0 for a node
}

func (f *feature) centre() Point { return f.low.toward(f.high, 0.5) }

// features lists what may be a place, or say what land is for.
func (s *survey) features() []feature {
	var all []feature
	for i, n := range s.nodes {
		if n.tags.matter() {
			all = append(all, feature{tags: n.tags, low: s.points[i], high: s.points[i]})
		}
	}
	for _, way := range s.ways {
		if way.tags.matter() {
			all = append(all, s.shape(way.tags, []member{{"way", way.id, "outer"}})...)
		}
	}
	for _, r := range s.relations {
		if r.tags.is("type", "multipolygon") && r.tags.matter() {
			all = append(all, s.shape(r.tags, r.members)...)
		}
	}
	return all
}

// shape returns the feature that some ways bound, or none if they were clipped off.
func (s *survey) shape(t tags, members []member) []feature {
	f := feature{tags: t, low: Point{horizon, horizon}, high: Point{-horizon, -horizon}}
	var holes float64
	for _, m := range members {
		if m.Type != "way" {
			continue
		}
		for _, path := range s.paths(s.way(m.Ref)) {
			piece := make([]Point, len(path))
			for i, point := range path {
				piece[i] = s.points[point]
				f.low, f.high = bound(f.low, f.high, piece[i])
			}
			f.outline = append(f.outline, piece)
			if closed := path[0] == path[len(path)-1]; closed && m.Role == "inner" {
				holes += enclosed(piece)
			} else if closed {
				f.area += enclosed(piece)
			}
		}
	}
	if f.outline == nil {
		return nil
	}
	if f.area == 0 { // its edge is in pieces, so it is taken for an oval
		f.area = math.Pi / 4 * float64(f.high.X-f.low.X) * float64(f.high.Y-f.low.Y)
	}
	f.area = max(f.area-holes, 0)
	return []feature{f}
}

// bound widens a box to hold a point.
func bound(low, high, p Point) (Point, Point) {
	return Point{min(low.X, p.X), min(low.Y, p.Y)}, Point{max(high.X, p.X), max(high.Y, p.Y)}
}

func enclosed(ring []Point) float64 {
	var twice float64
	for i, b := range ring[1:] {
		twice += float64(ring[i].X-b.X) * (float64(ring[i].Y) + float64(b.Y))
	}
	return math.Abs(twice) / 2
}

func (f *feature) contains(p Point) bool {
	if p.X < f.low.X || p.X > f.high.X || p.Y < f.low.Y || p.Y > f.high.Y {
		return false
	}
	inside := false
	for _, piece := range f.outline {
		for i, b := range piece[1:] {
			if a := piece[i]; (a.Y > p.Y) != (b.Y > p.Y) && p.X < a.X+(b.X-a.X)*(p.Y-a.Y)/(b.Y-a.Y) {
				inside = !inside
			}
		}
	}
	return inside
}

// zones holds areas of land by the squares of a grid that they touch.
type zones map[[2]int][]*feature

func square(p Point) [2]int {
	const side = 1000
	return [2]int{int(math.Floor(float64(p.X) / side)), int(math.Floor(float64(p.Y) / side))}
}

func (z zones) add(f *feature) {
	low, high := square(f.low), square(f.high)
	for x := low[0]; x <= high[0]; x++ {
		for y := low[1]; y <= high[1]; y++ {
			z[[2]int{x, y}] = append(z[[2]int{x, y}], f)
		}
	}
}

// at returns the tags of the smallest area around a point.
func (z zones) at(p Point) tags {
	smallest := &feature{area: math.Inf(1)}
	for _, f := range z[square(p)] {
		if f.area < smallest.area && f.contains(p) {
			smallest = f
		}
	}
	return smallest.tags
}

// matter reports whether tags may make a place or a zone.
func (t tags) matter() bool {
	return len(t) > 0 && (t.has("building") || t.has("landuse") || slices.ContainsFunc(venueKeys, t.has))
}
