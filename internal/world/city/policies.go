package city

import (
	"cmp"
	"fmt"
	"math/cmplx"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/internal/lib/suggest"
	"github.com/throng/throng/internal/world/city/town"
	"github.com/throng/throng/internal/world/city/transit"
	"github.com/throng/throng/sim"
)

// roadArguments close or open a road. A car that meets a closure goes round or, if it cannot, its riders walk on.
type roadArguments struct {
	Road string `study:"required"` // a name, a ref or a way's id
	// CarsOnly leaves it open to those on foot and bicycles.
	CarsOnly bool
}

// tollArguments put a toll on a road. Drivers can go round it.
type tollArguments struct {
	Road  string  `study:"required"`         // a name, a ref or a way's id
	Price float64 `study:"required" min:"0"` // for its whole length, one way; 0 ends the toll
}

// lineArguments stop a line of public transport.
type lineArguments struct {
	Line string `study:"required"` // its name
}

// newLineArguments add a bus line, which runs both ways.
type newLineArguments struct {
	Line  string        `study:"required"` // its name
	Stops []string      `study:"required"` // places, streets or points, in order
	Every time.Duration // the headway; the default is 15m
}

// categoryArguments close or open places. Nobody sets off for a closed one, to work or to visit.
// Under a model, those whose plans a closure touches think again.
type categoryArguments struct {
	Category []string `study:"required"` // one or several categories of place, such as food
}

func (c *city) offerPolicies(env *sim.Env) {
	for _, closing := range []bool{true, false} {
		verb := either(closing, "close", "open")
		sim.Decree(env, verb+"_road", func(args roadArguments) (decree, error) { return c.prepareClosure(args, closing) })
		sim.Decree(env, verb+"_places", func(args categoryArguments) (decree, error) { return c.prepareLockdown(args, closing) })
	}
	sim.Decree(env, "toll", c.prepareToll)
	sim.Decree(env, "charge_area", c.prepareAreaCharge)
	lines := c.fleet.Lines()
	sim.Decree(env, "add_line", func(args newLineArguments) (decree, error) {
		lines = append(lines, transit.Line{Mode: transit.Bus, Name: args.Line})
		return c.prepareLine(args)
	})
	sim.Decree(env, "remove_line", func(args lineArguments) (decree, error) {
		line, err := findLine(args.Line, lines)
		return func(s *sim.Step) error {
			c.fleet.Suspend(line)
			kind := line.Mode.Vehicle() + " line "
			standing := strings.ToUpper(kind[:1]) + kind[1:] + sim.Line(line.Name, 30) + " is not running."
			c.notices.post(s, notice{about: kind + line.Name, standing: standing, onTheWay: true})
			return nil
		}, sim.Blame("line", err)
	})
}

func (c *city) prepareClosure(args roadArguments, closing bool) (decree, error) {
	ways, err := c.town.FindWays(args.Road)
	if err != nil {
		return nil, sim.Blame("road", err)
	}
	name := c.roadName(args.Road, ways[0])
	return func(s *sim.Step) error {
		st := &c.streets
		for m := range town.Modes {
			for _, way := range ways {
				if m == town.Car || !args.CarsOnly {
					st.shut[m][way], st.stale[m] = closing, true
				}
			}
		}
		n := notice{about: fmt.Sprint("road ", ways), onTheWay: true}
		switch toCars, toOthers := st.shut[town.Car][ways[0]], st.shut[town.Foot][ways[0]]; {
		case toCars:
			n.standing = "Closed" + either(toOthers, "", " to cars") + ": " + name + "."
		case toOthers:
			n.standing = "Closed to those on foot or bicycles: " + name + "."
		default:
			n.news = "Open again: " + name + "."
		}
		c.notices.post(s, n)
		return nil
	}, nil
}

// findRoad returns a road's ways, and the cars' edges along them.
func (c *city) findRoad(name string) (ways, edges []int32, err error) {
	if ways, err = c.town.FindWays(name); err != nil {
		return nil, nil, sim.Blame("road", err)
	}
	for i, e := range c.town.Streets[town.Car].Edges {
		if slices.Contains(ways, e.Way) {
			edges = append(edges, int32(i))
		}
	}
	if len(edges) == 0 {
		return nil, nil, sim.BadSetting("road", "no car drives on %s; name a road that they use", name)
	}
	return ways, edges, nil
}

