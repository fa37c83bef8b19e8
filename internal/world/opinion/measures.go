package opinion

import (
	"fmt"
	"math"
	"slices"

	"github.com/throng/throng/sim"
)

type measures struct {
	census    census
	undrained uint64 // meetings that are in the buffers' rates
	// Over the run.
	totals                 [outcomes]uint64
	persuasion, resistance [][2]float64 // by profile: hits, and meetings in which the two differed
	changes                []rate       // by listener, if there are weights: changes among all meetings

	missed    int           // meetings without an answer
	unseen    [3][3]float64 // the changes between stances that those are estimated to hold
	absences  sim.Absences
	reweighed map[sim.Agent]float64 // by those, as of the last round

	start       sim.Table[stanceRow]
	rounds      sim.Table[roundRow]
	transitions sim.Table[transitionRow]
	profileSums sim.Table[sim.ProfileSum]
}

// A stanceRow is an agent's stance and role before the first round.
type stanceRow struct {
	Agent      sim.Agent
	Stance     string
	Influencer bool
}

// A roundRow sums up one round.
type roundRow struct {
	Speakers, Interactions int
	Digest                 string // of who heard whom and how it went, for the run's hash
}

// A transitionRow counts a round's meetings that went the same way.
type transitionRow struct {
	Held   string // the listener's stance before
	Heard  string // the speaker's
	Stance string // the listener's after
	Count  uint64
}

func newMeasures(env *sim.Env, statement string) measures {
	share := func(name, label, about string) sim.Metric {
		return sim.Metric{Name: name, Label: label, Unit: sim.Share, About: about, Range: sim.Between(0, 1), Kind: listenName}
	}
	count := func(name, label, about string) sim.Metric {
		return sim.Metric{Name: name, Label: label, About: about, Range: sim.AtLeast(0), Kind: listenName}
	}
	hold := [...]string{"disagree", "are neutral", "agree"}
	for i, stance := range slices.Backward(allStances[:]) {
		env.Metrics(share(stance.String(), "the share who "+hold[i], fmt.Sprintf("share of everyone who %s “%s”", heardWords[i], statement)))
	}
	for i, stance := range slices.Backward(allStances[:]) {
		env.Metrics(share("listeners."+stance.String(), "the share of listeners who "+hold[i],
			fmt.Sprintf("share of those who are not influencers who %s it", heardWords[i])))
	}
	env.Metrics(
		count("interactions", "the number of interactions", "number of times so far that a listener has heard a speaker"),
		share("change_rate", "the share of interactions that change a stance", "share of those interactions in which the listener's stance changed"))
	eachOutcome(func(_ int, held, heard, after sim.Stance) {
		if change := fmt.Sprintf("from %s to %s", held, after); heard == held && after != held {
			env.Metrics(count(transition(held, after), "the number of changes "+change, "number of changes so far "+change))
		}
	})
	const differing = "share of the interactions so far between people who differed, in which the listener "
	persuasion := share("persuasion", "the rate of persuasion", differing+"moved toward the speaker; groups are of speakers")
	resistance := share("resistance", "the rate of resistance", differing+"kept its stance; groups are of listeners")
	persuasion.Profiled, resistance.Profiled = true, true
	env.Metrics(persuasion, resistance)
	return measures{
		persuasion:  make([][2]float64, env.People.Profiles()),
		resistance:  make([][2]float64, env.People.Profiles()),
		start:       sim.NewDetail[stanceRow](env, "stances", sim.RecordEvents),
		rounds:      sim.NewTable[roundRow](env, "rounds", sim.RecordMetrics),
		transitions: sim.NewTable[transitionRow](env, "transitions", sim.RecordMetrics),
		profileSums: env.ProfileSums(),
	}
}

// publish gives formulas and outcomes each agent's stance. One who is absent for want of an answer has left its weight to others.
func (w *World) publish(env *sim.Env) {
	for _, stance := range allStances {
		holds := func(a sim.Agent) (float64, float64) {
			weight, changed := w.measures.reweighed[a]
			if !changed {
				weight = env.Weight(a)
			}
			return sim.Truth(w.stances.get(a) == stance), weight
		}
		env.PerAgent(stance.String(), holds)
		env.PerAgent("listeners."+stance.String(), func(a sim.Agent) (float64, float64) {
			value, weight := holds(a)
			return value, weight * sim.Truth(!w.roles.has(a))
		})
	}
}

func transition(from, to sim.Stance) string { return from.String() + "_to_" + to.String() }

func (w *World) recordStart(s *sim.Step) {
	for a := sim.Agent(0); w.measures.start.Stored() && int(a) < w.society.People.Len(); a++ {
		w.measures.start.Add(s, stanceRow{a, w.stances.get(a).String(), w.roles.has(a)})
	}
}

// closeRound moves the buffers' counts to the run's, and records them.
func (m *measures) closeRound(s *sim.Step, buffers []*buffer) {
	var counts [outcomes]uint64
	var digest, all uint64
	speakers := 0
	for _, d := range buffers {
		for outcome, count := range d.outcomes {
			counts[outcome], all = counts[outcome]+count, all+count
		}
		digest, speakers = digest+d.digest, speakers+d.speakers
		d.digest, d.speakers, d.outcomes = 0, 0, [outcomes]uint64{}
	}
	m.undrained += all
	m.rounds.Add(s, roundRow{speakers, int(all), fmt.Sprintf("%016x", digest)})
	eachOutcome(func(outcome int, held, heard, after sim.Stance) {
		if count := counts[outcome]; count > 0 {
			m.totals[outcome] += count
			m.census.move(false, held, after, float64(count))
			m.transitions.Add(s, transitionRow{held.String(), heard.String(), after.String(), count})
		}
	})
}

