package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/throng/throng/internal/agent/attitude"
	"github.com/throng/throng/internal/agent/goal"
	"github.com/throng/throng/internal/agent/memory"
	"github.com/throng/throng/internal/agent/network"
	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/agent/personality"
	"github.com/throng/throng/internal/agent/reflection"
	"github.com/throng/throng/internal/engine/measure"
	"github.com/throng/throng/internal/engine/probe"
	"github.com/throng/throng/internal/engine/timeline"
	"github.com/throng/throng/internal/engine/treatment"
	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// The names of the parts that step like worlds, and the keys that configure them.
const (
	treatmentsName = "treatments"
	timelineName   = "timeline"
	metricsName    = "metrics"
	livesName      = "lives"
)

// An assembly is a run's parts while they are being put together.
type assembly struct {
	*Run
	society  sim.Society
	order    []sim.NamedWorld
	setters  []sim.Action
	vettings []func() error // to call once the worlds have started
}

// A reserver is told of bytes that a run will take, and may refuse them.
type reserver = func(memory, disk int64) error

// assemble puts a run's parts together and starts its worlds. reserve may be nil.
// It takes two attempts if a formula asked who is a bot before the worlds had said.
func (c *Condition) assemble(ctx context.Context, seed uint64, reserve reserver) (*Run, error) {
	r, err := c.assembleWith(ctx, seed, reserve, &botList{})
	late, ok := errors.AsType[*lateBotsError](err)
	if !ok {
		return r, err
	}
	bots, first := &botList{agents: late.bots}, reserve
	if first != nil {
		reserve = func(memory, disk int64) error {
			if !bots.final { // the first attempt got this far
				return nil
			}
			return first(memory, disk)
		}
	}
	r, err = c.assembleWith(ctx, seed, reserve, bots)
	if late, ok := errors.AsType[*lateBotsError](err); ok {
		return nil, c.Study.Blame("", sim.Blame("worlds", late))
	}
	return r, err
}

func (c *Condition) assembleWith(ctx context.Context, seed uint64, reserve reserver, bots *botList) (*Run, error) {
	p, s := c.plan, c.Study
	r := &Run{condition: c, seed: seed, used: map[string]bool{}, people: c.source.pool.Draw(seed), bots: bots, chances: map[string]string{}}
	a := assembly{Run: r}
	r.codes = r.newCodes()
	a.read, a.placeholders, a.templates = p.inputs.reader(a.used), a.people.Placeholders(), map[string]func(sim.Agent) string{}
	if reserve != nil {
		if err := reserve(footprint(s, int64(a.people.Len()))); err != nil {
			return nil, s.Blame("population", sim.Blame("size", err))
		}
	}
	if a.people.Generates() {
		a.add(people.Name, &people.Biographer{People: a.people, Language: s.Language, Culture: s.Culture})
	}
	if err := a.addPeople(); err != nil {
		return nil, err
	}
	a.script = &timeline.World{}
	a.add(attitude.Name, a.psyche.Prologue())
	if s.LongTerm() != nil {
		a.add(attitude.MemoryName, a.psyche.Formative())
	}
	goals := &goal.Book{}
	a.add(attitude.Name, goals)
	a.psyche.Mention(goals)
	life, err := a.addCharacters()
	if err != nil {
		return nil, err
	}
	a.addNarrator()
	a.add(timelineName, a.script)
	if err := a.addWorlds(p.Options.worldTypes()); err != nil {
		return nil, err
	}
	a.add(groupsName, membership{r})
	if s.LongTerm() != nil {
		a.add(attitude.MemoryName, a.psyche.Reflection())
	}
	a.add(attitude.Name, a.psyche)
	if life != nil {
		a.psyche.Add(life)
		a.add(attitude.Name, life)
	}
	if len(s.Components) > 0 {
		components := &reflection.World{Components: s.Components, Psyche: a.psyche, Culture: s.CultureText()}
		components.Place = func(agent sim.Agent) string { return r.fill(r.place, agent) }
		a.psyche.Add(components)
		a.add(reflection.Name, components)
	}
	a.add(probe.Name, r.newProbes())
	a.add(study.CodesKey, r.codes)
	overAgent := func(name, source string) (*formula.Formula, error) {
		return r.compile(r.scope.CompileStrict, name, source)
	}
	a.add(metricsName, &measure.World{Formulas: s.Metrics, OverAgent: overAgent})
	if slices.ContainsFunc(p.Design.Base.Outcomes, study.Outcome.Split) {
		a.add(metricsName, &measure.Recorder{Recordings: func() []measure.Recording { return c.recordings }, Variable: r.number})
	}
	a.add(livesName, &sim.Lives{Also: r.codes.Follow})
	a.add(mindName, minds{r})

	r.kernel, err = sim.Start(ctx, sim.Config{
		Society: a.society, Seed: seed, Clock: s.Clock(), Worlds: a.order, Mind: minds{r}, Record: c.level, Workers: p.Options.Workers,
		Commit: r.commit, Outside: r.outside, Report: r.report, Reserve: reserve, CheckTable: p.Options.checkTable, Publish: r.publish,
	})
	if late, ok := errors.AsType[*lateBotsError](err); ok {
		return nil, late
	} else if failed, ok := errors.AsType[*sim.StartError](err); ok {
		return nil, c.Before.Blame("", sim.Blame(c.keyOf(failed.World), failed.Err))
	} else if err != nil {
		return nil, err
	}
	for _, vetting := range a.vettings {
		if err := vetting(); err != nil {
			return nil, err
		}
	}
	r.actions = slices.Concat(a.setters, r.kernel.Catalog().Actions)
	if err := cmp.Or(r.settle(), r.script.Load(r.inSeries(c.script()), r.actions)); err != nil {
		return nil, err
	}
	return r, r.loadNarrator()
}

