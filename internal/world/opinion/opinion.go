// Package opinion spreads stances on one statement through a network. The
// best-connected agents are influencers, who keep their stances. Each step is a
// round, in which some of them address their other neighbours, who then decide
// where they stand.
package opinion

import (
	"math"
	"regexp"
	"strings"

	"github.com/throng/throng/internal/lib/suggest"
	"github.com/throng/throng/sim"
)

// World is one opinion network. Its exported fields are its keys in a study.
type World struct {
	// Topic is a statement, or the name of one of the study's topics, whose
	// attitudes the stances then are. The default is the first of those.
	Topic       string
	Influencers float64 `min:"0" max:"1"`              // the share of agents who are influencers: those with the most ties
	Activation  float64 `study:"live" min:"0" max:"1"` // an influencer's chance of speaking in a round
	// Seeding has half of the influencers agree, or disagree, and the rest neutral.
	// Under uniform they start as everyone else does.
	Seeding  string      `oneof:"agree disagree uniform"`
	Language string      `oneof:"english chinese french german spanish" rules:"nothing"` // of the instructions that a model gets
	Rules    Assumptions `needs:"rules"`

	env        *sim.Env
	society    sim.Society
	purpose    string
	statement  string
	topic      int                        // among the study's, or sim.NoTopic
	initial    func(sim.Agent) sim.Stance // nil for uniform
	spreading  bool                       // some have not heard of the topic at the start
	kind       *sim.Kind[view, answer]
	rule       rule
	roles      roles
	audiences  *audiences
	highest    float64 // activation that the run is known to reach
	stances    stances
	partitions [meetingPartitions]partition[meeting]
	buffers    buffers
	measures   measures
}

// New returns the world with the settings of Light Society's experiment.
func New() sim.World {
	return &World{Influencers: 0.2, Activation: 0.01, Seeding: "uniform", Language: "english"}
}

// Start checks the settings. The network is indexed later, by Prepare.
func (w *World) Start(env *sim.Env) error {
	w.env, w.society, w.highest, w.buffers.profiles = env, env.Society, w.Activation, env.People.Profiles()
	if err := w.findTopic(env); err != nil {
		return err
	}
	switch agents := env.People.Len(); {
	case env.Network.Size == 0:
		return sim.BadSetting("", "nobody has a neighbour; add a network, as in `network: {generate: barabasi-albert}`")
	case env.Network.Size > math.MaxUint32:
		return sim.BadSetting("", "the network has %d ties, and this world takes up to %d; use fewer agents or ties", env.Network.Size, uint32(math.MaxUint32))
	case w.influencers() == 0 || w.influencers() == agents:
		return sim.BadSetting("influencers", "%d of the %d agents would be influencers, so nobody would be addressed; change the share", w.influencers(), agents)
	}
	if err := w.reserve(); err != nil {
		return err
	}
	if err := w.rule.start(env, w.Rules); err != nil {
		return &sim.SettingError{Key: "rules", Err: err}
	}
	w.kind = w.listenKind(env)
	w.kind.Declare(env)
	w.measures, w.purpose = newMeasures(env, w.statement), env.World+"."+listenName
	w.publish(env)
	env.Watch(w.watch)
	return nil
}

func (w *World) influencers() int {
	return int(math.Round(w.Influencers * float64(w.society.People.Len())))
}

var topicName = regexp.MustCompile(`^[\w-]*$`)

// findTopic sets the statement, and any topic of the study's whose stances this world holds.
func (w *World) findTopic(env *sim.Env) (err error) {
	names := sim.TopicNames(env.Psyche.Topics())
	topic, given := 0, strings.TrimSpace(w.Topic)
	if given != "" {
		topic, err = suggest.Index("topic", given, names)
	}
	switch {
	case err != nil && !topicName.MatchString(given):
		w.statement, w.topic = given, sim.NoTopic
		return sim.Blame("topic", env.CheckUniform(given))
	case len(names) == 0:
		return sim.BadSetting("topic", "give a statement to agree or disagree with, as in `topic: AI will cause mass unemployment`, or add one under topics")
	case err != nil:
		return &sim.SettingError{Key: "topic", Err: err}
	}
	if env.Psyche.Topics()[topic].Initial {
		w.initial = func(a sim.Agent) sim.Stance { return sim.StanceOf(env.Psyche.Attitude(a, topic)) }
	}
	w.statement, w.topic = env.Psyche.Topics()[topic].Statement, topic
	return nil
}

// Prepare finds the influencers and their audiences, and gives everyone a stance.
func (w *World) Prepare(s *sim.Step) (err error) {
	const ranking = 0.45 // its usual part of the time
	if w.roles, err = findRoles(s, w.society, w.influencers(), reporter(s, 0, ranking)); err != nil {
		return err
	}
	if err := w.findAudiences(s, reporter(s, ranking, 1)); err != nil {
		return err
	}
	if w.weighted() {
		w.measures.changes = make([]rate, w.society.People.Len())
	}
	w.findUninformed(s)
	w.seed(s)
	w.recordStart(s)
	return nil
}

// reporter reports a task as a part of building the network.
func reporter(s *sim.Step, from, to float64) func(float64) {
	return func(done float64) { s.Report("building the network", from*(1-done)+to*done) }
}

// findAudiences finds those of the influencers who may yet speak, in place of any that the world has.
func (w *World) findAudiences(s *sim.Step, report func(float64)) (err error) {
	w.audiences, w.partitions = nil, [meetingPartitions]partition[meeting]{}
	for _, d := range w.buffers.all {
		clear(d.speeches[:]) // which hold on to pages
	}
	freeMemory(w.society.People.Len())
	f := newForecast(s, w.roles.count, max(w.highest, w.Activation), w.shareThatFits())
	w.audiences, err = findAudiences(s, w.society, w.roles.set, f, report)
	freeMemory(w.society.People.Len())
	return err
}

// Step plays one round.
func (w *World) Step(s *sim.Step) error {
	if !w.audiences.holds(s, w.Activation) {
		if err := w.findAudiences(s, reporter(s, 0, 1)); err != nil {
			return err
		}
	}
	if err := w.play(s); err != nil {
		return err
	}
	if err := w.rule.failure(); err != nil {
		return &sim.SettingError{Key: "worlds." + s.World + ".rules", Err: err}
	}
	if w.measure(s); s.Index < 3 || s.Index%4 == 3 { // buffers grow most in the first rounds
		freeMemory(w.society.People.Len())
	}
	return nil
}
