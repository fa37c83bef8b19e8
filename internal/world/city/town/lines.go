package town

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Distances between stops, in metres.
const (
	kerbside    = 25  // from the road that it serves
	sameStop    = 60  // from its twin over the road
	closedRoute = 500 // between the ends of a circular line
)

// lines reads the bus routes. One that is mapped in one direction only runs in both.
func (s *survey) lines(t *Town) []Line {
	var posts tree
	for i, n := range s.nodes {
		if n.tags.is("highway", "bus_stop") {
			posts = append(posts, leaf{s.points[i], int32(i)})
		}
	}
	posts.arrange(false)
	var lines []Line
	directions, lost := map[string]int{}, 0
	for _, r := range s.relations {
		if !r.tags.is("route", "bus", "trolleybus") {
			continue
		}
		line := Line{cmp.Or(r.tags["ref"], r.tags["name"], strconv.FormatInt(r.id, 10)), s.listed(t, r)}
		if len(line.Stops) < 2 {
			line.Stops = s.passed(t, r, posts)
		}
		if len(line.Stops) < 2 {
			lost++
			continue
		}
		if !slices.ContainsFunc(lines, func(l Line) bool { return l.Name == line.Name && slices.Equal(l.Stops, line.Stops) }) {
			lines = append(lines, line)
			directions[line.Name]++
		}
	}
	for _, line := range lines {
		circular := len(line.Stops) > 2 && line.Stops[0].At.To(line.Stops[len(line.Stops)-1].At) < closedRoute
		if directions[line.Name] == 1 && !circular {
			line.Stops = slices.Clone(line.Stops)
			slices.Reverse(line.Stops)
			lines = append(lines, line)
		}
	}
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Compare(a.Name, b.Name) })
	if lost > 0 {
		t.note("bus routes left out for having fewer than two stops in the town: %d", lost)
	}
	return lines
}

// call adds a node to a route's stops, unless it is out of town or is the last stop again.
func (s *survey) call(t *Town, stops []Stop, node int) []Stop {
	stop := Stop{s.nodes[node].tags["name"], s.points[node]}
	if last := len(stops) - 1; last >= 0 && stops[last].At.To(stop.At) < sameStop {
		stops[last].Name = cmp.Or(stops[last].Name, stop.Name)
	} else if t.reaches(stop.At) {
		stops = append(stops, stop)
	}
	return stops
}

// listed returns the stops that a route names: its platforms or its halts, whichever are more.
func (s *survey) listed(t *Town, route element) []Stop {
	var platforms, halts []Stop
	for _, m := range route.members {
		if i, ok := s.node(m.Ref); m.Type != "node" || !ok {
			continue
		} else if strings.Contains(m.Role, "platform") {
			platforms = s.call(t, platforms, i)
		} else {
			halts = s.call(t, halts, i)
		}
	}
	if len(halts) > len(platforms) {
		return halts
	}
	return platforms
}

// passed returns the bus stops beside a route's roads, each once.
func (s *survey) passed(t *Town, route element, posts tree) (stops []Stop) {
	for _, path := range s.course(route) {
		for i, next := range path[1:] {
			from, to := s.points[path[i]], s.points[next]
			for along, length := 0.0, from.To(to); along < length; along += kerbside / 2.0 {
				post, found := posts.within(from.toward(to, along/length), kerbside)
				if found && !slices.ContainsFunc(stops, func(stop Stop) bool { return stop.At.To(s.points[post]) < sameStop }) {
					stops = s.call(t, stops, int(post))
				}
			}
		}
	}
	return stops
}

// course returns a route's roads, each turned to lead from the last to the next.
func (s *survey) course(route element) (paths [][]int32) {
	for _, m := range route.members {
		if m.Type == "way" && !strings.Contains(m.Role, "platform") {
			paths = append(paths, s.paths(s.way(m.Ref))...)
		}
	}
	ends := func(path []int32) (Point, Point) { return s.points[path[0]], s.points[path[len(path)-1]] }
	for i, path := range paths {
		first, last := ends(path)
		backward := false
		if i > 0 {
			_, before := ends(paths[i-1])
			backward = last.To(before) < first.To(before)
		} else if len(paths) > 1 {
			a, b := ends(paths[1])
			backward = min(first.To(a), first.To(b)) < min(last.To(a), last.To(b))
		}
		if backward {
			slices.Reverse(path)
		}
	}
	return paths
}
