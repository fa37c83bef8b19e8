package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/study"
)

// A Worker does the jobs of any study on a cluster, with its own model servers and keys.
type Worker struct {
	Config
	Name    string
	Runs    int // at once
	Options runner.Options

	*queue
	hub     *llm.Hub
	quit    context.CancelCauseFunc
	working sync.WaitGroup
	plans   plans
	// calls is how many calls its servers take at once, as the latest one said.
	calls atomic.Int64

	mu       sync.Mutex
	failures int                  // in a row
	resting  time.Time            // until then it leaves jobs to others
	gone     map[string]time.Time // when sessions were found to have no coordinator
}

// Work takes jobs until ctx ends, and then gives back those under way. It fails if it is turned away.
func (w *Worker) Work(ctx context.Context, link *Link) (err error) {
	if w.queue, err = link.open(ctx); err != nil {
		return err
	}
	w.hub, w.gone = w.Options.Connect().Unrecorded(llm.Budget{}), map[string]time.Time{}
	w.calls.Store(1)
	working, quit := context.WithCancelCause(ctx)
	w.quit = quit
	w.Log.Info("waiting for jobs", "cluster", link.URL, "worker", w.Name, "build", w.Build)
	w.working.Go(func() { w.pull(working, Decisions, w.calls.Load) })
	w.working.Go(func() { w.pull(working, Runs, func() int64 { return int64(w.Runs) }) })
	if w.working.Wait(); ctx.Err() != nil {
		return nil
	}
	return context.Cause(working)
}

// pull takes a kind of job whenever less than its limit is under way, and no sooner, since another worker may be idle.
func (w *Worker) pull(ctx context.Context, kind Kind, limit func() int64) {
	var load atomic.Int64
	loadChanged := make(chan struct{}, 1)
	addLoad := func(change int) {
		load.Add(int64(change))
		select {
		case loadChanged <- struct{}{}:
		default:
		}
	}
	for ctx.Err() == nil {
		if load.Load() >= limit() {
			select {
			case <-loadChanged:
			case <-ctx.Done():
			}
			continue
		}
		m := w.next(ctx, kind)
		if m == nil {
			continue
		}
		addLoad(1)
		w.working.Go(func() {
			defer addLoad(-1)
			w.handle(ctx, kind, m, addLoad)
		})
	}
}

// next waits a while for a job, and returns nil if none comes.
func (w *Worker) next(ctx context.Context, kind Kind) jetstream.Msg {
	w.mu.Lock()
	rest := time.Until(w.resting)
	w.mu.Unlock()
	if rest > 0 && !sleep(ctx, rest) {
		return nil
	}
	m, err := w.consumers[kind].Next(jetstream.FetchMaxWait(beat))
	switch {
	case w.conn.IsClosed():
		w.quit(&study.InputError{Err: errors.Join(errors.New("the cluster has closed the connection"), w.conn.LastError())})
	case err != nil && !errors.Is(err, nats.ErrTimeout) && sleep(ctx, 250*time.Millisecond):
		_, _ = w.open(ctx) // in case every node has restarted; if not, it is tried again
	}
	return m
}

// handle does one job, and tells the queue what became of it. If that is lost, the job only comes again.
func (w *Worker) handle(ctx context.Context, kind Kind, m jetstream.Msg, addLoad func(int)) {
	names := strings.Split(m.Subject(), ".")
	session, id := names[len(names)-2], names[len(names)-1]
	jobCtx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	l := &remoteJournal{queue: w.queue, subject: requestSubject(session), metrics: w.Metrics,
		header: request{Job: id, Worker: w.Name, Build: w.Build, Processor: runtime.GOARCH, Lease: rand.Text()}}
	l.job, l.fail = context.WithCancelCause(jobCtx)
	l.gone.Store(w.isGone(session))
	b, err := opTake.ask(ctx, l, none{})
	if err != nil {
		w.decline(session, m, err)
		return
	}

	w.Metrics.active.Inc()
	defer w.Metrics.active.Dec()
	alive, stopBeating := context.WithCancel(context.WithoutCancel(ctx))
	defer stopBeating()
	go func() {
		for sleep(alive, beat) {
			_ = m.InProgress()
			if _, err := opBeat.ask(alive, l, none{}); err != nil {
				cancel(err)
			}
		}
	}()
	values, err := w.perform(jobCtx, l, b, addLoad)

	end, outcome := jobResult{Values: values}, done
	if _, told := errors.AsType[*refusal](err); told || errors.Is(err, errGone) || err != nil && ctx.Err() != nil {
		end.Returned, outcome = true, stopped
	} else if err != nil {
		_, input := errors.AsType[*study.InputError](err)
		_, setting := errors.AsType[*llm.ConfigError](err)
		end, outcome = jobResult{Failure: err.Error(), Temporary: input || setting || runner.IsPause(err)}, failed
	}
	w.note(kind, id, outcome, err)
	switch _, unheard := opFinish.ask(context.WithoutCancel(ctx), l, end); {
	case errors.Is(unheard, errGone):
		w.decline(session, m, unheard)
	case err != nil:
		_ = m.Nak()
	default:
		_ = m.Ack()
	}
}

func (w *Worker) perform(ctx context.Context, l *remoteJournal, b task, addLoad func(int)) (ofTrial []float64, _ error) {
	if b.Trial != nil {
		return w.makeTrial(ctx, b)
	}
	hub := w.hub.Through(l, func(warning string) { _, _ = opWarn.ask(ctx, l, warning) }, l.fail) // a warning is not worth a failure
	if b.Run != nil {
		return nil, w.makeRun(ctx, l, hub, b)
	}
	return nil, w.makeCalls(ctx, hub, b.Calls, addLoad)
}

// decline passes over a job that the worker is not to do.
func (w *Worker) decline(session string, m jetstream.Msg, why error) {
	refusal, _ := errors.AsType[*refusal](why)
	switch {
	case errors.Is(why, errGone):
		w.mu.Lock()
		defer w.mu.Unlock()
		maps.DeleteFunc(w.gone, func(_ string, since time.Time) bool { return time.Since(since) > beat })
		if _, known := w.gone[session]; !known {
			w.gone[session] = time.Now()
		}
		_ = m.Term()
	case refusal != nil && refusal.verdict == obsolete:
		_ = m.Ack()
	case refusal != nil && refusal.verdict == foreign:
		_ = m.Nak()
		w.quit(&study.InputError{Err: fmt.Errorf("turned away: %w", refusal)})
	default:
		_ = m.NakWithDelay(beat)
	}
}

// isGone lets a worker drop all of a dead session's jobs, having waited for only one.
func (w *Worker) isGone(session string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return time.Since(w.gone[session]) < beat
}

// note logs how a job ended. After a failure the worker rests, for longer each time, so that one that is broken does not use up a job's tries.
func (w *Worker) note(kind Kind, job, outcome string, err error) {
	w.Metrics.jobs.WithLabelValues(string(kind), outcome).Inc()
	w.mu.Lock()
	defer w.mu.Unlock()
	switch outcome {
	case failed:
		w.resting, w.failures = time.Now().Add(250*time.Millisecond<<min(w.failures, 5)), w.failures+1
		w.Log.Error("a job failed", "kind", kind, "job", job, "error", err)
	case done:
		w.failures = 0
		w.Log.Log(context.Background(), routine(kind), "a job is done", "kind", kind, "job", job)
	default:
		w.Log.Info("a job was stopped", "kind", kind, "job", job, "reason", err)
	}
}
