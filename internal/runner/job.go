package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/engine/measure"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/mind"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// A job takes one run from step 0 to its end. Steps that the file already has
// are replayed and checked against it; later ones are committed.
type job struct {
	store.Run // as the session found it
	session   *Session
	condition *engine.Condition
	until     int // the number of steps to reach
	// again says that the run is only replayed: to check it, or to record what new outcomes need of each agent. Its status stays as it is.
	again bool

	run         *engine.Run
	begun, over bool
	hashes      []string
	writes      []func() error // waits for what is queued
	recent      []totals       // the start of the recent steps, and the end of each

	live      map[int][]json.RawMessage // from the file, by step
	given     int                       // live entries that the coming step has
	dirty     bool                      // a refused one may have changed the run
	advancing *request                  // that asked for the step under way
	stepped   time.Time                 // when that step began

	// The pace's lock guards these.
	turn     int // the latest turn that the pace gave it
	requests []*request
	closed   bool

	steps, decisions, missing atomic.Int64 // finished
	replayed                  atomic.Int64 // the steps that the file had, plus their decisions
	current                   mind.Tally   // of the step under way
	task                      atomic.Pointer[Task]
}

// totals are a run's, after so many steps.
type totals struct{ steps, decisions, missing int }

// drive is a job's whole course, if its run is made on this machine.
func (j *job) drive(ctx context.Context) (err error) {
	s := j.session
	s.pace.set(func(p *pace) { p.active++ })
	defer s.pace.set(func(p *pace) { p.active-- })
	for !j.over && !s.stopping.Load() {
		err = j.advance(ctx)
	}
	if err == nil {
		err = j.stop(errSiblingStopped)
	}
	j.close(err)
	return err
}

// advance runs one step, and ends the job if that was its last or failed.
func (j *job) advance(ctx context.Context) (err error) {
	defer func() { j.answer(err) }()
	if err = j.begin(ctx); err == nil {
		err = j.reopenStep()
	}
	if err == nil && j.run.Done() >= j.StepsDone {
		err = j.session.pace.wait(ctx, j)
	}
	if j.dirty {
		return j.rebuild(ctx)
	}
	if err == nil {
		err = j.run.Step(ctx)
	}
	if errors.Is(err, llm.ErrNotRecorded) {
		err = j.diverged(j.run.Done(), "asks for something that was not recorded")
	}
	if _, refused := errors.AsType[*llm.ConfigError](err); refused {
		err = &study.InputError{Err: err}
	}
	if err != nil {
		return j.stop(err)
	}
	all, missing := j.run.Decisions()
	return j.count(totals{j.run.Done(), all, missing})
}

// awaited returns a job that must catch up before this one's next step, since the two learn together; or nil.
func (j *job) awaited() *job {
	if j.run == nil || j.run.Done() < j.StepsDone {
		return nil
	}
	labels := j.run.Awaits()
	for _, other := range j.session.jobs {
		if labels != nil && other.Seed == j.Seed && int(other.steps.Load()) < j.run.Done() && slices.Contains(labels, other.condition.Label()) {
			return other
		}
	}
	return nil
}

// count notes a finished step, and ends the job if that was its last or failed.
func (j *job) count(now totals) error {
	j.current.Settled.Store(0)
	j.current.Asked.Store(0)
	j.steps.Store(int64(now.steps))
	j.decisions.Store(int64(now.decisions))
	j.missing.Store(int64(now.missing))
	if j.condition.Learns() {
		j.session.pace.set(func(*pace) {}) // other arms may wait for this step
	}
	if now.steps <= j.StepsDone && !j.session.replay {
		j.replayed.Store(int64(now.decisions + now.steps))
	}
	if err := j.checkMissing(now); err != nil || now.steps == j.until {
		return j.stop(err)
	}
	return nil
}

