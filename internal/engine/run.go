package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"sync/atomic"

	"github.com/throng/throng/internal/agent/attitude"
	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/engine/coding"
	"github.com/throng/throng/internal/engine/narrator"
	"github.com/throng/throng/internal/engine/timeline"
	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/mind"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/internal/world"
	"github.com/throng/throng/sim"
)

// A Run is one simulation in memory. Its caller owns the loop.
type Run struct {
	condition *Condition
	seed      uint64
	mind      Mind
	sink      Sink
	kernel    *sim.Run

	people  *people.Population
	degrees func() []uint32
	psyche  *attitude.Store
	groups  []group
	bots    *botList

	worlds   []sim.NamedWorld // those that the study lists
	hosted   sim.NamedWorld   // the one that acts on remote
	remote   world.Remote     // or nil
	script   *timeline.World
	narrator *narrator.World // or nil
	codes    *coding.World
	place    string       // where agents live, which may be a template; or ""
	actions  []sim.Action // that the timeline can script
	retunes  []func()     // to call at the arm's from_step

	scope        formula.Scope
	scopeKeys    []string // of the first of those
	defined      []string // the names in scope that the study made
	placeholders *people.Placeholders
	templates    map[string]func(sim.Agent) string // by their text
	opening      bool                              // live entries are being prepared
	read         func(name string) ([]byte, error)

	before, after sim.Mind            // the arm's from_step
	coders        map[string]sim.Mind // by code
	embedder      *llm.Client         // or nil
	audits        sim.Table[mind.Audit]
	tables        mind.LearningTables
	training      *training // nil unless it learns

	savedReadings map[*study.Study]map[string]sim.Reading // in its surrogates' files
	resampled     []*mind.Surrogate                       // those that are fitted to saved answers

	// What building it found out, for checking.
	used        map[string]bool // inputs
	notes       []string
	placeNotes  []string
	origins     []string          // of its surrogates, in words
	chances     map[string]string // the first formula to compare random() with each threshold
	networkRead atomic.Bool
}

// A Sink takes what a run produces. The zero value keeps nothing, though [Run.Latest] still reads metrics.
type Sink struct {
	// Commit receives each finished step.
	Commit func(sim.Record) error
	// Journal records what worlds fetch from outside. Without one they can fetch nothing, and act on no real server.
	Journal llm.Journal
	// Report is told how far slow work before the first step has come, perhaps concurrently.
	Report func(task string, done float64)
}

// Build returns a run of the condition, ready for its first step. It is safe for concurrent use.
func (c *Condition) Build(ctx context.Context, seed uint64, mind Mind, sink Sink) (*Run, error) {
	c, err := c.drawn(seed)
	if err != nil {
		return nil, err
	}
	return c.build(ctx, seed, mind, sink, nil)
}

// build tells reserve, unless it is nil, of the bytes that the run will take.
func (c *Condition) build(ctx context.Context, seed uint64, mind Mind, sink Sink, reserve reserver) (_ *Run, err error) {
	r := c.plan.takeFirst(c, seed)
	if r == nil {
		if r, err = c.assemble(ctx, seed, reserve); err != nil {
			return nil, err
		}
	}
	r.mind, r.sink = mind, sink
	if options := c.plan.Options; r.remote != nil && sink.Journal != nil {
		if err := r.remote.Connect(r.hosted.World, options.Remote, mind.Recorded >= c.Study.Steps, options.Warn); err != nil {
			return nil, err
		}
	}
	return r, r.buildMinds()
}

// takeFirst hands over the run that checking assembled, if it is the one that is wanted; or else returns nil.
func (p *Plan) takeFirst(c *Condition, seed uint64) (r *Run) {
	p.firstMu.Lock()
	defer p.firstMu.Unlock()
	if p.first != nil && p.first.condition == c && p.first.seed == seed {
		r, p.first = p.first, nil
	}
	return r
}

// SkipFirstRun frees the memory that a plan holds for building its first condition with its first seed.
func (p *Plan) SkipFirstRun() { p.takeFirst(p.Conditions[0], p.Design.Base.Seed) }

func (r *Run) commit(record sim.Record) error {
	if r.sink.Commit == nil {
		return nil
	}
	return r.sink.Commit(record)
}

func (r *Run) report(task string, done float64) {
	if r.sink.Report != nil {
		r.sink.Report(task, done)
	}
}

// Done is the number of finished steps.
func (r *Run) Done() int { return r.kernel.Done() }

// Decisions counts the decisions so far, and those among them with no answer.
func (r *Run) Decisions() (all, missing int) { return r.kernel.Decisions() }

// Latest is the last value that a metric took, or NaN if it has had none.
func (r *Run) Latest(metric string) float64 { return r.kernel.Latest(metric) }

// Catalog is what the run's worlds declared.
func (r *Run) Catalog() sim.Catalog { return r.kernel.Catalog() }

// People are the run's agents.
func (r *Run) People() *people.Population { return r.people }

// Open adds live timeline entries, each a JSON object, to the start of the coming step.
// After an error the worlds may have changed, so the run must be built again.
func (r *Run) Open(entries []json.RawMessage) error {
	scheduled, err := r.condition.Live(entries, r.Done())
	if err != nil {
		return err
	}
	r.opening = true
	defer func() { r.opening = false }()
	return r.script.Open(scheduled, r.actions)
}

// Finish takes all the steps that are left.
func (r *Run) Finish(ctx context.Context) (err error) {
	for err == nil && r.Done() < r.condition.Study.Steps {
		err = r.Step(ctx)
	}
	return err
}

// Step runs the next step, under the settings that the arm has by then.
func (r *Run) Step(ctx context.Context) error {
	c, index := r.condition, r.kernel.Done()
	if r.training != nil {
		if err := r.prepareTraining(ctx); err != nil {
			return err
		}
	}
	if index == 0 {
		if err := r.startSurrogates(); err != nil {
			return err
		}
		if r.useSavedReadings(c.Before, r.before); r.sink.Commit == nil {
			r.kernel.DiscardRecords()
		}
	}
	if index == 0 && c.Before.Placebo || index == c.FromStep && c.Study.Placebo != c.Before.Placebo {
		r.kernel.Redraw()
	}
	if index == c.FromStep {
		r.useSavedReadings(c.Study, r.after)
		for _, retune := range r.retunes {
			retune()
		}
	}
	return cmp.Or(c.Study.Blame("", r.kernel.Step(ctx)), r.people.Withheld())
}
