package runner

import (
	"context"
	"errors"
	"slices"

	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/study"
)

// ErrHoldsResults refuses provisional runs in a file whose own runs are not.
var ErrHoldsResults = errors.New("already holds a study's results")

// A Trial is a kind of provisional study.
type Trial string

// Any study may take a pilot's place, but only a search may take a search's.
const (
	Pilot  Trial = "pilot"
	Search Trial = "search"
)

// trialOf is the [Options.Provisional] with which a file's runs were made.
func trialOf(file *store.File) Trial {
	var stored storedStudy
	_ = file.Meta(studyKey, &stored) // a file that cannot be read is no trial
	return stored.Provisional
}

// supersede drops a file's runs unless they are all the plan's too, as only provisional ones can fail to be.
// Their calls stay, so they are still charged to the budget, and are not paid for again.
func (p *Plan) supersede(file *store.File) error {
	runs, err := file.Runs()
	if err != nil || !slices.ContainsFunc(runs, func(r store.Run) bool { _, err := p.conditionOf(r); return err != nil }) {
		return err
	}
	dropped := map[string]bool{}
	for _, r := range runs {
		if !dropped[r.Arm] {
			dropped[r.Arm], err = true, errors.Join(err, file.DropArm(r.Arm))
		}
	}
	return err
}

// With checks the plan's study again with more overrides, each KEY=VALUE.
func (p *Plan) With(ctx context.Context, sets ...string) (*Plan, error) {
	return p.Without(ctx, nil, sets...)
}

// Without is [Plan.With] for a study that loses some cells; see [study.Source.Dropped].
func (p *Plan) Without(ctx context.Context, cells []string, sets ...string) (_ *Plan, err error) {
	defer study.BlameInput(ctx, &err)
	source := p.Design.Source
	source.Sets, source.Dropped = slices.Concat(source.Sets, sets), slices.Concat(source.Dropped, cells)
	design, err := study.Load(source)
	if err != nil {
		return nil, err
	}
	return Check(ctx, design, p.options)
}

// Keeping returns a plan that never replaces its results file, whatever [Options.Force] said.
func (p Plan) Keeping() *Plan {
	p.options.Force = false
	return &p
}

// Into returns a plan that has another results file.
func (p Plan) Into(out string) *Plan {
	p.options.Out = out
	return &p
}

// Replaces reports whether [Plan.Create] would replace a results file that is there.
func (p *Plan) Replaces() bool { return p.options.Force }

// Reload checks the study that a results file holds.
func Reload(ctx context.Context, file *store.File, options Options) (_ *Plan, err error) {
	defer study.BlameInput(ctx, &err)
	return storedPlan(ctx, file, options)
}

// A Driver runs a session to its end, as [Session.Run] does, and may show its progress.
type Driver func(*Session) error

// Finish drives the session and analyses its file, which stays open.
func (s *Session) Finish(drive Driver) (*analysis.Results, error) {
	if err := drive(s); err != nil {
		return nil, err
	}
	return analysis.Analyse(s.File)
}
