package engine

import (
	"context"
	"fmt"
	"strings"

	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// A Trial is a run of a study's baseline in memory, with some values for its parameters.
type Trial struct {
	Values   []string
	Seed     uint64
	Readings []Reading // in the order of their steps
}

// A Reading is a metric at the end of a step.
type Reading struct {
	Metric string
	Step   int
}

// CheckTrials checks a study for trials, and ignores any fit that it has.
// With a surrogate's file, the plan has only the baseline, and the surrogate answers in the place of the study's mind.
func CheckTrials(ctx context.Context, design *study.Design, fetch func(string) ([]byte, error), surrogate []byte, options Options) (*Plan, error) {
	const name = "the calibration's surrogate"
	if options.Draws = [][]string{}; surrogate == nil {
		return Check(ctx, design, fetch, options)
	}
	design.Cells = design.Cells[:1]
	for _, s := range []*study.Study{design.Cells[0].Before, design.Cells[0].Study} {
		s.Mind = study.Mind{Surrogate: name, MaxFailures: s.Mind.MaxFailures}
		s.Mind.Model = study.Rules
	}
	return Check(ctx, design, func(file string) ([]byte, error) {
		if file == name {
			return surrogate, nil
		}
		return fetch(file)
	}, options)
}

// Try makes a trial, and returns a value for each reading; NaN if the metric had none. It is safe for concurrent use.
func (p *Plan) Try(ctx context.Context, t Trial) (values []float64, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil && ctx.Err() == nil {
			err = &study.InputError{Err: fmt.Errorf("%w (in a trial with the values %s)", err, strings.Join(t.Values, ", "))}
		}
	}()
	condition, err := p.Conditions[0].With(t.Values)
	if err != nil {
		return nil, err
	}
	run, err := condition.WithRecord(sim.RecordMetrics).Build(ctx, t.Seed, Mind{}, Sink{})
	if err != nil {
		return nil, err
	}
	for _, r := range t.Readings {
		for run.Done() <= r.Step {
			if err := run.Step(ctx); err != nil {
				return nil, err
			}
		}
		values = append(values, run.Latest(r.Metric))
	}
	return values, nil
}
