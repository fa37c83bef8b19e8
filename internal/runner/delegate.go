package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// A Bundle is all that another machine needs to make a session's runs.
type Bundle struct {
	Source study.Source
	Inputs map[string][]byte
}

// Read returns one of the inputs.
func (b Bundle) Read(name string) ([]byte, error) {
	if content, ok := b.Inputs[name]; ok {
		return content, nil
	}
	return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
}

// A JobSpec asks another machine for a run.
type JobSpec struct {
	store.Run
	Recorded int // steps, which may use only recorded replies
	Live     map[int][]json.RawMessage
}

// A RemoteStep is one step of a run that was made elsewhere. One that was only replayed has no rows.
type RemoteStep struct {
	sim.Record
	Decisions, Missing int // so far
	Population         string
	Census             *store.Census // with the first step, if the run's agents are stored
}

// An Assignment is a run that is being made elsewhere, perhaps more than once. It is safe for concurrent use.
type Assignment struct {
	mu  sync.Mutex
	job *job
	err error // why the run ended early
}

// mostDelegated is how many runs are on offer at once.
const mostDelegated = 1000

// Hub is what the session's calls go through.
func (s *Session) Hub() *llm.Hub { return s.hub }

// CallsModels reports whether a language model makes any of the session's decisions.
func (s *Session) CallsModels() bool {
	return slices.ContainsFunc(s.jobs, func(j *job) bool { return j.condition.CallsModels() })
}

// Bundle packs the session's study.
func (s *Session) Bundle() (Bundle, error) {
	if slices.ContainsFunc(s.plan.Conditions, func(c *engine.Condition) bool { return c.Remote != "" }) {
		return Bundle{}, &study.InputError{Err: errors.New("a run on a real server stays on the machine that has its tokens; " +
			"share out its decisions instead")}
	}
	inputs, err := s.File.Inputs()
	return Bundle{s.plan.Design.Source, inputs}, err
}

// String names the run.
func (a *Assignment) String() string { return a.job.name() }

// JobSpec says what is left to do.
func (a *Assignment) JobSpec() JobSpec {
	a.mu.Lock()
	defer a.mu.Unlock()
	return JobSpec{a.job.Run, len(a.job.hashes), a.job.live}
}

// Receive stores a step, or checks it against the step that is stored. After an error, the run has ended.
func (a *Assignment) Receive(step RemoteStep) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if j := a.job; !j.over {
		if a.err = j.receive(step); a.err != nil {
			a.err = cmp.Or(j.stop(a.err), a.err)
		}
	}
	return a.err
}

func (j *job) receive(step RemoteStep) error {
	seen := int(j.steps.Load())
	if step.Step > seen {
		return fmt.Errorf("%s: step %d came before step %d", j.name(), step.Step, seen)
	}
	if !j.begun {
		j.begun = true
		if err := j.session.File.SetStatus(j.ID, store.Running, ""); err != nil {
			return err
		}
	}
	if step.Census != nil && len(j.hashes) == 0 {
		j.writes = append(j.writes, j.session.File.Populate(j.ID, step.Population, func() store.Census { return *step.Census }))
	}
	if err := j.keep(step.Record); err != nil || step.Step < seen {
		return err
	}
	if step.Step == len(j.hashes) {
		j.hashes = append(j.hashes, step.Hash)
	}
	return j.count(totals{step.Step + 1, step.Decisions, step.Missing})
}

// delegate is a job's whole course, if its run is made elsewhere.
func (j *job) delegate(ctx context.Context) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	a := &Assignment{job: j}
	err := j.load()
	if err == nil {
		err = j.session.Delegate(ctx, a)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if j.over {
		return a.err
	}
	if err = cmp.Or(err, fmt.Errorf("%s came back unfinished", j.name())); ctx.Err() == nil {
		j.begun = true // so that its row says why
	}
	a.err = cmp.Or(j.stop(err), err)
	j.over = true
	return a.err
}

// Unpack checks a bundle's study, and that this machine can reach its models.
func Unpack(ctx context.Context, b Bundle, options Options) (_ *Plan, err error) {
	defer study.BlameInput(ctx, &err)
	design, err := study.Load(b.Source)
	if err != nil {
		return nil, err
	}
	options.SpareURLs = true
	p, err := engine.Check(ctx, design, b.Read, options.Engine())
	if err != nil {
		return nil, err
	}
	p.SkipFirstRun()
	return &Plan{Plan: p, options: options}, p.Ready()
}

// Perform makes a job's run from its first step, and sends each step as it ends.
func (p *Plan) Perform(ctx context.Context, spec JobSpec, hub *llm.Hub, journal llm.Journal, send func(RemoteStep) error) error {
	c, err := p.conditionOf(spec.Run)
	if err != nil {
		return err
	}
	var record sim.Record
	run, err := c.Build(ctx, spec.Seed, engine.Mind{Clients: &engine.Clients{Hub: hub}, Run: spec.ID, Recorded: spec.Recorded},
		engine.Sink{Journal: journal, Commit: func(r sim.Record) error { record = r; return nil }})
	if err != nil {
		return err
	}
	for i := range spec.Steps {
		if err := run.Open(spec.Live[i]); err != nil {
			return err
		}
		if err := run.Step(ctx); err != nil {
			return err
		}
		step := RemoteStep{Record: record}
		if step.Decisions, step.Missing = run.Decisions(); i < spec.Recorded {
			step.Tables = nil
		} else if i == 0 {
			if key, census := run.Census(); census != nil {
				step.Population, step.Census = key, new(census())
			}
		}
		if err := send(step); err != nil {
			return err
		}
	}
	return nil
}
