package cluster

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/runner"
)

// Config is what coordinators and workers both take.
type Config struct {
	Build   string // of Throng, which must be the same on all
	Log     *slog.Logger
	Metrics *Metrics
}

// A Coordinator has workers do a session's work, or a calibration's.
type Coordinator struct {
	Config
	*queue
	kind     Kind
	session  string // names its subjects, and is new each time, so that no earlier job is mistaken for one of its own
	hub      *llm.Hub
	study    payload
	requests *nats.Subscription
	calls    chan pendingCall

	ctx           context.Context // ends when no more is to be begun
	cancel        context.CancelCauseFunc
	listening     context.Context // outlasts it, until no more replies are awaited
	stopListening context.CancelFunc
	serving       sync.WaitGroup

	mu      sync.Mutex
	jobs    map[string]*job
	leases  map[string]*lease
	lastJob int
	workers map[string]*workerRecord // of those that have asked for a job
	idle    int                      // beats for which jobs have waited, and no lease has been heard from
}

// A job is on offer until it is over. The queue holds only its name.
type job struct {
	id, subject string
	calls       []llm.RemoteCall
	assignment  *runner.Assignment
	trial       *engine.Trial
	values      []float64 // that the trial gave, once it is over
	over        chan error

	posted bool   // the queue should have it
	holder *lease // or nil
	tries  int    // that count against it
}

var errClosing = &llm.PauseError{Reason: "the study was stopped"}

// Coordinate has a session share out one kind of work from now on. Close it before the session.
func Coordinate(ctx context.Context, link *Link, session *runner.Session, kind Kind, config Config) (*Coordinator, error) {
	c, err := newCoordinator(ctx, link, session.Hub(), kind, config)
	if err != nil {
		return nil, err
	}
	if kind == Runs {
		whole, err := session.Bundle()
		if err == nil {
			c.study, err = c.pack(ctx, bundle{Bundle: whole})
		}
		if err != nil {
			return nil, err
		}
		session.Delegate = func(ctx context.Context, a *runner.Assignment) error {
			return c.await(ctx, c.offer(&job{assignment: a}))
		}
	} else {
		c.hub.Relay(c.relay)
	}
	return c, c.start(ctx)
}

func newCoordinator(ctx context.Context, link *Link, hub *llm.Hub, kind Kind, config Config) (_ *Coordinator, err error) {
	c := &Coordinator{
		Config: config, kind: kind, session: rand.Text(), hub: hub, calls: make(chan pendingCall),
		jobs: map[string]*job{}, leases: map[string]*lease{}, workers: map[string]*workerRecord{},
	}
	c.queue, err = link.open(ctx)
	return c, err
}

func (c *Coordinator) start(ctx context.Context) (err error) {
	c.ctx, c.cancel = context.WithCancelCause(ctx)
	c.listening, c.stopListening = context.WithCancel(context.WithoutCancel(ctx))
	if c.requests, err = c.conn.Subscribe(requestSubject(c.session), c.receive); err != nil {
		return err
	}
	c.serving.Go(c.batch)
	c.serving.Go(c.watchLeases)
	c.serving.Go(c.watchQueue)
	return c.requests.SetPendingLimits(-1, -1)
}

func (c *Coordinator) offer(j *job) *job {
	c.mu.Lock()
	c.lastJob++
	j.id, j.over = strconv.Itoa(c.lastJob), make(chan error, 1)
	j.subject, c.jobs[j.id] = jobSubject(c.kind, c.session, j.id), j
	c.Metrics.offered.Inc()
	c.mu.Unlock()
	c.post(j)
	return j
}

