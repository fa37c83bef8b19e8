package city

import (
	"fmt"
	"math"
	"slices"

	"github.com/throng/throng/internal/world/city/town"
	"github.com/throng/throng/sim"
)

// An Area is what lies within some metres of a place, a street or a point. Without one, it is the whole town.
type Area struct {
	At     string  // a place, a street or a point; by default the whole town
	Radius float64 `min:"0"` // of the area, in metres
}

type area struct {
	centres []town.Point // none for everywhere
	radius  float64
}

func (a area) holds(p town.Point) bool {
	return a.centres == nil || slices.ContainsFunc(a.centres, func(centre town.Point) bool { return centre.To(p) <= a.radius })
}

// meets reports whether either area holds a centre of the other.
func (a area) meets(b area) bool {
	return a.centres == nil || slices.ContainsFunc(a.centres, b.holds) || slices.ContainsFunc(b.centres, a.holds)
}

// find locates a name that must mean one place or street.
func (c *city) find(at string) ([]town.Point, error) {
	points, err := c.town.Locate(at, c.fleet.Stops())
	if err != nil {
		return nil, err
	}
	return points, c.town.Unambiguous(at, points)
}

func (c *city) resolve(given Area) (area, error) {
	if (given.At == "") != (given.Radius == 0) {
		return area{}, sim.BadSetting("", "give both at and a radius in metres, or neither for the whole town")
	} else if given.At == "" {
		return area{}, nil
	}
	centres, err := c.find(given.At)
	return area{centres, given.Radius}, sim.Blame("at", err)
}

// placeAt is the place, other than a home, that is nearest to what a study names.
func (c *city) placeAt(at string) (int32, error) {
	points, err := c.find(at)
	if err != nil {
		return nowhere, err
	}
	place := c.nearest(points[len(points)/2], c.jobs.places, nil)
	if place == nowhere {
		return nowhere, fmt.Errorf("the town has only homes; add %s to a table under places", at)
	}
	return place, nil
}

func (c *city) nearest(to town.Point, places []int32, suits func(town.Point) bool) int32 {
	found, least := nowhere, math.Inf(1)
	for _, place := range places {
		if at := c.town.Places[place].At; at.To(to) < least && (suits == nil || suits(at)) {
			found, least = place, at.To(to)
		}
	}
	return found
}
