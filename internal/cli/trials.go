package cli

import (
	"sync"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/runner"
)

// loadTrial checks a study for provisional runs. Unless out names their file, it is the study's name and a suffix.
func (c *console) loadTrial(given studyFlags, workers int, out, suffix string, force bool) (*runner.Plan, error) {
	design, err := engine.Load(given.Study, given.sets()...)
	if err != nil {
		return nil, badInput(err)
	}
	if out == "" {
		out = design.Base.Name + suffix + ".throng"
	}
	options := c.options(given.serverFlags, given.sets())
	options.Out, options.Force, options.Workers, options.Provisional = out, force, workers, true
	var warned sync.Map // the study is checked at several sizes
	warn := options.Warn
	options.Warn = func(warning string) {
		if _, again := warned.LoadOrStore(warning, true); !again {
			warn(warning)
		}
	}
	return runner.Check(c.ctx, design, options)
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