// post queues a job. If that fails, watchQueue finds it missing.
func (c *Coordinator) post(j *job) {
	if _, err := c.js.Publish(c.ctx, j.subject, nil); err != nil && c.ctx.Err() == nil {
		c.Log.Info("a job was not queued, and will be again", "job", j.id, "error", err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	j.posted = true
}

func (c *Coordinator) await(ctx context.Context, j *job) error {
	select {
	case err := <-j.over:
		return err
	case <-ctx.Done():
		c.mu.Lock()
		defer c.mu.Unlock()
		c.end(j, nil)
		return context.Cause(ctx)
	}
}

// end takes a job off offer, and after an error lets no other begin. The caller holds the lock.
func (c *Coordinator) end(j *job, err error) {
	if c.jobs[j.id] == nil {
		return
	}
	delete(c.jobs, j.id)
	if c.Metrics.offered.Dec(); j.holder != nil {
		j.holder.cancel(llm.ErrLapsed)
	}
	if j.over <- err; err != nil {
		c.cancel(err)
	}
}

// watchLeases takes jobs from workers that have fallen silent. It counts its own beats
// and not the time, so that none is blamed for a pause of this machine's.
func (c *Coordinator) watchLeases() {
	for sleep(c.ctx, beat) {
		c.mu.Lock()
		for _, l := range c.leases {
			if l.silence++; l.silence > silentBeats && l.job.holder == l {
				l.release()
				c.retry(l, lost, jobResult{Failure: "it stopped answering, as it would if the job used up its memory", Temporary: true})
			}
		}
		if c.idle++; len(c.jobs) == 0 {
			c.idle = 0
		} else if c.idle == silentBeats {
			c.Log.Warn("jobs are waiting, and no worker is at work on any", "start one with", "throng worker --cluster "+c.URL)
		}
		c.mu.Unlock()
	}
}

// watchQueue posts again the jobs that the cluster has lost, or that a worker has dropped.
func (c *Coordinator) watchQueue() {
	for sleep(c.ctx, 2*beat) {
		c.mu.Lock()
		expected := slices.DeleteFunc(slices.Collect(maps.Values(c.jobs)), func(j *job) bool { return !j.posted || j.holder != nil })
		c.mu.Unlock()
		if len(expected) == 0 {
			continue
		}
		info, err := c.stream.Info(c.ctx, jetstream.WithSubjectFilter(jobSubject(c.kind, c.session, "*")))
		if err != nil {
			_, _ = c.open(c.ctx) // in case every node has restarted; if not, it is tried again
			continue
		}
		for _, j := range expected {
			c.mu.Lock()
			missing := info.State.Subjects[j.subject] == 0 && c.jobs[j.id] != nil && j.holder == nil
			c.mu.Unlock()
			if missing {
				c.post(j)
			}
		}
	}
}

// Close withdraws all jobs, and waits a while for calls in flight, whose replies are paid for.
func (c *Coordinator) Close() {
	c.cancel(errClosing)
	_ = c.stream.Purge(context.Background(), jetstream.WithPurgeSubject(jobSubject(c.kind, c.session, "*"))) // or else workers drop them
	for start := time.Now(); c.awaitsReplies() && time.Since(start) < llm.Grace; {
		time.Sleep(10 * time.Millisecond)
	}
	c.mu.Lock()
	c.stopListening()
	c.mu.Unlock()
	c.serving.Wait()
	_ = c.requests.Unsubscribe() // which fails only if the link is closed
	for _, l := range c.leases {
		l.End()
	}
	c.discard(c.study)
}

func (c *Coordinator) awaitsReplies() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, l := range c.leases {
		if l.job.holder == l && l.InFlight() > 0 && time.Since(l.heard) < silentBeats*beat {
			return true
		}
	}
	return false
}

// mismatch says why a worker cannot do this coordinator's jobs, if it cannot.
func (c *Coordinator) mismatch(r *request) string {
	switch {
	case r.Build != c.Build:
		return fmt.Sprintf("the study is run by throng %s, and worker %s is %s; install the same on both", c.Build, r.Worker, r.Build)
	case c.kind == Runs && r.Processor != runtime.GOARCH:
		return fmt.Sprintf("the study is run on %s, and worker %s is on %s, whose arithmetic may differ; "+
			"it can take only decisions, with --runs 0", runtime.GOARCH, r.Worker, r.Processor)
	}
	return ""
}
