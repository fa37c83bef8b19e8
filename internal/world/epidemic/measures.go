package epidemic

import (
	"math"
	"strconv"
	"time"

	"github.com/throng/throng/sim"
)

// The actions of the events that metrics count.
const infected, fellIll = "infected", "fell_ill"

// The actions of other events, which befall only the ill.
const gotWell, confined = "recovered", "isolate"

var stageNames = [stages]string{"susceptible", "exposed", "infectious", "recovered", "immune"}

// A weight is an agent's survey weight, or a sum of them, in whole units so that a share returns exactly to 0.
type weight int64

const weightUnit = 1 << 26

// A reply is how an agent's decision went.
type reply uint8

const (
	unasked reply = iota
	answered
	missing
	replies
)

// A tally is the outbreak in sums of agents' weights.
type tally struct {
	in               [stages]weight
	all, peak, aware weight
	replied, home    [replies]weight // all, and those at home
	peakAt           time.Duration
	imported, onward weight                // cases from outside, and the same for each whom they infected
	fear             float64               // today's answers, each times its weight
	fearful          weight                // of those who gave them
	afraid           map[sim.Agent]float64 // those answers
	details          map[string]string     // of an infection's event, by setting
	infections       sim.Table[infectionRow]
	fears            sim.Table[fearRow]
}

// A fearRow is how afraid of the disease an agent said that it was, in a model's answer.
type fearRow struct {
	Agent sim.Agent
	Fear  float64 // from 0 to 1
	Call  sim.Call
}

// An infectionRow is one infection.
type infectionRow struct {
	Agent      sim.Agent
	Source     int64   `table:"null"` // who passed it on; NULL if it came from outside
	Setting    string  // outside, home, full, network, bus, tram, metro, rail, ferry, or the category of a city's place
	Day        float64 // since the run's start
	Generation int32   // 0 for a case from outside
	Fallback   bool    // the agent or its source had no answer that day
}

func (w *World) startTally(env *sim.Env) {
	w.tally.infections = sim.NewTable[infectionRow](env, "infections", sim.RecordEvents)
	w.tally.details = map[string]string{}
	share, amount := sim.Between(0, 1), sim.AtLeast(0)
	for _, name := range stageNames[:immune] {
		env.Metrics(sim.Metric{Name: name, Label: "the share who are " + name, Unit: sim.Share, Range: share, About: "share of people who are " + name})
	}
	env.Metrics([]sim.Metric{
		{Name: "immune", Label: "the share who are immune by vaccine", Unit: sim.Share, Range: share,
			About: "share of people whom a vaccine has made immune"},
		{Name: "attack_rate", Label: "the share ever infected", Unit: sim.Share, Range: share, About: "share of people who have been infected so far"},
		{Name: "peak", Label: "the peak share who are infectious", Unit: sim.Share, Range: share,
			About: "largest share of people who have been infectious at once"},
		{Name: "peak_day", Label: "the time to the peak", Unit: "days", Range: amount,
			About: "days from the start until the most were infectious at once"},
		{Name: "reproduction", Label: "the reproduction number", Range: amount, About: "mean number infected so far by a case that came from outside"},
		{Name: "staying_home", Label: "the share who stay home", Unit: sim.Share, Range: share, Kind: stayName,
			About: "share of people who are at home by choice or in isolation"},
		{Name: "infections", Label: "the number of infections", Action: infected, About: "agents who have been infected so far"},
		{Name: "cases", Label: "the number who fell ill", Action: fellIll, About: "agents who have fallen ill so far"},
	}...)
	if w.Behaviour {
		env.Metrics(sim.Metric{Name: "aware", Label: "the share who have heard of the disease", Unit: sim.Share, Range: share,
			About: "share of people who have heard of the disease"},
			sim.Metric{Name: "fear", Label: "mean fear of the disease", Range: share, Kind: stayName,
				About: "mean fear of the disease, from 0 to 1, that was stated by those who chose today whether to stay home"})
		w.tally.fears = sim.NewTable[fearRow](env, "fears", sim.RecordEvents)
	}
	w.publish(env)
}

// conditions names the measures of a person that are true or false.
var conditions = append(stageNames[:], "attack_rate", "staying_home", "aware")

