package opinion

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"sync"

	"github.com/throng/throng/sim"
)

// outcomes is how many ways a meeting can go: two stances before, and one after.
const outcomes = 27

func outcomeOf(v *view, after sim.Stance) int { return 3*v.pair() + int(after+1) }

// eachOutcome calls f with every outcome's number and stances.
func eachOutcome(f func(outcome int, held, heard, after sim.Stance)) {
	for outcome := range outcomes {
		f(outcome, allStances[outcome/9], allStances[outcome/3%3], allStances[outcome%3])
	}
}

// A rate counts the meetings in which the two differed, and the hits among those.
type rate struct{ hits, differed uint64 }

// What each outcome adds to the speaker's and the listener's rate, and its event's data.
var persuading, resisting, outcomeData = func() (persuading, resisting [outcomes]rate, data [outcomes]string) {
	one := map[bool]uint64{true: 1}
	eachOutcome(func(outcome int, held, heard, after sim.Stance) {
		if held != heard {
			persuading[outcome] = rate{one[cmp.Compare(after, held) == cmp.Compare(heard, held)], 1}
			resisting[outcome] = rate{one[after == held], 1}
		}
		data[outcome] = fmt.Sprintf(`{"held":%q,"heard":%q,"stance":%q}`, held, heard, after)
	})
	return persuading, resisting, data
}()

// A tally counts meetings. Each core has its own, and their sum is the same
// however the meetings were shared out.
type tally struct {
	// Over the round.
	outcomes [outcomes]uint64
	missing  int
	digest   uint64
	// Over the run, by profile.
	persuasion, resistance []rate
}

func (t *tally) add(v *view, after sim.Stance) {
	outcome := outcomeOf(v, after)
	t.outcomes[outcome]++
	high, low := bits.Mul64(uint64(v.listener)<<32|uint64(v.speaker), 0x9e3779b97f4a7c15+2*uint64(outcome))
	t.digest += high ^ low
	speaker, listener := &t.persuasion[v.speakerProfile], &t.resistance[v.listenerProfile]
	speaker.hits, speaker.differed = speaker.hits+persuading[outcome].hits, speaker.differed+persuading[outcome].differed
	listener.hits, listener.differed = listener.hits+resisting[outcome].hits, listener.differed+resisting[outcome].differed
}

type measures struct {
	census   census
	totals   [outcomes]uint64 // over the run
	profiles int

	mu            *sync.Mutex
	tallies, idle []*tally

	start       sim.Table[stanceRow]
	rounds      sim.Table[roundRow]
	transitions sim.Table[transitionRow]
}

type stanceRow struct {
	Agent      sim.Agent
	Stance     string
	Influencer bool
}

type roundRow struct {
	Speakers, Interactions int
	Digest                 string // of who heard whom and how it went, for the run's hash
}

type transitionRow struct {
	Held, Heard, Stance string
	Count               uint64
}

func newMeasures(env *sim.Env, statement string) measures {
	declare := func(name, about string) { env.Metric(sim.Metric{Name: env.World + "." + name, About: about}) }
	holding := [...]string{"disagree with", "are neutral on", "agree with"}
	for i, stance := range slices.Backward(allStances[:]) {
		declare(stance.String(), fmt.Sprintf("share of everyone who %s “%s”", holding[i], statement))
	}
	for i, stance := range slices.Backward(allStances[:]) {
		declare("listeners."+stance.String(), fmt.Sprintf("share of those who are not influencers who %s it", holding[i]))
	}
	declare("interactions", "number of times so far that a listener has heard a speaker, and answered")
	declare("change_rate", "share of those interactions in which the listener's stance changed")
	eachOutcome(func(_ int, held, heard, after sim.Stance) {
		if heard == held && after != held {
			declare(transition(held, after), fmt.Sprintf("number of changes so far from %s to %s", held, after))
		}
	})
	const differing = "share of the interactions so far between people who differed, in which the listener "
	env.Metric(sim.Metric{Name: env.World + ".persuasion", About: differing + "moved toward the speaker; groups are of speakers", Profiled: true})
	env.Metric(sim.Metric{Name: env.World + ".resistance", About: differing + "kept its stance; groups are of listeners", Profiled: true})
	return measures{
		profiles: env.People.Profiles(), mu: new(sync.Mutex),
		start:       sim.NewDetail[stanceRow](env, "stances", sim.RecordEvents),
		rounds:      sim.NewTable[roundRow](env, "rounds", sim.RecordMetrics),
		transitions: sim.NewTable[transitionRow](env, "transitions", sim.RecordMetrics),
	}
}