func (w *World) measure(s *sim.Step) {
	m := &w.measures
	if m.closeRound(s, w.buffers.all); w.weighted() {
		m.census = w.takeCensus(s) // since the buffers count every listener as one
	}
	m.reweighed = m.absences.Weights(s.Weight)
	put := func(name string, value float64) { s.Measure(s.World+"."+name, value) }
	var moves [3][3]float64
	eachOutcome(func(outcome int, held, _, after sim.Stance) { moves[held+1][after+1] += float64(m.totals[outcome]) })
	var all, changed float64
	for i, held := range allStances {
		put(held.String(), w.share(s, held, true))
		put("listeners."+held.String(), w.share(s, held, false))
		for j, after := range allStances {
			if all += moves[i][j]; i != j {
				changed += moves[i][j]
				put(transition(held, after), moves[i][j]+m.unseen[i][j])
			}
		}
	}
	if put("interactions", all+float64(m.missed)); m.changes != nil {
		all, changed = 0, 0
		for a, r := range m.changes {
			weight := w.society.People.Weight(sim.Agent(a))
			all, changed = all+weight*float64(uint32(r)), changed+weight*float64(r>>32)
		}
	}
	put("change_rate", changed/all)
	w.measureRates(s)
}

// share is that of the people who hold a stance.
func (w *World) share(s *sim.Step, stance sim.Stance, withInfluencers bool) float64 {
	holders, all := w.measures.census.weights(stance, withInfluencers)
	return min(max(w.measures.absences.Mean(s, holders, all, func(a sim.Agent) float64 {
		switch {
		case !withInfluencers && w.roles.has(a):
			return math.NaN()
		case w.stances.get(a) == stance:
			return 1
		}
		return 0
	}), 0), 1)
}

// watch notes the listeners whose answers are missing.
func (w *World) watch(_ *sim.Step, form sim.Form, batch []sim.Response) {
	if form.Purpose() != w.purpose {
		return
	}
	w.measures.absences.Add(w.purpose, batch, func(a sim.Agent) int { return int(w.stances.get(a)) })
	for _, r := range batch {
		if !r.Answered {
			w.measures.missed++
		}
	}
}

// countChanges does what the buffers leave out for speed. Cores may call it at once, since
// they have different listeners, and only a model's answers, which come in turn, have weights.
func (m *measures) countChanges(s *sim.Step, answered []sim.Decision[view, answer]) {
	for i := range answered {
		d, counted := &answered[i], rate(1)
		if after := sim.Stance(d.Answer.Stance); after != d.View.Held {
			if counted += 1 << 32; d.Call != 0 {
				m.unseen[d.View.Held+1][after+1] += s.AnswerWeight(d.Agent, d.Call) - 1
			}
		}
		if m.changes != nil {
			m.changes[d.Agent] += counted
		}
	}
}

// measureRates goes by profile only when it must, since draining takes the buffers'
// rates out of their cores' caches: for weights, at the end, or before one can overflow.
func (w *World) measureRates(s *sim.Step) {
	m := &w.measures
	if !w.weighted() && s.Index < s.Clock.Steps-1 && m.undrained+uint64(w.society.Network.Size) <= math.MaxUint32 {
		s.Measure(s.World+".persuasion", m.overall(&persuading))
		s.Measure(s.World+".resistance", m.overall(&resisting))
		return
	}
	for _, d := range w.buffers.all {
		drain(d.persuasion, m.persuasion)
		drain(d.resistance, m.resistance)
	}
	m.undrained = 0
	w.measureRate(s, s.World+".persuasion", m.persuasion)
	w.measureRate(s, s.World+".resistance", m.resistance)
}

func (m *measures) overall(rates *[outcomes]rate) float64 {
	var hits, differed uint64
	for outcome, r := range rates {
		hits, differed = hits+m.totals[outcome]*uint64(r>>32), differed+m.totals[outcome]*uint64(uint32(r))
	}
	return float64(hits) / float64(differed)
}

func drain(rates []rate, into [][2]float64) {
	for profile, r := range rates {
		into[profile][0] += float64(uint32(r >> 32))
		into[profile][1] += float64(uint32(r))
	}
	clear(rates)
}

// measureRate records a rate over all profiles and, at the last step, each profile's part of it.
func (w *World) measureRate(s *sim.Step, name string, rates [][2]float64) {
	people, weighted := w.society.People, w.weighted()
	var hits, differed float64
	for profile, counts := range rates {
		weight := 1.0
		if weighted && profile < people.Len() { // if there are weights, agent i has profile i
			weight = people.Weight(sim.Agent(profile))
		}
		part := sim.ProfileSum{Name: name, Profile: profile, Sum: weight * counts[0], Count: weight * counts[1]}
		hits, differed = hits+part.Sum, differed+part.Count
		if part.Count > 0 && s.Index == s.Clock.Steps-1 {
			w.measures.profileSums.Add(s, part)
		}
	}
	s.Measure(name, hits/differed)
}
