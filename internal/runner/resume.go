package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/study"
)

// Resume opens a results file to go on with its unfinished runs. options.Sets
// may change only what cannot alter a run, such as the budget.
func Resume(ctx context.Context, path string, options Options) (*Session, error) {
	options.Sets = asRaises(options.Sets)
	return reopen(ctx, path, options, false)
}

// Replay opens a results file to run its finished steps again from recorded
// answers, with no writes or calls, and compare their hashes and rows.
func Replay(ctx context.Context, path string, options Options) (*Session, error) {
	return reopen(ctx, path, options, true)
}

// analysed reports whether a file holds all that its outcomes and codes need of its finished runs.
func analysed(file *store.File) (bool, error) {
	r, err := analysis.NewReader(file)
	if err != nil {
		return false, err
	}
	unrecorded, err := r.Unrecorded()
	codes, codesErr := uncoded(r)
	return unrecorded == nil && codes == nil, errors.Join(err, codesErr)
}

func reopen(ctx context.Context, path string, options Options, replay bool) (_ *Session, err error) {
	defer study.BlameInput(ctx, &err)
	file, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	runs, err := file.Runs()
	finished := !slices.ContainsFunc(runs, func(r store.Run) bool { return r.Status != store.Done })
	if err == nil && finished {
		finished, err = analysed(file)
	}
	if err == nil && !replay && finished && len(options.Sets) == 0 {
		return &Session{File: file, options: options}, nil
	}
	if err == nil && !replay {
		if err := file.Close(); err != nil {
			return nil, err
		}
		if file, err = store.Edit(path); err != nil {
			return nil, err
		}
	}
	var p *Plan
	if err == nil {
		p, err = storedPlan(ctx, file, options)
	}
	for i := 0; err == nil && i < len(runs); i++ {
		if _, err = p.conditionOf(runs[i]); err != nil && len(options.Sets) == 0 && runs[i].Build != Build() {
			err = fmt.Errorf("%s cannot be reproduced, since this build reads its study or its inputs differently. %s", path, otherBuild(runs[i]))
		} else if err != nil {
			err = fmt.Errorf("%s cannot go on that way: %w; resume can set mind.budget, price, tier, concurrency, requests_per_minute, "+
				"timeout, endpoints and max_failures, the like under a route, outcomes and codes that no run reads, and raise max_tokens or replicates", path, err)
		}
	}
	if err == nil && !replay {
		if err = p.ReadyToRun(); err == nil && slices.ContainsFunc(options.Sets, raisesMaxTokens.MatchString) {
			err = p.raiseCaps(file)
		}
		if err == nil {
			err = p.save(file)
		}
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return p.session(file, replay)
}