// publish gives formulas and outcomes each person's own part of the measures.
func (w *World) publish(env *sim.Env) {
	holds := func(name string, of func(sim.Agent) bool) {
		env.PerAgent(name, env.Weighed(func(a sim.Agent) float64 { return sim.Truth(of(a)) }))
	}
	for i, name := range stageNames {
		holds(name, func(a sim.Agent) bool { return w.stages[a] == stage(i) })
	}
	holds("attack_rate", func(a sim.Agent) bool { return w.stages[a] != susceptible && w.stages[a] != immune })
	env.PerAgent("staying_home", func(a sim.Agent) (float64, float64) {
		b, t, stands := &w.people[a], &w.tally, 1.0
		if b.reply == answered { // for those who did not
			stands += float64(t.replied[missing]) / float64(t.replied[answered])
		}
		return sim.Truth(b.home()), env.Weight(a) * stands * sim.Truth(b.reply != missing)
	})
	if !w.Behaviour {
		return
	}
	w.tally.afraid = map[sim.Agent]float64{}
	holds("aware", func(a sim.Agent) bool { return w.behaviour.known[a].aware })
	env.PerAgent("fear", func(a sim.Agent) (float64, float64) {
		fear, stated := w.tally.afraid[a]
		return fear, env.Weight(a) * sim.Truth(stated)
	})
}

// Prepare weighs the agents, once every world has marked its bots.
func (w *World) Prepare(s *sim.Step) error {
	t := &w.tally
	for a := range w.people {
		w.people[a].weight = weight(math.Round(s.Weight(sim.Agent(a)) * weightUnit))
		t.all += w.people[a].weight
	}
	t.in[susceptible], t.replied[unasked] = t.all, t.all
	return nil
}

// move puts an agent in another stage.
func (w *World) move(a sim.Agent, to stage, now time.Duration) {
	t, b := &w.tally, &w.people[a]
	t.in[w.stages[a]] -= b.weight
	t.in[to] += b.weight
	if w.stages[a] = to; t.in[infectious] > t.peak {
		t.peak, t.peakAt = t.in[infectious], now
	}
}

// setHome sets one of an agent's reasons for being at home.
func (w *World) setHome(a sim.Agent, reason *bool, to bool) {
	w.tally.count(&w.people[a], -1)
	*reason = to
	w.tally.count(&w.people[a], 1)
}

func (w *World) setReply(a sim.Agent, to reply) {
	w.tally.count(&w.people[a], -1)
	w.people[a].reply = to
	w.tally.count(&w.people[a], 1)
}

// count adds an agent to those with its reply, or takes it away.
func (t *tally) count(b *person, sign weight) {
	if t.replied[b.reply] += sign * b.weight; b.home() {
		t.home[b.reply] += sign * b.weight
	}
}

// atHome is the weight of those at home. Those who answered today stand for those who did not.
// It is NaN if nobody who was asked answered.
func (t *tally) atHome() float64 {
	home := float64(t.home[unasked] + t.home[answered])
	if t.replied[missing] > 0 {
		home += float64(t.replied[missing]) * (float64(t.home[answered]) / float64(t.replied[answered]))
	}
	return home
}

func (w *World) recordInfection(s *sim.Step, a, source sim.Agent, setting string, now time.Duration) {
	b := &w.people[a]
	row := infectionRow{a, sim.NoTarget, setting, now.Hours() / 24, b.generation, false}
	if source == sim.Nobody {
		w.tally.imported += b.weight
	} else {
		row.Source, row.Fallback = int64(source), b.reply == missing || w.people[source].reply == missing
	}
	if b.generation == 1 {
		w.tally.onward += w.people[source].weight
	}
	w.tally.infections.Add(s, row)
	if w.tally.details[setting] == "" {
		w.tally.details[setting] = `{"setting":` + strconv.Quote(setting) + `}`
	}
	s.Event(sim.Event{Agent: a, Action: infected, Target: row.Source, Data: w.tally.details[setting]})
}

func (w *World) measure(s *sim.Step) {
	t := &w.tally
	share := func(name string, people weight) { s.Measure(s.World+"."+name, float64(people)/float64(t.all)) }
	for stage, name := range stageNames {
		share(name, t.in[stage])
	}
	share("attack_rate", t.in[exposed]+t.in[infectious]+t.in[recovered])
	share("peak", t.peak)
	s.Measure(s.World+".staying_home", t.atHome()/float64(t.all))
	if w.Behaviour {
		share("aware", t.aware)
		s.Measure(s.World+".fear", min(t.fear/float64(t.fearful), 1))
	}
	if t.peak > 0 {
		s.Measure(s.World+".peak_day", t.peakAt.Hours()/24)
	}
	s.Measure(s.World+".reproduction", float64(t.onward)/float64(t.imported))
}
