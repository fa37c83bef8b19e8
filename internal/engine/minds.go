package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/throng/throng/internal/lib/suggest"
	"github.com/throng/throng/internal/mind"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// mindName is the name under which the mind ends each step.
const mindName = "mind"

// A Mind says how a run gets the answers that its study leaves to language models.
// The zero value suits a study that has only rules and surrogates.
type Mind struct {
	Clients  *Clients
	Run      int64       // the number that its calls are recorded under
	Recorded int         // the first steps, which may use only recorded replies
	Tally    *mind.Tally // if set, counts the decisions of the step under way

	// Model, if set, returns what answers in the place of each language model.
	Model func(*mind.Model, Server) sim.Mind
	// Embed, if set, is shown the texts that an embeddings model would be sent. They get lexical vectors.
	Embed func([]string, Server)
	// All, if set, returns what answers in the place of the study's whole mind, given the model that words its prompts.
	All func(*mind.Model) sim.Mind
}

// minds passes decisions to the mind that the arm has at each step. It also steps
// like a world, so that the mind can declare its table and learn at the end of each step.
type minds struct{ *Run }

func (m minds) Start(env *sim.Env) error {
	m.audits, m.tables = mind.NewAudits(env), mind.NewLearningTables(env)
	return nil
}

func (m minds) Step(s *sim.Step) error {
	if mixture, ok := m.at(s).(*mind.Mixture); ok {
		mixture.Learn(s)
	}
	if m.training != nil {
		return m.recordLearning(s.Index + 1)
	}
	return nil
}

func (m minds) Decide(s *sim.Step, b sim.Batch) error {
	if s.World == study.CodesKey { // a coder is the same in every arm
		return m.coders[b.Form().Kind].Decide(s, b)
	}
	return m.at(s).Decide(s, b)
}

func (m minds) Instant(s *sim.Step, form sim.Form) bool {
	local, ok := m.at(s).(sim.LocalMind)
	return ok && local.Instant(s, form)
}

func (m minds) Network(s *sim.Step, form sim.Form) (string, sim.Chances) {
	if by, ok := m.at(s).(sim.NetworkMind); ok {
		return by.Network(s, form)
	}
	return "", nil
}

func (m minds) at(s *sim.Step) sim.Mind {
	if s.Index < m.condition.FromStep {
		return m.before
	}
	return m.after
}

func (r *Run) buildMinds() (err error) {
	before, after := r.condition.Before, r.condition.Study
	if after.Mind.Embeddings != "" && (r.mind.All == nil || r.mind.Clients != nil) {
		if r.embedder, err = r.mind.Clients.For(after, after.Mind.Server()); err != nil {
			return err
		}
		r.psyche.Memories().UseEmbeddings(r.embed)
	}
	if r.training = nil; r.condition.Learns() && r.mind.All == nil && r.mind.Model == nil {
		r.training = &training{Training: mind.Training{Tables: r.tables}}
	}
	r.savedReadings, r.resampled = map[*study.Study]map[string]sim.Reading{}, nil
	r.before, err = r.mix(before)
	// An arm that leaves the mind alone keeps what it has learnt, as the baseline does.
	if r.after = r.before; err == nil && before.Part("mind")+before.Part("prompts") != after.Part("mind")+after.Part("prompts") {
		r.after, err = r.mix(after)
	} else {
		r.savedReadings[after] = r.savedReadings[before]
	}
	r.useSavedReadings(after, r.after)
	return cmp.Or(err, r.buildCoders())
}

// embed implements [sim.Society.Embed].
func (r *Run) embed(ctx context.Context, texts []string) ([][]float32, error) {
	if r.embedder == nil || r.mind.Embed != nil {
		if c := r.condition; r.embedder != nil {
			r.mind.Embed(texts, Server{c, c.Study, c.Study.Mind.Server()})
		}
		vectors := make([][]float32, len(texts))
		for i, text := range texts {
			vectors[i] = r.condition.plan.wordVectors.of(text)
		}
		return vectors, nil
	}
	return r.embedBy(ctx, r.embedder, texts)
}

// A mixer builds the mind that a study describes.
type mixer struct {
	*Run
	study      *study.Study
	model      mind.Model // what all its models have in common
	surrogates map[string]*mind.Surrogate
}

