package city

import (
	"fmt"
	"slices"
	"time"

	"github.com/throng/throng/internal/suggest"
	"github.com/throng/throng/internal/world/city/town"
	"github.com/throng/throng/sim"
)

type decree = func(*sim.Step) error

type roadArguments struct {
	Road string `study:"required"` // a name, a ref or a way's id
	// CarsOnly leaves it open to those on foot and bicycles.
	CarsOnly bool
}

type tollArguments struct {
	Road  string  `study:"required"`
	Price float64 `study:"required" min:"0"` // for its whole length
}

type lineArguments struct {
	Line string `study:"required"`
}

type newLineArguments struct {
	Line  string   `study:"required"`
	Stops []string `study:"required"`
	Every time.Duration
}

type categoryArguments struct {
	Category []string `study:"required"`
}

func (c *city) offerPolicies(env *sim.Env) {
	for _, closing := range []bool{true, false} {
		verb := map[bool]string{true: "close", false: "open"}[closing]
		sim.Decree(env, verb+"_road", func(args roadArguments) (decree, error) { return c.prepareClosure(args, closing) })
		sim.Decree(env, verb+"_places", func(args categoryArguments) (decree, error) { return c.prepareLockdown(args, closing) })
	}
	sim.Decree(env, "toll", c.prepareToll)
	lines := c.buses.Lines()
	sim.Decree(env, "add_line", func(args newLineArguments) (decree, error) {
		lines = append(lines, args.Line)
		return c.prepareLine(args)
	})
	sim.Decree(env, "remove_line", func(args lineArguments) (decree, error) {
		_, err := suggest.Index("line", args.Line, lines)
		return func(*sim.Step) error { c.buses.Suspend(args.Line); return nil }, blame("line", err)
	})
}

func (c *city) prepareClosure(args roadArguments, closing bool) (decree, error) {
	ways, err := c.town.FindWays(args.Road)
	return func(*sim.Step) error {
		st := &c.streets
		for m := range town.Modes {
			for _, way := range ways {
				if m == town.Car || !args.CarsOnly {
					st.shut[m][way], st.stale[m] = closing, true
				}
			}
		}
		if st.named = slices.DeleteFunc(st.named, func(name string) bool { return name == args.Road }); closing {
			st.named = append(st.named, args.Road)
		}
		return nil
	}, blame("road", err)
}

// prepareToll spreads the price over the road, which is taken to run both ways.
func (c *city) prepareToll(args tollArguments) (decree, error) {
	ways, err := c.town.FindWays(args.Road)
	if err != nil {
		return nil, blame("road", err)
	}
	edges := c.town.Streets[town.Car].Edges
	var tolled []int32
	for i, e := range edges {
		if slices.Contains(ways, e.Way) {
			tolled = append(tolled, int32(i))
		}
	}
	if len(tolled) == 0 {
		return nil, sim.BadSetting("road", "no car drives on %s; name a road that they use", args.Road)
	}
	metres := c.length(town.Car, tolled) / 2
	return func(*sim.Step) error {
		st := &c.streets
		if st.stale[town.Car] = true; st.tolls == nil {
			st.tolls = make([]float32, len(edges))
		}
		for _, i := range tolled {
			st.tolls[i] = float32(args.Price * float64(edges[i].Metres) / metres)
		}
		return nil
	}, nil
}

func (c *city) prepareLine(args newLineArguments) (decree, error) {
	line := town.Line{Name: args.Line}
	for i, stop := range args.Stops {
		points, err := c.town.Locate(stop)
		if err != nil {
			return nil, blame(fmt.Sprint("stops.", i), err)
		}
		line.Stops = append(line.Stops, town.Stop{Name: stop, At: points[len(points)/2]})
	}
	if args.Every == 0 {
		args.Every = 15 * time.Minute
	}
	if len(line.Stops) < 2 || args.Every < time.Minute {
		return nil, sim.BadSetting("", "a line needs two stops or more, and runs every 1m at most")
	}
	return func(*sim.Step) error { c.buses.Add(line, args.Every); return nil }, nil
}

// prepareLockdown closes places to workers and visitors alike. Those inside stay until they meant to leave.
func (c *city) prepareLockdown(args categoryArguments, closing bool) (decree, error) {
	var categories []int
	for _, name := range args.Category {
		i, err := suggest.Index("category", name, town.CategoryNames[town.Work:town.Shelter])
		if err != nil {
			return nil, blame("category", err)
		}
		categories = append(categories, i+int(town.Work))
	}
	return func(*sim.Step) error {
		for _, category := range categories {
			c.closed[category] = closing
		}
		return nil
	}, nil
}
