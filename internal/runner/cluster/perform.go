package cluster

import (
	"cmp"
	"context"
	"reflect"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/runner"
)

// makeCalls makes a batch's calls. Each counts toward the worker's load until it is done, the last in place of the job.
func (w *Worker) makeCalls(ctx context.Context, hub *llm.Hub, calls []llm.RemoteCall, addLoad func(int)) error {
	clients := make([]*llm.Client, len(calls))
	for i, e := range calls {
		if i > 0 && reflect.DeepEqual(e.Config, calls[i-1].Config) {
			clients[i] = clients[i-1]
			continue
		}
		var err error
		if clients[i], err = hub.Client(e.Config); err != nil {
			return err
		}
	}
	addLoad(len(calls) - 1)
	w.calls.Store(int64(clients[0].Concurrency()))
	addLoad(0)
	defer addLoad(1)
	var group errgroup.Group
	for i, e := range calls {
		group.Go(func() error {
			defer addLoad(-1)
			return clients[i].Perform(ctx, e)
		})
	}
	return group.Wait()
}

// makeRun sends a run's steps as they gather, about once a second.
func (w *Worker) makeRun(ctx context.Context, l *remoteJournal, hub *llm.Hub, b task) error {
	const mostRows = 200_000
	plan, err := w.planOf(ctx, b, func(study bundle) (*runner.Plan, error) { return runner.Unpack(ctx, study.Bundle, w.Options) })
	if err != nil {
		return err
	}
	var gathered stepBatch
	rows, sent := 0, time.Now()
	send := func() error {
		_, err := opSteps.ask(ctx, l, gathered)
		gathered, rows, sent = nil, 0, time.Now()
		return err
	}
	err = plan.Perform(ctx, *b.Run, hub, l, func(step runner.RemoteStep) error {
		for _, table := range step.Tables {
			rows += table.Len
		}
		if gathered = append(gathered, step); rows < mostRows && time.Since(sent) < beat {
			return nil
		}
		return send()
	})
	if len(gathered) > 0 && ctx.Err() == nil {
		return cmp.Or(err, send())
	}
	return err
}

// plans keeps the study that a worker last made a run of, since checking one builds each of its arms.
type plans struct {
	mu   sync.Mutex
	name string
	plan *runner.Plan
}

func (w *Worker) planOf(ctx context.Context, b task, check func(bundle) (*runner.Plan, error)) (*runner.Plan, error) {
	p := &w.plans
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.name != b.Study.Object {
		var study bundle
		if err := w.unpack(ctx, b.Study, &study); err != nil {
			return nil, err
		}
		plan, err := check(study)
		if err != nil {
			return nil, err
		}
		p.name, p.plan = b.Study.Object, plan
	}
	return p.plan, nil
}
