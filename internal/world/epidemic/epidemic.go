// Package epidemic spreads a disease (SEIR) among everyone, along a network's
// ties, or among those who are together in a city. Infections happen in
// continuous time, whatever the step's length. Agents who have heard of the
// disease choose each midnight whether to spend the coming day at home.
package epidemic

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/sim"
)

const day = 24 * time.Hour

// World is one outbreak. Its exported fields are its keys in a study.
type World struct {
	Disease string // its name; where rules read texts, one that holds this word is news of it
	Mixing  string `oneof:"city network full"` // who can meet whom; by default the first of these that the study has
	Initial int    `min:"0"`                   // agents, drawn at random, who are infectious at the start

	// R0 is how many a case infects, if all are susceptible and nobody stays home. The default is 2.5. It does not apply in a city.
	R0 *float64 `min:"0" max:"100"`
	// Transmission takes the place of r0: infectious contacts that a case makes in an hour, or on a network along each tie.
	// The default in a city is 0.06.
	Transmission *float64 `min:"0" max:"10"`

	Latent         time.Duration // the mean time from infection to being infectious, which is exponential; 0h gives SIR
	Infectious     time.Duration // the mean time for which a case is infectious, which is exponential
	Symptomatic    float64       `min:"0" max:"1"` // the share of the infected who fall ill
	Presymptomatic float64       `min:"0" max:"1"` // the share of their infectious period that passes before they do

	AtHome     float64 `min:"0" max:"1"`              // the rate of contact at home, against that elsewhere
	IsolateIll float64 `min:"0" max:"1" study:"live"` // the share of the ill who are kept at home until they recover
	Closed     float64 `min:"0" max:"1" study:"live"` // the share of pairs whom closures keep apart; in a city, use close_places

	Behaviour bool   // whether agents choose each day to stay home or go out
	Publish   bool   `study:"live"` // whether everyone is told each day how many fell ill in the past week
	Topic     string // a topic whose statement is for taking care, such as "People should stay home"
	Savings   string // a formula for the days that money would last, without a city; the default is clamp(normal(30, 25), 0, 365)
	Works     string // a formula for whether an agent loses pay at home, without a city; by default from the profile, or else random() < 0.6

	society      sim.Society
	city         Contacts      // nil unless the study has one
	character    sim.Character // likewise
	topic        int
	ties         ties
	mix          mixer
	people       []person
	stages       []stage // apart from people, since every contact looks one up
	queue        sim.Queue[scheduled]
	contactDraws sim.Draws // this step's
	stepLength   time.Duration
	midnight     time.Duration                      // the next
	isolating    float64                            // IsolateIll, as it was last applied
	closing      float64                            // and Closed
	imposed      struct{ vaccines, isolation bool } // at some time in the run
	behaviour    *behaviour                         // nil without Behaviour
	speaking     bool                               // the experience under way is its own
	tally        tally
}

// New returns the world with its defaults, which are assumptions and describe no real disease.
func New() sim.World {
	return &World{
		Disease: "flu", Initial: 5, Latent: 2 * day, Infectious: 5 * day,
		Symptomatic: 0.7, Presymptomatic: 0.3, AtHome: 0.3, Behaviour: true,
	}
}

// Start checks the settings, and finds out who can meet whom.
func (w *World) Start(env *sim.Env) (err error) {
	w.society, w.Disease = env.Society, sim.Line(w.Disease, 80)
	w.city, _ = sim.Find[Contacts](env)
	w.character, _ = sim.Find[sim.Character](env)
	if err := cmp.Or(w.chooseMixing(env), w.check(), w.Vet(w), w.findTopic(), w.reserve(env)); err != nil {
		return err
	}
	if _, economy := sim.Find[interface{ Serve(jobs, spending bool) }](env); economy && w.city == nil {
		env.Note("the epidemic and the economy affect each other only through a city, and the study has none; add city: {} under worlds")
	}
	env.Needs("at_home", w.Behaviour || w.IsolateIll > 0 || w.Mixing == inCity,
		"anybody who stays home; that takes behaviour, isolate_ill, or isolate on the timeline")
	w.people, w.stages = make([]person, env.People.Len()), make([]stage, env.People.Len())
	w.ties = newTies(env.Network, env.People.Len())
	if w.mix, err = w.newMixer(env); err != nil {
		return err
	}
	if w.Behaviour {
		if w.behaviour, err = w.newBehaviour(env); err != nil {
			return err
		}
	}
	draws := env.Draws("person")
	for a := range w.people {
		r := draws.For(sim.Agent(a), 0)
		w.people[a].isolationDraw, w.people[a].vaccineDraw = float32(r.Float64()), float32(r.Float64())
	}
	w.stepLength = env.Clock.StepLength
	w.midnight = env.Clock.Start.Truncate(day).Add(day).Sub(env.Clock.Start)
	w.startTally(env)
	w.offerActions(env)
	return nil
}