func (r *Run) mix(s *study.Study) (_ sim.Mind, err error) {
	model := mind.Model{
		People: r.people, Numbers: r.people.Numbers(), Psyche: r.psyche, Culture: s.CultureText(), Place: r.place, Fill: r.fill,
		Undated: s.Steps == 1 && !s.Has("start") && len(r.worlds) == 0,
		Run:     r.mind.Run, Recorded: r.mind.Recorded, Tally: cmp.Or(r.mind.Tally, new(mind.Tally)),
	}
	if model.Logprobs = slices.ContainsFunc(r.condition.plan.Design.Cells, learns); r.training != nil {
		model.Charge = r.training.Charge
	}
	if model.Prompts, err = r.prompts(s); err != nil {
		return nil, s.Blame("prompts", err)
	}
	if r.mind.All != nil {
		return r.mind.All(&model), nil
	}
	x, settings := mixer{r, s, model, map[string]*mind.Surrogate{}}, &s.Mind
	m := &mind.Mixture{Audit: settings.Audit, Audits: r.audits, RetrainEvery: settings.RetrainEvery}
	if m.Teacher, err = x.member(settings.Model, settings.Server()); err != nil {
		return nil, err
	}
	if m.Learner = x.learner(m.Teacher); settings.Surrogate != "" {
		if m.Surrogate, err = x.surrogate(settings.Surrogate); err != nil {
			return nil, s.Blame("mind", sim.Blame("surrogate", err))
		}
	}
	if settings.Cache > 0 && settings.Model != study.Rules {
		m.Cache = &mind.Cache{Model: &model, Embed: r.embed, Threshold: settings.Cache}
	}
	for _, given := range settings.Routes {
		route, err := x.route(m, given)
		if err != nil {
			return nil, s.Blame(given.Key(), err)
		}
		if m.Routes = append(m.Routes, route); r.condition.readers[s.Written()] == given.Key() {
			m.Reader = route.To
		}
	}
	if r.condition.readers[s.Written()] == mindName {
		m.Reader = m.Teacher
	}
	return m, nil
}

// member is rules, or the model on a server.
func (x mixer) member(name string, on study.Server) (mind.Member, error) {
	if name == study.Rules {
		return mind.Member{Name: name, Mind: mind.Rules{}}, nil
	}
	model := x.model
	client, err := x.mind.Clients.For(x.study, on)
	if err != nil {
		return mind.Member{}, err
	}
	if model.Name, model.Client, model.Sees = name, client, client.Sees; x.mind.Model != nil {
		model.Sees = func(context.Context, bool) (bool, error) { return on.Vision == nil || *on.Vision, nil }
		return mind.Member{Name: name, Mind: x.mind.Model(&model, Server{x.condition, x.study, on})}, nil
	}
	return mind.Member{Name: name, Mind: &model}, nil
}

func (x mixer) route(m *mind.Mixture, r study.Route) (route mind.Route, err error) {
	route = mind.Route{Name: r.Name, Share: *cmp.Or(r.Share, new(1.0)), Uncertainty: r.Uncertainty, To: m.Teacher}
	if r.Surrogate != "" {
		to, err := x.surrogate(r.Surrogate)
		if err != nil {
			return route, sim.Blame("surrogate", err)
		}
		route.To = mind.Member{Name: to.Name, Mind: to}
	} else if r.Model != "" {
		if route.To, err = x.member(r.Model, x.study.Mind.ServerOf(r)); err != nil {
			return route, err
		}
	}
	if r.Where != "" {
		if route.Where, err = x.filter(r); err != nil {
			return route, sim.Blame("where", err)
		}
	}
	forms := x.Catalog().Forms
	var known []string
	for _, form := range forms {
		known = append(known, form.World, form.Purpose())
	}
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	for _, kind := range r.Kind {
		if _, err := suggest.Index("kind of decision", kind, known); err != nil {
			return route, sim.Blame("kind", err)
		}
		only := route
		only.Kinds, only.Share = []string{kind}, 1
		if !slices.ContainsFunc(forms, func(form sim.Form) bool { return m.Covers(only, form) }) {
			return route, sim.BadSetting("kind", "the surrogate that this route relies on does not know %s; distil one that does, or remove the kind", kind)
		}
		route.Kinds = append(route.Kinds, kind)
	}
	return route, nil
}

// filter compiles a route's condition on agents, and tries it on the first of
// them, so that a fault is likely to be found before any call is paid for.
func (x mixer) filter(r study.Route) (func(sim.Agent) (bool, error), error) {
	const tried = 100_000
	draws := sim.NewDraws(x.seed, "formula", r.Key())
	compiled, err := x.scope.Compile(r.Where, func(i int) sim.Rand { return draws.For(sim.Agent(i), 0) })
	if err != nil {
		return nil, err
	}
	passes := func(a sim.Agent) (bool, error) {
		pass, err := compiled.True(int(a))
		if err != nil {
			err = x.study.Blame(r.Key(), sim.BadSetting("where", "for agent %d: %w", a, err))
		}
		return pass, err
	}
	anyone := false
	for a := range sim.Agent(min(x.people.Len(), tried)) {
		pass, err := passes(a)
		if err != nil {
			return nil, err
		}
		anyone = anyone || pass
	}
	if !anyone && x.people.Len() <= tried && !x.study.NamesTopic(r.Where) { // attitudes will change
		x.notes = append(x.notes, fmt.Sprintf("no agent meets %s.where at the start", r.Key()))
	}
	return passes, nil
}
