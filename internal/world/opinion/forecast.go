package opinion

import (
	"math"
	"sort"
	"strconv"

	"github.com/throng/throng/sim"
)

// ranksPerDraw is how many influencers one family of draws covers.
const ranksPerDraw = 1 << 16

func drawsFor(influencers int) int { return (influencers + ranksPerDraw - 1) / ranksPerDraw }

// drawSpeakers returns, in order, the ranks of those who speak in a step, among one range of ranks.
func drawSpeakers(s *sim.Step, draw, influencers int, activation float64) []sim.Agent {
	first := draw * ranksPerDraw
	ranks := s.Draws("speakers "+strconv.Itoa(draw)).Sample(min(ranksPerDraw, influencers-first), activation, nil)
	for i := range ranks {
		ranks[i] += sim.Agent(first)
	}
	return ranks
}

// A forecast is the influencers who may speak in the coming steps. Draws are keyed by step, so they
// can be made early, and whoever is drawn at one activation is also drawn at any higher one.
type forecast struct {
	ranks      set
	activation float64   // the highest that it holds for
	until      int       // the first step that it does not cover
	key        sim.Draws // tells whether the run has since been given fresh draws, as a placebo is
}

// forecastShare is the share of influencers that a forecast is expected to have. Where nearly
// all will speak it has them all, since finding the few others would take long.
func forecastShare(activation float64, steps int) float64 {
	if share := 1 - math.Pow(1-activation, float64(steps)); share < 0.9 {
		return share
	}
	return 1
}

// newForecast covers as many steps as it can with at most a share of the influencers, and at least one.
func newForecast(s *sim.Step, influencers int, activation, share float64) forecast {
	steps := 1 + sort.Search(s.Clock.Steps-s.Index-1, func(i int) bool { return forecastShare(activation, i+2) > share })
	f := forecast{newSet(influencers), activation, s.Index + steps, forecastKey(s)}
	if forecastShare(activation, steps) == 1 {
		for i := range f.ranks {
			f.ranks[i].members = math.MaxUint32
		}
		f.activation = 1
	} else {
		s.Tasks(drawsFor(influencers), func(draw int) {
			for later := *s; later.Index < f.until; later.Index++ {
				for _, rank := range drawSpeakers(&later, draw, influencers, activation) {
					f.ranks[rank/perWord].members |= 1 << (rank % perWord)
				}
			}
		})
	}
	f.ranks.number()
	return f
}

func forecastKey(s *sim.Step) sim.Draws {
	first := *s
	first.Index = 0
	return first.Draws("speakers")
}

// holds reports whether the forecast has everyone who speaks in a step.
func (f *forecast) holds(s *sim.Step, activation float64) bool {
	return f.activation == 1 || activation <= f.activation && s.Index < f.until && forecastKey(s) == f.key
}