func (j *job) begin(ctx context.Context) (err error) {
	if j.begun {
		return nil
	}
	j.begun = true
	s := j.session
	if err := j.load(); err != nil {
		return err
	}
	minds := engine.Mind{Clients: s.clients, Run: j.ID, Recorded: len(j.hashes), Tally: &j.current}
	if j.again {
		minds.Recorded = j.Steps
	} else if err := j.claimRemote(); err != nil {
		return err
	}
	report := func(task string, done float64) { j.task.Store(&Task{task, done}) }
	if j.run, err = j.condition.Build(ctx, j.Seed, minds, engine.Sink{Commit: j.commit, Journal: s.File, Report: report}); err != nil {
		return &study.InputError{Err: fmt.Errorf("%w (with seed %d)", err, j.Seed)}
	}
	if j.again {
		return nil
	}
	err = s.File.SetStatus(j.ID, store.Running, "")
	if !j.run.People().Generates() {
		j.populate()
	}
	return err
}

// remotesInUse holds the job that has each real server, among all of this process's.
var remotesInUse sync.Map

func (j *job) claimRemote() error {
	if address := j.condition.Remote; address != "" {
		if _, taken := remotesInUse.LoadOrStore(address, j); taken {
			return &llm.PauseError{Reason: "another study is running on " + address + ", with the same accounts"}
		}
	}
	return nil
}

func (j *job) releaseRemote() { remotesInUse.CompareAndDelete(j.condition.Remote, j) }

// load reads what the file has of the run.
func (j *job) load() (err error) {
	j.recent = []totals{{}}
	if j.hashes, err = j.session.File.Hashes(j.ID); err == nil {
		j.live, err = j.session.File.Live(j.ID)
	}
	return err
}

func (j *job) populate() {
	if key, census := j.run.Census(); census != nil {
		j.writes = append(j.writes, j.session.File.Populate(j.ID, key, census))
	}
}

func (j *job) commit(record sim.Record) error {
	if record.Step == 0 && len(j.hashes) == 0 && j.run.People().Generates() {
		j.populate()
	}
	if j.advancing != nil {
		j.advancing.result.Record = record
	}
	return j.keep(record)
}

// keep checks a step that the file has. It lets a new one be written while the next is computed.
func (j *job) keep(record sim.Record) error {
	if record.Step < len(j.hashes) {
		if record.Hash != j.hashes[record.Step] {
			return j.diverged(record.Step, "has another hash")
		}
		if j.session.replay {
			record.Tables = slices.DeleteFunc(record.Tables, func(rows sim.Rows) bool { return rows.Table == measure.Table })
			j.session.replayed.Add(j.ID, record)
		} else if record.Step == j.Steps-1 {
			j.writes = append(j.writes, j.session.File.ReplaceRows(j.ID, record, measure.Table))
		}
		return nil
	}
	err := j.flush()
	j.writes = append(j.writes, j.session.File.Commit(j.ID, record))
	if watch := j.session.Watch; watch != nil && err == nil {
		watch(j.Run, record)
	}
	return err
}

func (j *job) flush() (err error) {
	for _, wait := range j.writes {
		err = cmp.Or(err, wait())
	}
	j.writes = nil
	return err
}

// stop ends a job that is under way, records why, and returns that.
func (j *job) stop(cause error) error {
	if j.over || !j.begun {
		return nil
	}
	j.over, j.run = true, nil
	j.releaseRemote()
	if err := j.flush(); err != nil {
		cause = err
	}
	if _, diverged := errors.AsType[*study.InputError](cause); diverged && j.again && !j.session.replay {
		return nil // the results say which outcomes lack it, and the rest need no replay
	}
	status, reason := store.Done, ""
	if cause != nil {
		j.session.stopping.Store(true)
		j.session.pace.set(func(*pace) {}) // so that runs that wait stop too
		status, reason = store.Failed, cause.Error()
	}
	// A file that this build cannot reproduce can still be resumed by its own.
	if _, input := errors.AsType[*study.InputError](cause); IsPause(cause) || input && j.StepsDone > 0 {
		status = store.Paused
	}
	if j.again {
		return cause
	}
	return cmp.Or(j.session.File.SetStatus(j.ID, status, reason), cause)
}

func (j *job) name() string { return fmt.Sprintf("arm %s, seed %d", j.condition.Label(), j.Seed) }

func (j *job) diverged(step int, how string) error {
	return &study.InputError{Err: fmt.Errorf("%s cannot be reproduced: step %d of %s %s. %s", j.session.File.Path, step, j.name(), how, otherBuild(j.Run))}
}

func otherBuild(r store.Run) string {
	return fmt.Sprintf("It was made by throng %s, and this is %s; use that build, or run the study afresh", r.Build, Build())
}
