package analysis

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/engine/measure"
	"github.com/throng/throng/internal/engine/treatment"
	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/results/store"
)

// A Reader reads a results file's plan, runs and agents.
type Reader struct {
	File *store.File
	Plan Plan
	Runs []Run

	populations   populations
	humans        humanFiles
	profileScopes map[int64]formula.Scope                             // by population
	assigned      map[assignment][]int                                // each agent's level, or -1
	measures      map[agentMeasure]map[int64]map[int]float64          // by run and agent
	recordings    map[measure.Recording]map[int64]map[int]observation // the same
	sheets        map[string]map[int64]answerSheet                    // by probe and run
	corpora       map[string]*corpus                                  // by code
	learning      func() (learned, error)                             // of the finished runs
}

// A Run is a stored run and the index of its cell in the plan.
type Run struct {
	store.Run
	Cell int
}

type assignment struct {
	run       int64
	treatment string
}

// Society is a run's agents, and the variables that a filter can read of them.
type Society struct {
	*store.Agents
	Scope formula.Scope
}

// NewReader reads the plan and the runs.
func NewReader(file *store.File) (*Reader, error) {
	r := &Reader{
		File: file, profileScopes: map[int64]formula.Scope{}, measures: map[agentMeasure]map[int64]map[int]float64{},
	}
	r.recordings, r.corpora = map[measure.Recording]map[int64]map[int]observation{}, map[string]*corpus{}
	r.humans.read, r.sheets = file.Input, map[string]map[int64]answerSheet{}
	r.learning = sync.OnceValues(func() (learned, error) { return r.readLearning(r.Finished()) })
	var err error
	if r.Plan, err = readPlan(file); err != nil {
		return nil, err
	}
	runs, err := file.Runs()
	for _, run := range runs {
		cell := slices.IndexFunc(r.Plan.Cells, func(c Cell) bool { return c.Arm == run.Arm && c.Factors == run.Factors })
		if cell < 0 {
			return nil, fmt.Errorf("%s is damaged: its plan has no arm %s", file.Path, run.Arm)
		}
		r.Runs = append(r.Runs, Run{run, cell})
	}
	return r, err
}

// Finished returns the runs that results rest on, by id.
func (r *Reader) Finished() []Run {
	return slices.DeleteFunc(slices.Clone(r.Runs), func(run Run) bool { return run.Status != store.Done })
}

// cellsOf gives each run's cell. A study that is being extended may have rows of runs that are not in it.
func cellsOf(runs []Run) map[int64]int {
	cells := map[int64]int{}
	for _, run := range runs {
		cells[run.ID] = run.Cell
	}
	return cells
}

// person numbers the people of a study, so that one who is several agents, under one seed or several, counts once.
func (r *Reader) person(run Run, society *Society, agent int) int64 {
	switch c := &r.Plan.Cells[run.Cell]; {
	case agent >= c.Agents-c.Added && agent < c.Agents:
		return int64(c.Agents - c.Added - 1 - agent) // below 0
	case c.SamePeople:
		return int64(agent)
	case c.Resampled:
		return society.ProfileNumbers[agent]
	}
	return int64(run.Seed-r.Plan.Seeds[0])<<32 + int64(agent)
}

// Society reads a run's agents.
func (r *Reader) Society(run Run) (*Society, error) {
	if run.Population == 0 || r.Plan.Cells[run.Cell].Record == "metrics" {
		return nil, fmt.Errorf("%s holds no agents for run %d: it has not started, or has record: metrics", r.File.Path, run.ID)
	}
	base, err := r.populations.get(r.File, run.Population)
	if err != nil {
		return nil, err
	}
	if err := r.loadAssignments(); err != nil {
		return nil, err
	}
	assigned := r.Plan.Cells[run.Cell].assignedScope(func(name string) []int { return r.assigned[assignment{run.ID, name}] })
	society := &Society{base.Agents, slices.Concat(base.Scope, assigned)}
	for _, m := range r.Plan.Cells[run.Cell].agentMeasures() {
		byRun, err := r.readMeasure(m)
		if err != nil {
			return nil, err
		}
		society.Scope = append(society.Scope, m.variable(byRun[run.ID]))
	}
	return society, nil
}

