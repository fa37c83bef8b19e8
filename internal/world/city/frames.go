package city

import (
	"encoding/json"
	"math"

	"github.com/throng/throng/internal/world/city/town"
	"github.com/throng/throng/sim"
)

// Frames are what a map of the run is drawn from. Their texts are JSON lists of
// rows of whole numbers, with lengths in metres east and north.
type frames struct {
	towns sim.Table[townRow]
	steps sim.Table[frameRow]
}

// A townRow is the town's streets, for the map.
type townRow struct {
	Streets string // x1, y1, x2, y2, and 0 for a path, 1 for a street or 2 for a main road
}

// A frameRow is where the first thousand residents are as a step ends, and which roads are slow, for the map.
type frameRow struct {
	Residents string // x, y, state, and then each need in hundredths
	Jams      string // x1, y1, x2, y2, and the time that it takes in hundredths of the usual; 0 if it is closed
}

// A frame has the first residents, and the first slow stretches.
const mostFramed, mostJams = 1000, 2000

// A resident's state is its mode up to shared, with a lift as a car, or else one of these.
const (
	sleeping = int(shared) + 1 + iota
	indoors
	onDuty
	outAndAbout
	sheltered
	gathered
	onTram // and the modes after it
)

func newFrames(env *sim.Env) frames {
	return frames{sim.NewDetail[townRow](env, "towns", sim.RecordAll), sim.NewDetail[frameRow](env, "frames", sim.RecordAll)}
}

func (c *city) recordFrame(s *sim.Step, now float64) {
	f := &c.measures.frames
	if !f.steps.Stored() {
		return
	}
	if s.Index == 0 {
		f.towns.Add(s, townRow{c.outline()})
	}
	residents := make([][]int, min(len(c.residents), mostFramed))
	for i := range residents {
		at := c.whereabouts(sim.Agent(i), now)
		residents[i] = []int{int(at.X), int(at.Y), c.stateOf(sim.Agent(i), now)}
		for _, level := range c.residents[i].levels {
			residents[i] = append(residents[i], int(100*level))
		}
	}
	f.steps.Add(s, frameRow{encode(residents), encode(c.jams())})
}

func encode(rows [][]int) string {
	text, _ := json.Marshal(append([][]int{}, rows...)) // numbers
	return string(text)
}

func stretch(net *town.Network, e town.Edge, value int) []int {
	from, to := net.Nodes[e.From], net.Nodes[e.To]
	return []int{int(from.X), int(from.Y), int(to.X), int(to.Y), value}
}

// outlineOf lists each stretch of street once.
func outlineOf(t *town.Town) string {
	const mainRoad = 11 // metres a second
	var streets [][]int
	drawn := map[[2]town.Point]bool{}
	for _, m := range []town.Mode{town.Car, town.Foot} {
		net := &t.Streets[m]
		for _, e := range net.Edges {
			from, to, class := net.Nodes[e.From], net.Nodes[e.To], 0
			if m == town.Car {
				class = either(e.Speed > mainRoad, 2, 1)
			}
			if !drawn[[2]town.Point{from, to}] {
				drawn[[2]town.Point{from, to}], drawn[[2]town.Point{to, from}], streets = true, true, append(streets, stretch(net, e, class))
			}
		}
	}
	return encode(streets)
}

// jams are the roads as drivers last knew them, less what the weather does to all.
func (c *city) jams() (jams [][]int) {
	const slow, noticed = 1.25, 5 // times the usual, and seconds over it
	net := &c.town.Streets[town.Car]
	for i, seconds := range c.streets.seconds {
		usual := float64(net.Edges[i].Seconds()) / roadSpeeds[c.streets.weather]
		switch seconds := float64(seconds); {
		case len(jams) == mostJams:
		case c.streets.closed(town.Car, net, &net.Edges[i]):
			jams = append(jams, stretch(net, net.Edges[i], 0))
		case seconds > slow*usual && seconds > usual+noticed && !math.IsInf(seconds, 1):
			jams = append(jams, stretch(net, net.Edges[i], int(100*seconds/usual)))
		}
	}
	return jams
}

// whereabouts takes a traveller to keep an even pace along its path, or straight if it has none.
func (c *city) whereabouts(a sim.Agent, t float64) town.Point {
	res := &c.residents[a]
	j := res.journey
	if j == nil {
		return c.pointOf(res.at)
	}
	part := min(max(t-j.depart, 0)/(j.expected-j.depart), 1)
	net := &c.town.Streets[streetsOf(j.mode)]
	left := part * c.streets.length(streetsOf(j.mode), j.path)
	for _, i := range j.path {
		e := net.Edges[i]
		if left -= float64(e.Metres); left < 0 {
			return between(net.Nodes[e.To], net.Nodes[e.From], -left/float64(e.Metres))
		}
	}
	return between(c.pointOf(res.at), c.pointOf(j.entry.where), part)
}

func between(from, to town.Point, part float64) town.Point {
	return town.Point{X: from.X + float32(part)*(to.X-from.X), Y: from.Y + float32(part)*(to.Y-from.Y)}
}

func (c *city) stateOf(a sim.Agent, t float64) int {
	switch res := &c.residents[a]; {
	case res.journey != nil && res.journey.mode >= tram:
		return onTram + int(res.journey.mode-tram)
	case res.journey != nil:
		return int(either(res.journey.mode == lift, car, res.journey.mode))
	case res.doing.do == shelter:
		return sheltered
	case res.doing.do == gather:
		return gathered
	case c.asleep(a, t):
		return sleeping
	case c.atHome(a):
		return indoors
	case res.doing.do == work || res.doing.do == school:
		return onDuty
	}
	return outAndAbout
}