// ProfileColumns is empty, since only Start reads profiles.
func (w *World) ProfileColumns() []string { return nil }

func (w *World) check() error {
	if err := w.society.CheckUniform(w.Disease); err != nil {
		return &sim.SettingError{Key: "disease", Err: err}
	}
	switch {
	case w.Disease == "":
		return sim.BadSetting("disease", "give the disease a name, such as flu")
	case w.Initial > w.society.People.Len():
		return sim.BadSetting("initial", "%d agents cannot start infected, as there are only %d; set initial lower", w.Initial, w.society.People.Len())
	case w.Infectious <= 0:
		return sim.BadSetting("infectious", "it must be longer than 0, as in 5d")
	case w.R0 != nil && w.Transmission != nil:
		return sim.BadSetting("transmission", "r0 already says how catching the disease is; remove one of them")
	}
	for _, formula := range [][2]string{{"savings", w.Savings}, {"works", w.Works}} {
		switch key := formula[0]; {
		case formula[1] == "":
		case w.city != nil:
			return sim.BadSetting(key, "residents have the city's jobs and money; remove it")
		case !w.Behaviour:
			return sim.BadSetting(key, needsBehaviour)
		}
	}
	return nil
}

const needsBehaviour = "it only sways the choice to stay home; remove it, or set behaviour to true"

// Vet refuses live settings that would have no effect, and notes whether any isolates the ill.
func (w *World) Vet(next sim.World) error {
	live := next.(*World)
	w.imposed.isolation = w.imposed.isolation || live.IsolateIll > 0
	switch {
	case live.Closed > 0 && w.Mixing == inCity:
		return sim.BadSetting("closed", "a city closes its own places; remove it, and put close_places on the timeline")
	case live.Publish && !w.Behaviour:
		return sim.BadSetting("publish", needsBehaviour)
	case live.IsolateIll > 0 && (w.Symptomatic == 0 || w.Presymptomatic == 1):
		return sim.BadSetting("isolate_ill", "nobody is ever ill; remove it, or set symptomatic above 0 and presymptomatic below 1")
	}
	return nil
}

func (w *World) findTopic() error {
	names := sim.TopicNames(w.society.Psyche.Topics())
	if w.topic = slices.Index(names, w.Topic); w.Topic != "" && w.topic == sim.NoTopic {
		return sim.BadSetting("topic", "the study has no topic %q (it has %s); add it under topics, "+
			"with a statement such as: People should stay home", w.Topic, cmp.Or(strings.Join(names, ", "), "none"))
	}
	return nil
}

func (w *World) reserve(env *sim.Env) error {
	agents := int64(env.People.Len())
	return env.Reserve(agents*700+env.Network.Size*16, map[sim.Level]int64{sim.RecordEvents: agents * 500, sim.RecordAll: agents * 100})
}

// Step lets the disease run, and stops at each midnight for agents to choose.
func (w *World) Step(s *sim.Step) error {
	if s.Index == 0 {
		w.seed(s)
	}
	w.applyPolicies(s)
	w.contactDraws = s.Draws("contact")
	end := s.Elapsed() + s.Clock.StepLength
	for n := uint32(0); ; n++ {
		for at, due := range w.queue.Before(min(w.midnight, end)) {
			w.happen(s, due, at)
		}
		last := w.midnight >= end
		if last {
			w.measure(s)
		}
		if w.midnight > end || last && s.Index == s.Clock.Steps-1 {
			return nil
		}
		w.midnight += day
		if w.behaviour != nil {
			if err := w.behaviour.beginDay(s, n); err != nil {
				return err
			}
		}
		if last {
			return nil
		}
	}
}
