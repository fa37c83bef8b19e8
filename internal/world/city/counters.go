package city

import (
	"github.com/throng/throng/internal/world/city/town"
	"github.com/throng/throng/sim"
)

// A Counter counts the traffic on a road, as a roadside survey does.
type Counter struct {
	Name string `study:"name"`
	Road string `study:"required,shorthand"` // a road's name, or the id of one of its stretches on the map
}

type counter struct {
	metric string
	edges  []int32
	metres float64 // along the road, one way
}

func (c *city) startCounters(env *sim.Env) error {
	for _, given := range c.w.Counters {
		_, edges, err := c.findRoad(given.Road)
		if err != nil {
			return sim.Blame("counters."+given.Name, err)
		}
		c.counters = append(c.counters, counter{"count." + given.Name, edges, lengthOneWay(&c.town.Streets[town.Car], edges)})
		env.Metrics(sim.Metric{
			Name: "count." + given.Name, Label: "the traffic count " + given.Name, Unit: "vehicles", Range: sim.AtLeast(0), Kind: "travel",
			About: "cars, taxis and shared rides that have passed a point of the road so far, both ways, as a mean along its length and times represents",
		})
	}
	return nil
}

func (c *city) measureCounts(s *sim.Step) {
	edges, flows := c.town.Streets[town.Car].Edges, c.streets.flows[town.Car]
	for _, k := range c.counters {
		driven := 0.0
		for _, i := range k.edges {
			driven += float64(flows[i]) * float64(edges[i].Metres)
		}
		s.Measure(s.World+"."+k.metric, c.w.Represents*driven/k.metres)
	}
}
