package epidemic

import (
	"strconv"
	"time"

	"github.com/throng/throng/sim"
)

// The actions of the events that metrics count.
const infected, fellIll = "infected", "fell_ill"

var stageNames = [stages]string{"susceptible", "exposed", "infectious", "recovered", "immune"}

// A tally is the outbreak in numbers of agents.
type tally struct {
	in                [stages]int
	peak, home, aware int
	peakAt            time.Duration
	generations       [2]int // the first two
	infections        sim.Table[infectionRow]
}

type infectionRow struct {
	Agent      sim.Agent
	Source     int64 `table:"null"`
	Setting    string
	Day        float64 // since the run's start
	Generation int32
}

func (w *World) startTally(env *sim.Env) {
	w.tally.in[susceptible] = len(w.bodies)
	w.tally.infections = sim.NewTable[infectionRow](env, "infections", sim.RecordEvents)
	declare := func(m sim.Metric) {
		m.Name = env.World + "." + m.Name
		env.Metric(m)
	}
	for _, name := range stageNames[:immune] {
		declare(sim.Metric{Name: name, About: "share of agents who are " + name})
	}
	for _, m := range []sim.Metric{
		{Name: "immune", About: "share of agents whom a vaccine has made immune"},
		{Name: "attack_rate", About: "share of agents who have been infected so far"},
		{Name: "peak", About: "largest share of agents who have been infectious at once"},
		{Name: "peak_day", About: "days from the start until the most were infectious at once"},
		{Name: "reproduction", About: "mean number infected so far by a case that came from outside"},
		{Name: "staying_home", About: "share of agents who are at home by choice or in isolation"},
		{Name: "infections", About: "infections so far", Action: infected},
		{Name: "cases", About: "agents who have fallen ill so far", Action: fellIll},
	} {
		declare(m)
	}
	if w.Behaviour {
		declare(sim.Metric{Name: "aware", About: "share of agents who have heard of the disease"})
	}
}

// move puts an agent in another stage.
func (w *World) move(a sim.Agent, to stage, now time.Duration) {
	t, b := &w.tally, &w.bodies[a]
	t.in[b.stage]--
	t.in[to]++
	if b.stage = to; t.in[infectious] > t.peak {
		t.peak, t.peakAt = t.in[infectious], now
	}
}

// setHome sets one of an agent's reasons for being at home.
func (w *World) setHome(a sim.Agent, reason *bool, to bool) {
	w.tally.home -= int(flag(w.bodies[a].home()))
	*reason = to
	w.tally.home += int(flag(w.bodies[a].home()))
}

func (w *World) recordInfection(s *sim.Step, a, source sim.Agent, setting string, now time.Duration) {
	row := infectionRow{a, int64(source), setting, now.Hours() / 24, w.bodies[a].generation}
	if source == sim.Nobody {
		row.Source = sim.NoTarget
	}
	if int(row.Generation) < len(w.tally.generations) {
		w.tally.generations[row.Generation]++
	}
	w.tally.infections.Add(s, row)
	s.Event(sim.Event{Agent: a, Action: infected, Target: row.Source, Data: `{"setting":` + strconv.Quote(setting) + `}`})
}

func (w *World) measure(s *sim.Step) {
	t := &w.tally
	share := func(name string, agents int) { s.Measure(s.World+"."+name, float64(agents)/float64(len(w.bodies))) }
	for stage, name := range stageNames {
		share(name, t.in[stage])
	}
	share("attack_rate", t.in[exposed]+t.in[infectious]+t.in[recovered])
	share("peak", t.peak)
	share("staying_home", t.home)
	if w.Behaviour {
		share("aware", t.aware)
	}
	if t.peak > 0 {
		s.Measure(s.World+".peak_day", t.peakAt.Hours()/24)
	}
	s.Measure(s.World+".reproduction", float64(t.generations[1])/float64(t.generations[0]))
}
