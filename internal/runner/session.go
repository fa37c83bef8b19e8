package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/mind"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// A Session drives the runs of one results file that have work left.
type Session struct {
	File *store.File
	// Watch, if set before Run, is shown each new step as it is stored, perhaps for several runs at once.
	Watch func(store.Run, sim.Record)
	// Delegate, if set before Run, is left each run to have made elsewhere. It returns once that has all its steps, or cannot get them.
	Delegate func(context.Context, *Assignment) error

	plan     *Plan // nil if the file was finished
	options  Options
	hub      *llm.Hub
	clients  *engine.Clients
	jobs     []*job
	replay   bool
	replayed store.Checksums
	pace     pace
	coding   atomic.Pointer[Task] // while texts are being coded, after the runs
	coded    mind.Tally
	stopping atomic.Bool // one run has stopped, so the others stop at their step's end
}

// session takes over a file, and closes it on failure.
func (p *Plan) session(file *store.File, replay bool) (s *Session, err error) {
	runs, err := file.Runs()
	if err == nil {
		s, err = p.sessionOf(file, runs, replay)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return s, nil
}

func (p *Plan) sessionOf(file *store.File, runs []store.Run, replay bool) (*Session, error) {
	spent, err := file.Ledger()
	if err != nil {
		return nil, err
	}
	p.options.BaseURLs = p.Options.BaseURLs // less any that Ready found to be spare
	s := &Session{File: file, plan: p, options: p.options, hub: p.Options.Hub(file, p.Design.Base.Mind.Budget, spent), replay: replay}
	s.clients = &engine.Clients{Hub: s.hub}
	reader, err := analysis.NewReader(file)
	if err != nil {
		return nil, err
	}
	unrecorded, err := reader.Unrecorded()
	if err != nil {
		return nil, err
	}
	if s.replayed.Coded, err = file.Coded(); err != nil {
		return nil, err
	}
	for _, r := range runs {
		j := &job{session: s, Run: r, until: r.Steps, again: replay || slices.Contains(unrecorded, r.ID)}
		if j.condition, err = p.conditionOf(r); err != nil {
			return nil, err
		}
		if replay {
			j.until = r.StepsDone
		}
		if j.until == 0 || !j.again && r.Status == store.Done {
			continue
		}
		s.jobs = append(s.jobs, j)
	}
	if p.Learns() { // arms that were added since must go with their seeds
		slices.SortStableFunc(s.jobs, func(a, b *job) int { return cmp.Compare(a.Seed, b.Seed) })
	}
	if !slices.ContainsFunc(s.jobs, func(j *job) bool { return j.condition == p.Conditions[0] && j.Seed == p.Design.Base.Seed }) {
		p.SkipFirstRun()
	}
	p.ReadFrom(file.Input) // so that a live entry reads only what the file holds
	return s, nil
}

// Options are those that the session was opened with. Calls made with them share its budget.
func (s *Session) Options() Options {
	options := s.options
	options.hub, options.Sets = s.hub, nil
	return options
}

// Run drives every run to its end, and then codes their texts. See [IsPause] for errors that can be resumed from.
func (s *Session) Run(ctx context.Context) error {
	if len(s.jobs) == 0 {
		return s.code(ctx)
	}
	drive, limit := (*job).drive, s.parallel()
	if s.Delegate != nil && s.plan.Learns() {
		return &study.InputError{Err: errors.New("under mind.learn, runs learn from each other, so they stay on one machine; give --share decisions")}
	} else if s.Delegate != nil {
		drive, limit = (*job).delegate, mostDelegated
	}
	// Runs on this machine stop at their step's end, but those that are delegated must be called back.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var group errgroup.Group
	group.SetLimit(limit)
	failures := make([]error, len(s.jobs))
	for i, j := range s.jobs {
		if i > 0 && s.plan.Wave(j.Seed) > s.plan.Wave(s.jobs[i-1].Seed) {
			_ = group.Wait() // a failure stops the rest
		}
		group.Go(func() error {
			drive := drive
			if j.again {
				drive = (*job).drive
			}
			if failures[i] = drive(j, ctx); failures[i] != nil && s.Delegate != nil {
				cancel(errSiblingStopped)
			}
			return nil
		})
	}
	_ = group.Wait() // each job's error is in failures
	failures = slices.DeleteFunc(failures, func(err error) bool { return err == nil || errors.Is(err, errSiblingStopped) })
	if len(failures) > 0 {
		return failures[max(slices.IndexFunc(failures, func(err error) bool { return !IsPause(err) }), 0)]
	}
	if err := s.File.Verify(&s.replayed); err != nil {
		return &study.InputError{Err: err}
	}
	return s.code(ctx)
}

// Idle reports whether the session was opened with no step to take and no code to apply.
func (s *Session) Idle() bool {
	return len(s.jobs) == 0 && (s.plan == nil || s.replay || len(s.plan.Design.Base.Codes) == 0)
}

// Ending reports whether no run will take another step.
func (s *Session) Ending() bool {
	return s.stopping.Load() || !slices.ContainsFunc(s.jobs, func(j *job) bool { return j.steps.Load() < int64(j.until) })
}

// parallel is how many runs go at once: one for each worker under rules, and
// under a model enough to keep a server busy while some runs finish a step.
// Many small runs go as many at once, so that their steps share commits, which would otherwise take longer than the steps do.
func (s *Session) parallel() int {
	const many, small = 64, 1 << 20 // runs, and bytes
	n := s.plan.Options.Workers
	if slices.ContainsFunc(s.plan.Conditions, (*engine.Condition).CallsModels) || len(s.jobs) >= many && s.plan.LargestRun() < small {
		n = max(n, 16)
	}
	return max(int(min(int64(n), s.plan.RunsThatFit())), len(s.plan.Together()))
}

// Step runs one step of the first unfinished run that can take one, and reports whether any steps are left.
func (s *Session) Step(ctx context.Context) (more bool, err error) {
	unfinished := func(j *job) bool { return !j.over }
	if i := slices.IndexFunc(s.jobs, func(j *job) bool { return unfinished(j) && j.awaited() == nil }); i >= 0 {
		if err = s.jobs[i].advance(ctx); err == nil {
			err = s.jobs[i].flush()
		}
	}
	if more = err == nil && slices.ContainsFunc(s.jobs, unfinished); err == nil && !more {
		err = s.code(ctx)
	}
	return more, err
}

// Close pauses any run that is under way, and closes the file.
func (s *Session) Close() error {
	for _, j := range s.jobs {
		_ = j.stop(errSiblingStopped) // a failed write is reported by the file
	}
	return s.File.Close()
}

var errSiblingStopped = &llm.PauseError{Reason: "the study was stopped"}

// ByRequest reports whether a run's error says only that it was told to stop.
func ByRequest(reason string) bool {
	return reason == context.Canceled.Error() || reason == errSiblingStopped.Error()
}

// IsPause reports whether an error left the study resumable once its cause is
// gone: an interruption, a budget, a server's trouble or a full disk.
func IsPause(err error) bool {
	_, paused := errors.AsType[*llm.PauseError](err)
	_, unwritten := errors.AsType[*store.WriteError](err)
	return paused || unwritten || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}