// assignedScope gives formulas the cell's groups and treatments. levelsOf lists the agents' levels
// in one: an index, or -1 for those who have no row. It may stop short of the last agents.
func (c Cell) assignedScope(levelsOf func(name string) []int) (scope formula.Scope) {
	level := func(name string) func(int) int {
		levels := levelsOf(name)
		return func(i int) int {
			if i < len(levels) {
				return levels[i]
			}
			return -1
		}
	}
	for _, name := range c.Groups {
		of := level(name)
		scope = append(scope, treatment.Group(name, func(i int) bool { return of(i) >= 0 }))
	}
	for _, t := range c.Treatments {
		if t.World == "" {
			scope = append(scope, treatment.Variable(t.Name, t.Levels, level(t.Name)))
		}
	}
	return scope
}

func scopeOf(columns []people.Column, agents *store.Agents) formula.Scope {
	degree := formula.Variable{Name: ByDegree, Type: formula.Number, Get: func(i int) any { return agents.Degrees[i] }}
	scope := people.ScopeOf(columns, func(i int) string { return agents.Profiles[i] })
	for i := range columns {
		scope[i].Get = oncePerProfile(scope[i].Get, agents.ProfileNumbers)
	}
	return append(formula.Scope{degree}, scope...)
}

// oncePerProfile keeps a column's values, since finding a profile by its text is slow. The result is safe for concurrent use.
func oncePerProfile(get func(agent int) any, profiles []int64) func(agent int) any {
	kept := sync.OnceValue(func() []atomic.Pointer[any] { return make([]atomic.Pointer[any], slices.Max(profiles)+1) })
	return func(agent int) any {
		value := &kept()[profiles[agent]]
		if value.Load() == nil {
			value.Store(new(get(agent)))
		}
		return *value.Load()
	}
}

func (r *Reader) loadAssignments() error {
	if r.assigned != nil {
		return nil
	}
	r.assigned = map[assignment][]int{}
	levelsOf := map[assignment][]string{}
	for _, run := range r.Runs {
		for _, t := range r.Plan.Cells[run.Cell].Treatments {
			levelsOf[assignment{run.ID, t.Name}] = t.Levels
		}
		for _, name := range r.Plan.Cells[run.Cell].Groups {
			levelsOf[assignment{run.ID, name}] = []string{treatment.Member}
		}
	}
	return store.Each(r.File, func(a *struct {
		Run              int64
		Treatment, Level string
		Agent            int
	}) {
		key := assignment{a.Run, a.Treatment}
		for len(r.assigned[key]) <= a.Agent {
			r.assigned[key] = append(r.assigned[key], -1)
		}
		r.assigned[key][a.Agent] = slices.Index(levelsOf[key], a.Level)
	}, "SELECT run, treatment, agent, level FROM assignments")
}

// Where a results file keeps its Plan, and the study with what was done to it since.
const (
	PlanKey  = "plan"
	StudyKey = "study"
)

// planFormat is the Format of the plans that this build writes.
const planFormat = 1

func readPlan(file *store.File) (p Plan, err error) {
	var study struct {
		Amendments []struct{ Arm, Parent string }
	}
	if err := errors.Join(file.Meta(PlanKey, &p), file.Meta(StudyKey, &study)); err != nil {
		return p, err
	}
	for _, a := range study.Amendments {
		for i := range p.Cells {
			if a.Parent != "" && p.Cells[i].Arm == a.Arm {
				p.Cells[i].Parent = a.Parent
			}
		}
	}
	if p.Format == 0 {
		if err := p.migrate(file); err != nil {
			return p, err
		}
	}
	if err := p.resolve(); err != nil {
		return p, fmt.Errorf("%s is damaged: %w", file.Path, err)
	}
	return p, nil
}
