package sim

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
)

// Config is everything that a run is made of.
type Config struct {
	Society
	Seed    uint64
	Clock   Clock
	Worlds  []NamedWorld // in the order they start and step
	Mind    Mind
	Record  Level
	Workers int // cores to use; never changes a result
	// Commit receives each finished step, and may keep it.
	Commit func(Record) error
	// Outside returns the value recorded under key, or records what fetch returns.
	Outside func(key string, fetch func() ([]byte, error)) ([]byte, error)
	// Reserve, if set, refuses bytes that will not fit.
	Reserve func(memory, disk int64) error
	// CheckTable, if set, refuses a name that a world gives a table.
	CheckTable func(world, table string) error
	// Publish, if set, is given each number that formulas may read of an agent, as it is declared. NaN is missing.
	Publish func(name string, of func(Agent) float64)
	// Report, if set, is told how far a [Preparer] has come, perhaps concurrently.
	Report func(task string, done float64)
}

// NamedWorld is a world under the name that keys its draws and events.
type NamedWorld struct {
	Name  string
	World World
}

// A Record is one finished step.
type Record struct {
	Step   int
	Hash   string // of all that has happened up to and including this step
	Tables []Rows // those that gained rows and that the record level keeps
}

// Catalog is what a run's worlds declared when they started.
type Catalog struct {
	Forms   []Form
	Metrics []Metric
	Actions []Action
	Tables  []TableInfo
	Notes   []string
	Needs   []Need
}

// A Run is one simulation. Its caller owns the loop, so it can pause, inspect
// or intervene between any two steps.
type Run struct {
	config               Config
	catalog              Catalog
	started              bool
	discarding, wordless bool
	done                 int
	hash                 []byte
	scratch              [4096]byte // for hashing
	err                  error

	tables          []*Rows
	events, details Table[eventRow]
	sums            Table[ProfileSum]
	counting        sync.Mutex
	counted         []decisionRow // in this step
	metrics         Table[metricRow]
	decisions       Table[decisionRow]
	tallies         map[[2]string]*tally // by world and action
	latest          map[string]float64
	observers       map[string][]func(*Step) // by metric
	measures        map[string]AgentMeasure
	bots            map[Agent]bool
	answerWeights   AnswerWeights
	watchers        []func(*Step, Form, []Response)
	responses       Table[responseRow]
	batches         int // in that table
	decided, missed int
	tasking         atomic.Bool // Step.Tasks has the cores
	redraws         uint64
}

// A StartError says which world could not start.
type StartError struct {
	World string
	Err   error
}

func (e *StartError) Error() string { return e.World + ": " + e.Err.Error() }
func (e *StartError) Unwrap() error { return e.Err }

// Start starts every world and returns the run, ready for its first step.
func Start(ctx context.Context, config Config) (_ *Run, err error) {
	defer catch(&err)
	r := &Run{config: config, tallies: map[[2]string]*tally{}, latest: map[string]float64{}, bots: map[Agent]bool{}}
	r.observers, r.measures = map[string][]func(*Step){}, map[string]AgentMeasure{}
	env := func(world string) *Env { return &Env{config.Society, r.step(ctx, world)} }
	r.events = NewTable[eventRow](env(""), "events", RecordEvents)
	r.details = NewDetail[eventRow](env(""), "events", RecordEvents)
	r.sums = NewTable[ProfileSum](env(""), "profile_sums", RecordMetrics)
	r.metrics = NewTable[metricRow](env(""), "metrics", RecordMetrics)
	r.decisions = NewTable[decisionRow](env(""), "decisions", RecordMetrics)
	r.responses = NewDetail[responseRow](env(""), "model_decisions", RecordEvents)
	for _, w := range config.Worlds {
		if r.fail(w.World.Start(env(w.Name))); r.err != nil {
			return nil, &StartError{w.Name, r.err}
		}
	}
	r.started = true
	return r, nil
}

// Catalog returns what the worlds declared.
func (r *Run) Catalog() Catalog { return r.catalog }

// Done is the number of finished steps.
func (r *Run) Done() int { return r.done }

// Decisions counts the decisions so far, and those among them with no answer. It leaves out learned ones, which would hide a failing model.
func (r *Run) Decisions() (all, missing int) { return r.decided, r.missed }

// Latest is the last value that a metric took, or NaN if it has had none.
func (r *Run) Latest(metric string) float64 { return (&Step{run: r}).Latest(metric) }

// Redraw gives later steps fresh randomness and fresh replies, as a placebo needs.
func (r *Run) Redraw() { r.redraws++ }

// DiscardRecords saves the time that rows and their hash take, in a run that is only read through [Run.Latest].
// Call it before the first step. It changes nothing that happens, but the steps' records then mean nothing.
func (r *Run) DiscardRecords() {
	r.discarding = true
	for _, rows := range r.tables {
		rows.discarded = true
	}
}

// Wordless reports whether no text of this run will be stored, or put to a model.
func (s *Step) Wordless() bool { return s.run.wordless }

// Step runs the next step in every world and commits it. After an error the
// run is in mid-step and can only be started again.
func (r *Run) Step(ctx context.Context) error {
	if r.err == nil && r.done >= r.config.Clock.Steps {
		return errors.New("sim: the run is over")
	}
	if r.err == nil {
		r.fail(r.advance(ctx))
	}
	return r.err
}

func (r *Run) advance(ctx context.Context) (err error) {
	defer catch(&err)
	if r.done == 0 && r.discarding {
		r.wordless = !slices.ContainsFunc(r.catalog.Forms, r.step(ctx, "").everWorded)
	}
	for _, w := range r.config.Worlds {
		if slow, ok := w.World.(Preparer); ok && r.done == 0 {
			if r.fail(slow.Prepare(r.step(ctx, w.Name))); r.err != nil {
				return r.err
			}
		}
	}
	for _, w := range r.config.Worlds {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		s := r.step(ctx, w.Name)
		if r.fail(w.World.Step(s)); r.err != nil {
			return r.err
		}
		s.measureEvents()
	}
	for _, row := range r.counted {
		r.decisions.Add(nil, row)
	}
	r.counted = r.counted[:0]
	return r.commit()
}

// commit hashes the step's rows, and hands over those that are to be stored.
func (r *Run) commit() error {
	record, h := Record{Step: r.done}, sha256.New()
	h.Write(r.hash)
	for _, table := range r.tables {
		if table.Len == 0 {
			continue
		}
		rows := table.take()
		if !rows.detail {
			rows.hashInto(h, &r.scratch)
		}
		if rows.stored {
			record.Tables = append(record.Tables, rows)
		}
	}
	r.hash = h.Sum(nil)
	record.Hash = hex.EncodeToString(r.hash[:16])
	if err := r.config.Commit(record); err != nil {
		return err
	}
	r.done++
	return nil
}

func (r *Run) step(ctx context.Context, world string) *Step {
	return &Step{Clock: r.config.Clock, World: world, Index: r.done, ctx: ctx, run: r}
}

// fail keeps the first error.
func (r *Run) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// catch turns a fault in a world into an error, so the steps before it are
// saved and other runs finish.
func catch(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("internal fault: %v\n%s", fault, debug.Stack())
	}
}