func transition(from, to sim.Stance) string { return from.String() + "_to_" + to.String() }

func (m *measures) borrow() *tally {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.idle) == 0 {
		m.tallies = append(m.tallies, &tally{persuasion: make([]rate, m.profiles), resistance: make([]rate, m.profiles)})
		return m.tallies[len(m.tallies)-1]
	}
	t := m.idle[len(m.idle)-1]
	m.idle = m.idle[:len(m.idle)-1]
	return t
}

func (m *measures) giveBack(t *tally) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.idle = append(m.idle, t)
}

func (w *World) recordStart(s *sim.Step) {
	for a := sim.Agent(0); w.measures.start.Stored() && int(a) < w.society.People.Len(); a++ {
		w.measures.start.Add(s, stanceRow{a, w.stances.get(a).String(), w.audiences.roles.has(a)})
	}
}

// record logs a wave's decisions: all if events are stored, and else the missing.
func (w *World) record(s *sim.Step, decisions []decision) {
	missing := 0
	for _, t := range w.measures.tallies {
		missing, t.missing = missing+t.missing, 0
	}
	for i := 0; (missing > 0 || s.Detailed()) && i < len(decisions); i++ {
		if d := &decisions[i]; d.Status != sim.OK {
			s.NoAnswer(d.Agent, d.Status, d.Call)
		} else if after := sim.Stance(d.Answer.Stance); s.Detailed() {
			s.Detail(sim.Event{Agent: d.Agent, Action: "listen", Target: int64(d.View.speaker), Value: float64(after), Call: d.Call, Data: outcomeData[outcomeOf(&d.View, after)]})
		}
	}
}

// closeRound adds the tallies' counts to the run's, and records them.
func (m *measures) closeRound(s *sim.Step, speakers int) {
	var counts [outcomes]uint64
	var digest, all uint64
	for _, t := range m.tallies {
		for outcome, count := range t.outcomes {
			counts[outcome], all = counts[outcome]+count, all+count
		}
		digest, t.digest, t.outcomes = digest+t.digest, 0, [outcomes]uint64{}
	}
	m.rounds.Add(s, roundRow{speakers, int(all), fmt.Sprintf("%016x", digest)})
	eachOutcome(func(outcome int, held, heard, after sim.Stance) {
		if count := counts[outcome]; count > 0 {
			m.totals[outcome] += count
			m.census.move(false, held, after, float64(count))
			m.transitions.Add(s, transitionRow{held.String(), heard.String(), after.String(), count})
		}
	})
}

func (w *World) measure(s *sim.Step, speakers int) {
	m := &w.measures
	if m.closeRound(s, speakers); w.weighted() {
		m.census = w.takeCensus(s)
	}
	put := func(name string, value float64) { s.Measure(s.World+"."+name, value) }
	var moves [3][3]float64
	eachOutcome(func(outcome int, held, _, after sim.Stance) { moves[held+1][after+1] += float64(m.totals[outcome]) })
	var all, changed float64
	for i, held := range allStances {
		put(held.String(), m.census.share(held, true))
		put("listeners."+held.String(), m.census.share(held, false))
		for j, after := range allStances {
			if all += moves[i][j]; i != j {
				changed += moves[i][j]
				put(transition(held, after), moves[i][j])
			}
		}
	}
	put("interactions", all)
	put("change_rate", changed/all)
	w.measureRate(s, "persuasion", func(t *tally) []rate { return t.persuasion })
	w.measureRate(s, "resistance", func(t *tally) []rate { return t.resistance })
}

func (w *World) measureRate(s *sim.Step, name string, of func(*tally) []rate) {
	people, weighted := w.society.People, w.weighted()
	s.MeasureProfiles(s.World+"."+name, func(profile int) (hits, differed float64) {
		for _, t := range w.measures.tallies {
			hits, differed = hits+float64(of(t)[profile].hits), differed+float64(of(t)[profile].differed)
		}
		if weighted && profile < people.Len() { // if there are weights, agent i has profile i
			return hits * people.Weight(sim.Agent(profile)), differed * people.Weight(sim.Agent(profile))
		}
		return hits, differed
	})
}
