// Package search finds the best of a study's arms within a budget, by successive halving (Karnin, Koren and Somekh 2013).
//
// In a study with factors, each arm at each combination of levels counts as an arm.
//
// Each round is a provisional study of the arms that are left, under new seeds, and takes the place of the round before it in
// one results file. The last is of the winner and the baseline alone. So the file ends as an ordinary study, whose effect
// rests on no draw that had a part in choosing the winner.
package search

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/internal/design"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/study"
)

// Options are a search's choices that are not in its study.
type Options struct {
	// Runs is the most work to do, counted in runs of the study's own size. With 0 that is left to mind.budget, or
	// if that sets no limit, it is as many as the study has.
	Runs  int
	Drive runner.Driver
	// Begin, if set, is told of each round that is about to run, and of how many there are.
	Begin func(r Round, number, of int)
}

// A Result is what `search --json` prints.
type Result struct {
	File     string `json:"file"`
	Outcome  string `json:"outcome"`
	Better   string `json:"better"`
	Winner   string `json:"winner"`
	Baseline string `json:"baseline"`
	// Effect is the winner's, from the last round alone. It is nil if that gave the outcome no value.
	Effect *analysis.Effect `json:"effect"`
	// Ranking lists the arms that competed, from the winner to those that were dropped first.
	Ranking  []Standing `json:"ranking"`
	Rounds   []Round    `json:"rounds"`
	Calls    int        `json:"calls"`
	CostUSD  *float64   `json:"cost_usd"` // nil if a price is unknown
	Warnings []string   `json:"warnings"`
}

// A searcher is a search under way.
type searcher struct {
	plan       *runner.Plan
	options    Options
	outcome    study.Outcome
	baseline   string
	candidates []string
	divisible  bool // a unit is one respondent, and not one run
	record
}

// Run searches a study's arms, or goes on with the search that its results file holds. The plan must be a [runner.Search].
func Run(ctx context.Context, p *runner.Plan, options Options) (*Result, error) {
	s, err := newSearcher(ctx, p, options)
	if err != nil {
		return nil, err
	}
	for i := 0; ; i++ {
		left := s.survivors(i)
		if i == len(s.Rounds) {
			round, err := s.nextRound(ctx, left)
			if err != nil {
				return nil, err
			}
			s.Rounds = append(s.Rounds, round)
		}
		if s.Rounds[i].Means != nil && len(left) > 1 {
			continue
		}
		if options.Begin != nil {
			options.Begin(s.Rounds[i], i+1, halvings(len(s.candidates))+1)
		}
		results, summary, err := s.play(ctx, &s.Rounds[i])
		if err != nil {
			return nil, err
		} else if len(left) == 1 {
			return s.conclude(results, summary), nil
		}
	}
}

func newSearcher(ctx context.Context, p *runner.Plan, options Options) (*searcher, error) {
	cells, outcomes := p.Design.Cells, p.Analysis.Outcomes
	s := &searcher{plan: p, options: options, baseline: cells[0].Name()}
	for i, c := range cells {
		if i > 0 && !p.Analysis.IsPlacebo(i) {
			s.candidates = append(s.candidates, c.Name())
		}
	}
	chosen := slices.IndexFunc(outcomes, func(o study.Outcome) bool { return o.Better != "" && len(o.By) == 0 })
	switch {
	case len(s.candidates) < 2:
		return nil, refuse("search needs at least two arms or levels besides the baseline and any placebo; add some, or use `throng run`")
	case chosen < 0:
		return nil, refuse("no outcome says which way is better; give one that has no `by`, as in `outcomes: [{metric: NAME, better: higher}]`")
	case p.Learns():
		return nil, refuse("under mind.learn, the first round would spend the whole budget; add --set mind.learn=false")
	}
	s.outcome = outcomes[chosen]
	s.divisible = design.Divisible(ctx, p, s.outcome)
	return s, s.load()
}

// study is the plan for some of the arms, at a round's size.
func (s *searcher) study(ctx context.Context, r Round) (*runner.Plan, error) {
	sets := []string{fmt.Sprint("seed=", r.Seed), fmt.Sprint("replicates=", r.Seeds)}
	if s.divisible {
		sets = append(sets, design.SetSize(r.Agents))
	}
	var dropped []string
	for _, c := range s.plan.Design.Cells {
		if !slices.Contains(r.Arms, c.Name()) {
			dropped = append(dropped, c.Name())
		}
	}
	for i, h := range s.plan.Analysis.Humans {
		if h.Arm != "" && !slices.Contains(r.Arms, h.Arm) { // the entry itself stays, since it keeps its column out of personas
			sets = append(sets, fmt.Sprintf("humans.%d.arm=", i))
		}
	}
	return s.plan.Without(ctx, dropped, sets...)
}

// play runs a round, and records it in the file both before and after, so that a search goes on with the same round whatever its budget has become.
func (s *searcher) play(ctx context.Context, r *Round) (_ *analysis.Results, _ runner.Summary, err error) {
	var summary runner.Summary
	p, err := s.study(ctx, *r)
	if err != nil {
		return nil, summary, err
	}
	session, err := p.Create()
	if err != nil {
		return nil, summary, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	s.plan = s.plan.Keeping()
	if err := s.save(session.File); err != nil {
		return nil, summary, err
	}
	results, err := session.Finish(s.options.Drive)
	if err == nil {
		summary, err = session.Summarize(0)
	}
	if err != nil {
		return nil, summary, err
	}
	r.Means = map[string]float64{}
	for _, l := range results.Levels {
		if l.Measures(s.outcome) {
			r.Means[l.Arm] = l.Estimate
		}
	}
	if len(r.Means) == 0 {
		return nil, summary, refuse("the outcome %s has no value in any arm, with %d agents and %d seeds; choose another, or raise the budget and give --force",
			s.outcome.Label(), r.Agents, r.Seeds)
	}
	s.noteHealth(results)
	spent := session.Progress().Ledger
	s.Spent = cost{float64(spent.Calls), spent.CostUSD}
	return results, summary, s.save(session.File)
}

// noteHealth keeps a warning for each arm whose mean rests on few of its answers, since the round that shows that will be replaced.
func (s *searcher) noteHealth(results *analysis.Results) {
	const many = 0.05
	for i, h := range results.Health {
		missing, all := float64(h.Missing.Total()), float64(h.Minds.Total())
		if arm := results.Plan.Cells[i].Arm; missing > many*all && !slices.Contains(s.Unanswered, arm) {
			s.Unanswered = append(s.Unanswered, arm)
		}
	}
}

func (s *searcher) conclude(last *analysis.Results, summary runner.Summary) *Result {
	ranking := s.ranking(len(s.Rounds) - 1)
	r := &Result{
		File: summary.File, Outcome: s.outcome.Label(), Better: s.outcome.Better, Winner: ranking[0].Arm, Baseline: s.baseline,
		Ranking: ranking, Rounds: s.Rounds, Calls: summary.Calls, CostUSD: summary.CostUSD, Warnings: last.Alerts(),
	}
	if i := slices.IndexFunc(last.Effects, func(e analysis.Effect) bool { return e.Measures(s.outcome) && e.Within == "" }); i >= 0 {
		r.Effect = &last.Effects[i]
	}
	if s.Unanswered != nil {
		r.Warnings = append(r.Warnings, "Over 5% of a round's answers were missing in "+strings.Join(s.Unanswered, ", ")+", which may have moved the ranking.")
	}
	return r
}

func refuse(format string, args ...any) error {
	return &study.InputError{Err: fmt.Errorf(format, args...)}
}