// inSeries has each entry, as it is prepared, say which others its texts may be read with.
func (r *Run) inSeries(entries []study.Scheduled) []study.Scheduled {
	for i, entry := range entries {
		entries[i].With = func(into any) error {
			r.psyche.BeginSeries(attitude.Series{Added: entry.Added, From: entry.From})
			return entry.With(into)
		}
	}
	return entries
}

// keyOf is the study's key for a world, or for a part that steps like one.
func (c *Condition) keyOf(name string) string {
	if c.Study.Has("worlds." + name) {
		return "worlds." + name
	}
	return name
}

func (a *assembly) add(name string, world sim.World) {
	a.order = append(a.order, sim.NamedWorld{Name: name, World: world})
}

// addPeople draws the network, groups, treatments and attitudes. Formulas can read
// each from then on.
func (a *assembly) addPeople() error {
	s, r := a.condition.Study, a.Run
	ties, err := a.condition.network.Draw(a.seed, a.people, a.people.Follows())
	if err != nil {
		return s.Blame("network", err)
	}
	r.degrees = sync.OnceValue(func() []uint32 { return network.Degrees(ties, r.people.Len()) })
	degree := formula.Variable{Name: analysis.ByDegree, Type: formula.Number, Get: func(i int) any { return float64(r.degrees()[i]) }}
	degree.Use = func() error { r.networkRead.Store(true); return nil }
	r.scope = append(formula.Scope{degree}, a.people.Scope()...) // a column of that name wins
	if r.namesBots() {
		r.scope = append(r.scope, r.bots.variable())
	}
	a.society = sim.Society{
		People: a.people, Network: r.watch(ties), ReadFile: a.read, Narrow: r.condition.plan.inputs.narrow,
		Formula: r.formula, Template: r.template, Embed: r.embed, Codes: r.codes,
	}
	for _, config := range s.Groups {
		if err := a.addGroup(config); err != nil {
			return s.Blame(groupsName, sim.Blame(config.Name, err))
		}
	}
	for _, config := range s.Treatments {
		blame := func(err error) error { return s.Blame(treatmentsName+"."+config.Name, err) }
		assigned, err := treatment.Assign(config, a.society, a.seed)
		if err == nil {
			err = r.define(assigned.Variable())
		}
		if err != nil {
			return blame(&sim.SettingError{Err: err})
		}
		a.vettings = append(a.vettings, func() error { return blame(assigned.Check()) })
		r.placeholders.Define(assigned.Variable(), config.Where != "")
		a.add(treatmentsName, assigned)
	}
	if err := r.compileTexts(); err != nil {
		return err
	}
	if r.psyche, err = attitude.New(s.Topics, a.society, memory.New(s.LongTerm(), s.Clock(), a.people.Len())); err != nil {
		return s.Blame("topics", err)
	}
	if a.society.Psyche = r.psyche; namesModel(r.condition.Before.Mind) || namesModel(s.Mind) {
		r.psyche.MemoryLevel = sim.RecordEvents // for interviews; beside a model's calls they take little room
	}
	for t, topic := range s.Topics {
		r.scope = append(r.scope, formula.Numeric(topic.Name+attitude.HeardSuffix, func(i int) float64 {
			return float64(sim.Class(r.psyche.Heard(sim.Agent(i), t)))
		}))
		variable := formula.Variable{Name: topic.Name, Type: formula.Number, Get: func(i int) any { return r.psyche.Attitude(sim.Agent(i), t) }}
		if r.define(variable) != nil {
			r.notes = append(r.notes, "in formulas, "+topic.Name+
				" is the column, group or treatment of that name, and not the attitude; rename the topic to read both")
		}
	}
	return nil
}

func namesModel(m study.Mind) bool {
	return m.Model != study.Rules || slices.ContainsFunc(m.Routes, func(r study.Route) bool { return r.Model != "" && r.Model != study.Rules })
}

// watch returns a network that notes being read.
func (r *Run) watch(network sim.Network) sim.Network {
	if part := network.Part; part != nil {
		network.Part = func(ties [][2]sim.Agent, n int) [][2]sim.Agent {
			if !r.networkRead.Load() {
				r.networkRead.Store(true)
			}
			return part(ties, n)
		}
	}
	return network
}

// addCharacters returns nil unless the study has the key psyche.
func (a *assembly) addCharacters() (*personality.Characters, error) {
	s := a.condition.Study
	if s.Psyche == nil {
		return nil, nil
	}
	life, err := personality.New(*s.Psyche, a.society, s.StepLength)
	if err != nil {
		return nil, s.Blame(attitude.Name, err)
	}
	a.scope = append(a.scope, life.Scope()...)
	a.add(attitude.Name, life.Prologue())
	return life, nil
}
