package cluster

import (
	"context"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/llm/connect"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/study"
)

// CoordinateTrials has workers make the trials that [Coordinator.Try] is given. They take them as runs, and call no model.
// The plan and the surrogate are those of [engine.CheckTrials].
func CoordinateTrials(ctx context.Context, link *Link, plan *engine.Plan, surrogate []byte, config Config) (*Coordinator, error) {
	c, err := newCoordinator(ctx, link, connect.Options{}.Unrecorded(llm.Budget{}), Runs, config)
	if err == nil {
		c.study, err = c.pack(ctx, bundle{runner.Bundle{Source: plan.Design.Source, Inputs: plan.Extracts()}, surrogate})
	}
	if err != nil {
		return nil, err
	}
	return c, c.start(ctx)
}

// Try is [engine.Plan.Try] on a worker.
func (c *Coordinator) Try(ctx context.Context, t engine.Trial) ([]float64, error) {
	j := c.offer(&job{trial: &t})
	if err := c.await(ctx, j); err != nil {
		return nil, err
	}
	return j.values, nil
}

func (w *Worker) makeTrial(ctx context.Context, b task) ([]float64, error) {
	plan, err := w.planOf(ctx, b, func(whole bundle) (_ *runner.Plan, err error) {
		defer study.BlameInput(ctx, &err)
		design, err := study.Load(whole.Source)
		if err != nil {
			return nil, err
		}
		checked, err := engine.CheckTrials(ctx, design, whole.Read, whole.Surrogate, w.Options.Engine())
		if err != nil {
			return nil, err
		}
		checked.SkipFirstRun()
		return &runner.Plan{Plan: checked}, nil
	})
	if err != nil {
		return nil, err
	}
	return plan.Try(ctx, *b.Trial)
}
