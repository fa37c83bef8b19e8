package opinion

import (
	"math"

	"github.com/throng/throng/sim"
)

// Vet implements [sim.Vetter]. A higher activation has more influencers speak, whose audiences must fit.
// Once the run is under way no more room can be had, so audiences are found for fewer steps at a time.
func (w *World) Vet(next sim.World) error {
	if w.stances != nil {
		return nil
	}
	before := w.memory()
	w.highest = max(w.highest, next.(*World).Activation)
	return sim.Blame("activation", w.env.Reserve(w.memory()-before, nil))
}

func (w *World) reserve() error {
	events := 25*float64(w.society.People.Len()) + 110*w.Activation*w.heard()*float64(w.env.Clock.Steps)
	return w.env.Reserve(w.memory(), map[sim.Level]int64{sim.RecordEvents: int64(min(events, 1e18))})
}

// shareThatFits is that of the influencers whose audiences there is room for.
func (w *World) shareThatFits() float64 {
	const anywhere = 1 << 26 // listeners, whom any machine has room for
	return max(forecastShare(w.highest, w.env.Clock.Steps), anywhere/w.heard())
}

// heard is about how many ties join an influencer to a listener, if degrees are as unequal as preferential attachment makes them.
func (w *World) heard() float64 {
	return float64(w.society.Network.Size) * min(1.32*math.Sqrt(w.Influencers), 0.7)
}

// memory is the bytes of a run that has the highest activation throughout.
func (w *World) memory() int64 {
	people, steps := w.society.People, w.env.Clock.Steps
	agents, influencers, meetings := float64(people.Len()), float64(w.influencers()), w.highest*w.heard()
	swept := func(agentsPerTie int) float64 {
		return 12 * float64(min(w.society.Network.Size, int64(partitionsFor(people.Len(), agentsPerTie))*tiesPerPartition))
	}
	audiences := 4*forecastShare(w.highest, steps)*(w.heard()+influencers) + influencers/4
	// The speakers' ids, while the audiences are found, take as much as the stances do afterwards.
	ranking, running := agents+swept(whenRanking), audiences+agents/4+max(swept(whenFilling), 12*min(meetings, meetingsAtOnce))
	memory := agents/4 + influencers/4 + max(ranking, running) + 100*float64(people.Profiles())
	if w.env.Detailed() {
		memory += 50*agents + 400*meetings
	}
	return int64(memory)
}
