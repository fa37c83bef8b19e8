package cli

import (
	"cmp"
	"sync"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/runner"
)

// loadTrial checks a study for provisional runs. Unless out names their file, a pilot's is the study's own.
func (c *console) loadTrial(given studyFlags, workers int, out string, trial runner.Trial, force bool) (*runner.Plan, error) {
	design, err := engine.Load(given.Study, given.sets()...)
	if err != nil {
		return nil, badInput(err)
	}
	if out == "" && trial == runner.Search {
		out = design.Base.Name + "-search.throng"
	}
	options := c.options(given.serverFlags, given.sets())
	options.Out, options.Force, options.Workers, options.Provisional = cmp.Or(out, design.Base.Name+".throng"), force, workers, trial
	var warned sync.Map // the study is checked at several sizes
	warn := options.Warn
	options.Warn = func(warning string) {
		if _, again := warned.LoadOrStore(warning, true); !again {
			warn(warning)
		}
	}
	plan, err := runner.Check(c.ctx, design, options)
	if err == nil {
		c.tellNotes(plan.Analysis)
	}
	return plan, err
}

// resumableTrial is [resumable] for a command whose --force would start again.
func resumableTrial(err error, forced bool) error {
	if forced && runner.IsPause(err) {
		return &pausedError{err, "the same command without --force, which repeats no finished call"}
	}
	return resumable(err)
}

// spendingWords says what some calls cost.
func spendingWords(calls int, usd *float64) string {
	switch {
	case calls == 0:
		return "no calls"
	case usd == nil:
		return count(calls, "call") + " of unknown price (set mind.price)"
	}
	return count(calls, "call") + " for " + dollars(*usd)
}
