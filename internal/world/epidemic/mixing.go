package epidemic

import (
	"cmp"
	"slices"
	"time"

	"github.com/throng/throng/sim"
)

// The values of mixing. The last two are also settings of infections.
const inCity, onNetwork, fully = "city", "network", "full"

// The other settings that do not come from a city.
const fromOutside, atHome = "outside", "home"

const usualR0, usualCityTransmission = 2.5, 0.06

// A mixer says whom the infectious meet.
type mixer interface {
	// rate is how many times an hour an agent would infect whoever it met.
	rate(sim.Agent) float64
	// meet gives whom it meets at such a moment, and where; or Nobody, which may also stand for someone who cannot be infected.
	meet(s *sim.Step, a sim.Agent, now time.Duration, r *sim.Rand) (other sim.Agent, setting string)
}

func (w *World) chooseMixing(env *sim.Env) error {
	tied := env.Network.Parts > 0 && env.Network.Size > 0
	switch {
	case w.Mixing == inCity && w.city == nil:
		return sim.BadSetting("mixing", "the study has no city; add city: {} under worlds, or set mixing to network or full")
	case w.Mixing == onNetwork && !tied:
		return sim.BadSetting("mixing", "the study has no ties; add a network, or set mixing to full")
	case w.Mixing != "":
	case w.city != nil:
		w.Mixing = inCity
	case tied:
		w.Mixing = onNetwork
	default:
		w.Mixing = fully
	}
	return nil
}

func (w *World) newMixer(env *sim.Env) (mixer, error) {
	r0, perHour := *cmp.Or(w.R0, new(usualR0)), usualCityTransmission
	switch {
	case w.Transmission != nil:
		perHour = *w.Transmission
	case w.Mixing == inCity && w.R0 != nil:
		return nil, sim.BadSetting("r0", "in a city it follows from how residents live; "+
			"give transmission instead, such as %g, and read the metric %s.reproduction", perHour, env.World)
	case w.Mixing == fully:
		perHour = r0 / w.Infectious.Hours()
	case w.Mixing == onNetwork:
		// A tie passes the disease on with the chance rate/(rate + 1/period).
		onward := w.ties.onward()
		if r0 >= 0.99*onward {
			return nil, sim.BadSetting("r0", "%g is out of reach, as a case on this network has %.3g others to infect; "+
				"lower r0, add ties, or give transmission instead", r0, onward)
		}
		perHour = r0 / (onward - r0) / w.Infectious.Hours()
	}
	if w.Mixing == inCity {
		return &cityMixing{w: w, perHour: perHour, step: -1}, nil
	}
	return &randomMixing{w, perHour, env.Draws("closed")}, nil
}

// randomMixing is mixing on a network, or among everyone.
type randomMixing struct {
	w        *World
	perHour  float64 // on a network, along each tie
	closures sim.Draws
}

func (p *randomMixing) rate(a sim.Agent) float64 {
	if p.w.Mixing == onNetwork {
		return p.perHour * float64(len(p.w.ties.of(a)))
	}
	return p.perHour * float64(min(1, len(p.w.people)-1))
}

func (p *randomMixing) meet(_ *sim.Step, a sim.Agent, _ time.Duration, r *sim.Rand) (other sim.Agent, setting string) {
	w := p.w
	if tied := w.ties.of(a); w.Mixing == onNetwork {
		other = tied[r.IntN(len(tied))]
	} else if other = sim.Agent(r.IntN(len(w.people) - 1)); other >= a {
		other++
	}
	if pair := p.closures.For(min(a, other), uint32(max(a, other))); w.stages[other] != susceptible || pair.Float64() < w.Closed {
		return sim.Nobody, ""
	}
	if !w.people[a].home() && !w.people[other].home() {
		return other, w.Mixing
	}
	if r.Float64() < w.AtHome {
		return other, atHome
	}
	return sim.Nobody, ""
}

// ties are a network's, without their direction.
type ties struct {
	starts []int // by agent, and one more
	others []sim.Agent
}

func newTies(network sim.Network, agents int) ties {
	pairs, starts := make([]sim.Agent, 0, 2*network.Size), make([]int, agents+1)
	for part := range network.Ties {
		for _, tie := range part {
			pairs = append(pairs, tie[0], tie[1])
			starts[tie[0]+1]++
			starts[tie[1]+1]++
		}
	}
	for a := range agents {
		starts[a+1] += starts[a]
	}
	unsorted, ends := make([]sim.Agent, len(pairs)), slices.Clone(starts)
	for i, a := range pairs {
		unsorted[ends[a]] = pairs[i^1]
		ends[a]++
	}
	// Ties hold both ways, so handing each agent in turn to its others leaves every list in order.
	sorted := pairs
	copy(ends, starts)
	for a := range agents {
		for _, other := range unsorted[starts[a]:starts[a+1]] {
			sorted[ends[other]] = sim.Agent(a)
			ends[other]++
		}
	}
	t := ties{make([]int, agents+1), sorted[:0]}
	for a := range agents {
		t.others = append(t.others, slices.Compact(sorted[starts[a]:starts[a+1]])...)
		t.starts[a+1] = len(t.others)
	}
	return t
}

// of lists an agent's ties in order.
func (t ties) of(a sim.Agent) []sim.Agent { return t.others[t.starts[a]:t.starts[a+1]] }

// onward is the mean number of other ties that the agent at the end of a tie has.
func (t ties) onward() float64 {
	pairs := 0
	for a := range len(t.starts) - 1 {
		degree := len(t.of(sim.Agent(a)))
		pairs += degree * (degree - 1)
	}
	return float64(pairs) / float64(max(1, len(t.others)))
}
