package calibrate

import (
	"context"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/study"
)

// Baseline reads the study again, with its first condition alone.
func (c *Calibration) Baseline() (*study.Design, error) {
	design, err := study.Load(c.Plan.Design.Source)
	if err == nil {
		design.Cells = design.Cells[:1]
	}
	return design, err
}

// UseSurrogate has trials answered by a surrogate's file, in the place of the study's own mind.
func (c *Calibration) UseSurrogate(ctx context.Context, content []byte) error {
	const name = "the calibration's surrogate"
	design, err := c.Baseline()
	if err != nil {
		return err
	}
	baseline, read := design.Cells[0], c.Plan.Read
	for _, s := range []*study.Study{baseline.Before, baseline.Study} {
		s.Mind = study.Mind{Surrogate: name, MaxFailures: s.Mind.MaxFailures}
		s.Mind.Model = study.Rules
	}
	c.Plan, err = engine.Check(ctx, design, func(file string) ([]byte, error) {
		if file == name {
			return content, nil
		}
		return read(file)
	}, c.Plan.Options)
	return err
}
