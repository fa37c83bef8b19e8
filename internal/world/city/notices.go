package city

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/throng/throng/internal/world/city/town"
	"github.com/throng/throng/sim"
)

// notices are what everyone in town knows of prices, charges, closures and lines. A change is
// news at each resident's next decision. What holds from the first step is not.
type notices struct {
	all    []notice // the oldest first
	posted int32
	told   []int32 // by resident: how many had been posted when it last decided

	vehicles string // of the town's public transport, as in "bus or train"
	prices   Prices // as last posted
	sharing  bool
}

type notice struct {
	about    string // a later notice about the same replaces it
	standing string // a sentence, or empty if there is nothing to know once the news is out
	news     string // by default the same
	onTheWay bool   // it bears on a departure, and does not show in any bill
	number   int32
}

const (
	mostNotices = 16
	priceNotice = "price of "
)

func (ns *notices) post(s *sim.Step, n notice) {
	i := slices.IndexFunc(ns.all, func(old notice) bool { return old.about == n.about })
	if i < 0 && n.standing == "" || i >= 0 && ns.all[i].standing == n.standing {
		return
	}
	if i < 0 && len(ns.all) == mostNotices {
		if i = slices.IndexFunc(ns.all, func(old notice) bool { return old.standing == "" }); i < 0 {
			i = slices.IndexFunc(ns.all, func(old notice) bool { return !strings.HasPrefix(old.about, priceNotice) })
		}
	}
	if i >= 0 {
		ns.all = slices.Delete(ns.all, i, i+1)
	}
	if s.Index > 0 {
		ns.posted++
		n.number = ns.posted
	}
	n.news = cmp.Or(n.news, n.standing)
	ns.all = append(ns.all, n)
}

// followPrices posts those that have changed.
func (ns *notices) followPrices(s *sim.Step, p Prices, sharing bool) {
	if s.Index > 0 && p == ns.prices && sharing == ns.sharing {
		return
	}
	was := ns.prices
	price := func(what, words, now, before string) {
		ns.post(s, notice{
			about: priceNotice + what, standing: fmt.Sprintf("%s costs %s.", what, fmt.Sprintf(words, now)),
			news: fmt.Sprintf("%s now costs %s, instead of %s.", what, fmt.Sprintf(words, now), before),
		})
	}
	price("The "+ns.vehicles, "%s", amount(p.Fare), amount(was.Fare))
	price("A taxi", "%s a km", amount(p.Taxi)+" plus "+amount(p.TaxiKm), amount(was.Taxi)+" plus "+amount(was.TaxiKm))
	price("Fuel", "%s a km", amount(p.FuelKm), amount(was.FuelKm))
	price("Parking in town", "%s", amount(p.Parking), amount(was.Parking))
	switch ride := "A shared ride"; {
	case sharing && ns.sharing:
		price(ride, "%s a km", amount(p.SharedKm), amount(was.SharedKm))
	case sharing:
		cost := amount(p.SharedKm) + " a km."
		ns.post(s, notice{about: priceNotice + ride, standing: ride + " costs " + cost, news: "You can now book a shared ride, for " + cost})
	default:
		ns.post(s, notice{about: priceNotice + ride, news: "Shared rides no longer run."})
	}
	ns.prices, ns.sharing = p, sharing
}

// forPlan words all that holds, and takes the resident to have been told the news.
// It is safe for concurrent use with different residents, and so is forTrip.
func (ns *notices) forPlan(a sim.Agent) string { return ns.tell(a, true) }

func (ns *notices) forTrip(a sim.Agent) string { return ns.tell(a, false) }

func (ns *notices) tell(a sim.Agent, all bool) string {
	standing, news := make([]string, 0, mostNotices), []string{"News:"}
	for i := range ns.all {
		if n := &ns.all[i]; n.number > ns.told[a] {
			news = append(news, n.news)
		} else if n.standing != "" && (all || n.onTheWay) {
			standing = append(standing, n.standing)
		}
	}
	if ns.told[a] = ns.posted; len(news) == 1 {
		return strings.Join(standing, " ")
	}
	return strings.TrimSpace(strings.Join(standing, " ") + "\n" + strings.Join(news, " "))
}

// amount words money, with cents unless it is whole. A price that would round to nothing keeps its digits.
func amount(money float64) string {
	if money > 0 && money < cent {
		return strconv.FormatFloat(round(money, 1e4), 'f', -1, 64)
	}
	return strings.TrimSuffix(humanize.FormatFloat("#,###.##", money), ".00")
}

func distanceWords(metres float64) string {
	if metres < 950 {
		return fmt.Sprintf("%.0f m", max(math.Round(metres/10), 1)*10)
	}
	return fmt.Sprintf("%g km", round(metres/1000, 10))
}

func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// spotName is a study's name for a location or, for coordinates, that of the nearest place that has one.
func (c *city) spotName(at string, p town.Point) string {
	name, least := "the middle of town", math.Inf(1)
	if hasLetters(at) {
		return sim.Line(at, 60)
	}
	for i := range c.town.Places {
		if place := &c.town.Places[i]; place.Name != "" && place.At.To(p) < least {
			name, least = place.Name, place.At.To(p)
		}
	}
	return sim.Line(name, 60)
}

// roadName is what residents call a road, which a study may give by its id.
func (c *city) roadName(road string, first int32) string {
	if road = strings.TrimSpace(road); hasLetters(strings.TrimPrefix(road, "way/")) {
		return sim.Line(road, 60)
	}
	return sim.Line(cmp.Or(c.town.Ways[first].Name, c.town.Ways[first].Ref, "a side road"), 60)
}
