package cluster

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/nats-io/nats.go"

	"github.com/throng/throng/internal/llm"
)

// A lease is one worker's try at a job.
type lease struct {
	*llm.Lease
	ctx    context.Context
	cancel context.CancelCauseFunc // after which it can only settle its calls
	job    *job
	worker string

	// The coordinator's lock guards these.
	answers map[uint64]*answer // by request, until the worker has them
	oldest  uint64
	silence int // beats
	heard   time.Time
	fault   error // of the coordinator's own, such as a reached budget, which another try would meet too
}

type answer struct {
	response
	ready chan struct{}
}

// release lets another worker have the job.
func (l *lease) release() {
	l.cancel(llm.ErrLapsed)
	l.End()
	if l.job.holder == l {
		l.job.holder = nil
	}
}

// receive answers a request, or says to ask again if it takes a while.
func (c *Coordinator) receive(m *nats.Msg) {
	var r request
	if decoder.Unmarshal(m.Data, &r) != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.listening.Err() != nil {
		respond(m, response{Verdict: obsolete})
		return
	}
	l, refusal := c.leaseOf(&r)
	if l == nil {
		respond(m, refusal)
		return
	}
	if c.idle, l.silence, l.heard = 0, 0, time.Now(); r.Oldest > l.oldest {
		l.oldest = r.Oldest
		maps.DeleteFunc(l.answers, func(n uint64, _ *answer) bool { return n < l.oldest })
	}
	if r.N < l.oldest { // an echo of one that is long answered
		return
	}
	a := l.answers[r.N]
	if a == nil {
		a = &answer{ready: make(chan struct{})}
		l.answers[r.N] = a
		c.serving.Go(func() {
			a.response = c.execute(l, &r)
			close(a.ready)
		})
	}
	c.serving.Go(func() {
		select {
		case <-a.ready:
			respond(m, a.response)
		case <-time.After(beat):
			respond(m, response{Verdict: pending})
		}
	})
}

func respond(m *nats.Msg, r response) {
	encoded, _ := cbor.Marshal(r) // texts and bytes
	_ = m.Respond(encoded)        // or else the worker asks again
}

// leaseOf finds or grants a request's lease. The caller holds the lock.
func (c *Coordinator) leaseOf(r *request) (*lease, response) {
	if l := c.leases[r.Lease]; l != nil {
		return l, response{}
	}
	mismatch, j := c.mismatch(r), c.jobs[r.Job]
	if c.workers[r.Worker] == nil {
		if c.workers[r.Worker] = new(workerRecord); mismatch != "" {
			c.Log.Warn("a worker was turned away", "reason", mismatch)
		} else {
			c.Log.Info("a worker joined", "worker", r.Worker)
		}
	}
	switch {
	case mismatch != "":
		return nil, response{Verdict: foreign, Error: mismatch}
	case j == nil || c.ctx.Err() != nil:
		return nil, response{Verdict: obsolete}
	case j.holder != nil || r.Op != string(opTake):
		return nil, response{Verdict: taken}
	}
	ctx, cancel := context.WithCancelCause(c.ctx)
	j.holder = &lease{Lease: c.hub.Lease(ctx), ctx: ctx, cancel: cancel, job: j, worker: r.Worker, answers: map[uint64]*answer{}}
	c.leases[r.Lease] = j.holder
	return j.holder, response{}
}

// An exchange is a request that is being carried out.
type exchange struct {
	*Coordinator
	*request
	reply any
	err   error
}

// serve carries out a request, if it is of this op.
func (o op[In, Out]) serve(x *exchange, do func(In) (Out, error)) {
	var in In
	if x.Op != string(o) {
		return
	} else if x.err = x.unpack(x.listening, x.Body, &in); x.err == nil {
		x.reply, x.err = do(in)
	}
}

func (c *Coordinator) execute(l *lease, r *request) response {
	x := &exchange{Coordinator: c, request: r}
	opTake.serve(x, func(none) (task, error) { return c.task(l), nil })
	opBeat.serve(x, func(none) (none, error) { return none{}, context.Cause(l.ctx) })
	opSteps.serve(x, func(all stepBatch) (none, error) { return none{}, l.receive(all) })
	opFinish.serve(x, func(e jobResult) (none, error) { c.finish(r.Lease, l, e); return none{}, nil })
	opFind.serve(x, func(key llm.Key) (*llm.Call, error) { return orNil(l.Find(key)) })
	opReserve.serve(x, l.Reserve)
	opSettle.serve(x, func(call llm.Call) (none, error) { return none{}, l.Settle(call) })
	opRelease.serve(x, func(id int64) (none, error) { return none{}, l.Release(id) })
	opValue.serve(x, func(name string) (*namedValue, error) {
		value, found, err := l.Value(name)
		return orNil(namedValue{name, value}, found, err)
	})
	opKeep.serve(x, func(k namedValue) ([]byte, error) { return l.Keep(k.Name, k.Value) })
	opVectors.serve(x, func(e embedding) ([][]float32, error) { return l.Vectors(e.Model, e.Texts) })
	opSaveVectors.serve(x, func(e embedding) (none, error) { return none{}, l.SaveVectors(e.Model, e.Texts, e.Vectors) })
	opWarn.serve(x, func(warning string) (none, error) { l.Warn(warning); return none{}, nil })
	var done response
	if x.err == nil {
		if done.Body, x.err = c.pack(c.ctx, x.reply); x.err == nil {
			return done
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if l.ctx.Err() == nil && l.fault == nil {
		l.fault = x.err
	}
	return response{Verdict: refused, Error: x.err.Error()}
}

func orNil[T any](value T, found bool, err error) (*T, error) {
	if !found {
		return nil, err
	}
	return &value, err
}

func (c *Coordinator) task(l *lease) task {
	if l.job.assignment == nil {
		return task{Calls: l.job.calls, Trial: l.job.trial, Study: c.study}
	}
	return task{Run: new(l.job.assignment.JobSpec()), Study: c.study}
}

func (l *lease) receive(all stepBatch) error {
	if l.job.assignment == nil {
		return errors.New("a worker sent steps for a job that is no run")
	} else if err := context.Cause(l.ctx); err != nil { // its steps may rest on late replies, which are not the ones that stand
		return err
	}
	for _, step := range all {
		if err := l.job.assignment.Receive(step); err != nil {
			return err
		}
	}
	return nil
}