// prepareToll spreads the price over the road.
func (c *city) prepareToll(args tollArguments) (decree, error) {
	ways, tolled, err := c.findRoad(args.Road)
	if err != nil {
		return nil, err
	}
	edges := c.town.Streets[town.Car].Edges
	metres := lengthOneWay(&c.town.Streets[town.Car], tolled)
	name := c.roadName(args.Road, ways[0])
	n := notice{about: fmt.Sprint("toll ", ways), news: "There is no longer a toll on " + name + "."}
	if args.Price > 0 {
		n.news, n.standing = "", fmt.Sprintf("There is a toll on %s: %s for its whole length, each way.", name, amount(args.Price))
	}
	return func(s *sim.Step) error {
		c.notices.post(s, n)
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

// lengthOneWay is how far it is along a road, whether it is one-way, two-way or has two carriageways:
// the length of its edges that run with its main axis, or against it if that is more.
func lengthOneWay(net *town.Network, edges []int32) float64 {
	heading := func(i int32) complex128 {
		from, to := net.Nodes[net.Edges[i].From], net.Nodes[net.Edges[i].To]
		return complex(float64(to.X-from.X), float64(to.Y-from.Y))
	}
	var squares complex128 // in which opposite headings agree
	for _, i := range edges {
		squares += heading(i) * heading(i)
	}
	var with, against float64
	axis := cmplx.Rect(1, cmplx.Phase(squares)/2+0.01) // askew, so that no edge is square to it
	for _, i := range edges {
		*either(real(heading(i)*cmplx.Conj(axis)) > 0, &with, &against) += float64(net.Edges[i].Metres)
	}
	return max(with, against)
}

func (c *city) prepareLine(args newLineArguments) (decree, error) {
	line := town.Line{Name: args.Line}
	for i, stop := range args.Stops {
		points, err := c.find(stop)
		if err != nil {
			return nil, sim.Blame(fmt.Sprint("stops.", i), err)
		}
		line.Stops = append(line.Stops, town.Stop{Name: stop, At: points[len(points)/2]})
	}
	args.Every = cmp.Or(args.Every, 15*time.Minute)
	if !slices.ContainsFunc(line.Stops, func(s town.Stop) bool { return s.At != line.Stops[0].At }) || args.Every < time.Minute {
		return nil, sim.BadSetting("", "a line needs two different stops or more, and runs every 1m at most")
	}
	first, last := line.Stops[0], line.Stops[len(line.Stops)-1]
	n := notice{about: "bus line " + args.Line, onTheWay: true, standing: fmt.Sprintf("A new bus line, %s, runs every %s between %s and %s.",
		sim.Line(args.Line, 30), minuteWords(args.Every.Seconds()), c.spotName(first.Name, first.At), c.spotName(last.Name, last.At))}
	return func(s *sim.Step) error {
		c.fleet.Add(line, args.Every)
		c.notices.post(s, n)
		return nil
	}, nil
}

// closedWords name the categories that can be closed, at the start of a sentence.
var closedWords = [town.Categories]string{
	town.Work: "Offices and factories", town.School: "Schools", town.Shop: "Shops", town.Food: "Cafés, bars and restaurants",
	town.Leisure: "Parks, gyms and cinemas", town.Culture: "Libraries, museums and places of worship", town.Health: "Clinics and pharmacies",
	town.Service: "Banks, post offices and the like",
}

// prepareLockdown closes places to workers and visitors alike. Those inside stay until they meant to leave.
func (c *city) prepareLockdown(args categoryArguments, closing bool) (decree, error) {
	if len(args.Category) == 0 {
		return nil, sim.BadSetting("category", "name at least one, such as food")
	}
	var categories []int
	for _, name := range args.Category {
		i, err := suggest.Index("category", name, town.CategoryNames[town.Work:town.Shelter])
		if err != nil {
			return nil, sim.Blame("category", err)
		}
		categories = append(categories, i+int(town.Work))
	}
	return func(s *sim.Step) error {
		for _, category := range categories {
			if closing && !c.closed[category] {
				c.tellOfClosure(s, town.Category(category))
			}
			c.closed[category] = closing
			n := notice{about: closedWords[category], news: closedWords[category] + either(closing, " have been closed.", " are open again.")}
			n.standing = either(closing, closedWords[category]+" are closed.", "")
			c.notices.post(s, n)
		}
		return nil
	}, nil
}
