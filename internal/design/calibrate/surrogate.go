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
	design, err := study.Load(c.Plan.Design.Source)
	if err == nil {
		c.Surrogate = content
		c.Plan, err = engine.CheckTrials(ctx, design, c.Plan.Read, content, c.Plan.Options)
	}
	return err
}
