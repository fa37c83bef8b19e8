package power

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/throng/throng/internal/design"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/study"
)

// The sizes of a pilot, unless another is asked for.
const (
	pilotSeeds       = 8
	pilotRespondents = 200
)

// A Pilot is finished runs, and what must be known of their study to plan a larger one.
type Pilot struct {
	results *analysis.Results
	file    string
	ran     Size // with what it cost
	written Size // of the study that is being planned
	// resize says that the study is to grow by agents. Otherwise it grows by seeds.
	resize bool
	// If agents are drawn from real people, there are so many, who by their weights are worth so many.
	people int
	worth  float64
	// everyone is the overrides that ask each of those people once, or nil if none do.
	everyone []string
	study    *study.Study // nil if it was not needed

	spent llm.Ledger // all that its file has charged to the budget
	sets  []string   // that make its study from the user's
	// other is a pilot with another number of agents. If there is none, untried says why.
	other   *Pilot
	untried string
}

// Run makes a study's pilot, of so many seeds or respondents; 0 chooses. The plan must be a [runner.Pilot],
// so that the study itself can take over the results file, at any size, and reuse the calls.
func Run(ctx context.Context, p *runner.Plan, units int, drive runner.Driver) (_ *Pilot, err error) {
	first := p.Analysis.Cells[0]
	switch {
	case p.Learns():
		return nil, refuse("under mind.learn, a pilot would spend the whole budget; add --set mind.learn=false, or give a results file as the pilot")
	case len(p.Conditions) == 1 && len(first.Treatments) == 0:
		return nil, refuse(nothingCompared)
	}
	written, resize := Size{Seeds: len(p.Analysis.Seeds), Agents: first.Agents}, design.Divisible(ctx, p, p.Analysis.Outcomes...)
	sets := []string{fmt.Sprint("replicates=", cmp.Or(units, pilotSeeds))}
	switch respondents := cmp.Or(units, min(pilotRespondents, written.Seeds*written.Agents)); {
	case resize && first.SamePeople && respondents >= first.Agents:
		sets = []string{"replicates=1"}
	case resize:
		sets = []string{"replicates=1", design.SetSize(respondents)}
	case units == 0 && !slices.ContainsFunc(p.Analysis.Outcomes, byRun(p.Analysis)):
		sets = []string{fmt.Sprint("replicates=", min((pilotRespondents+first.Agents-1)/first.Agents, pilotSeeds))}
	}
	small, err := p.With(ctx, sets...)
	if err != nil {
		return nil, err
	}
	session, err := small.Create()
	if errors.Is(err, runner.ErrHoldsResults) {
		return nil, refuse("%s already holds a study's results; name that file in place of the study to use them as the pilot, or choose another with --out", p.Out())
	} else if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	results, err := session.Finish(drive)
	if err != nil {
		return nil, err
	}
	pilot, err := measure(session.File, results)
	if err != nil {
		return nil, err
	}
	pilot.written, pilot.resize, pilot.spent = written, resize, session.Progress().Ledger
	pilot.describePeople(p)
	return pilot, nil
}

// byRun reports of an outcome whether a whole run is one observation of it.
func byRun(plan analysis.Plan) func(study.Outcome) bool {
	return func(o study.Outcome) bool { return !plan.ByRespondent(o) }
}

// Read takes a results file as the pilot. Its study grows by seeds, which add to the file.
func Read(ctx context.Context, file *store.File, options runner.Options) (*Pilot, error) {
	results, err := analysis.Analyse(file)
	if err != nil {
		return nil, err
	}
	pilot, err := measure(file, results)
	if err != nil || !results.Plan.Cells[0].Resampled {
		return pilot, err
	}
	p, err := runner.Reload(ctx, file, options) // only the study knows how many people there are to draw
	if err == nil {
		pilot.describePeople(p)
	}
	return pilot, err
}

func (p *Pilot) describePeople(plan *runner.Plan) {
	pool := plan.Conditions[0].Pool()
	p.study, p.people, p.worth = plan.Design.Base, pool.Profiles(), pool.EffectiveRows()
	if population := p.study.Population; p.resize && population.File != "" && population.Pool == nil {
		if p.everyone = []string{"replicates=1"}; population.Size != nil {
			p.everyone = append(p.everyone, "population.size=")
		}
	}
}

// measure works out a pilot's size and cost.
func measure(file *store.File, results *analysis.Results) (*Pilot, error) {
	plan, finished := results.Plan, 0
	for _, r := range results.Runs {
		if r.Status == store.Done {
			finished++
		}
	}
	if finished < len(results.Runs) {
		return nil, refuse("%s has %d unfinished runs, so its cost is not known; finish them with `throng resume %[1]s`", file.Path, len(results.Runs)-finished)
	}
	// The calls of runs that an earlier pilot made belong to no run. Some may have been reused and some not, so the model's decisions are counted instead.
	spent, err := store.One[struct {
		Calls, Inherited int
		Each             *float64
	}](file, `SELECT count(*) AS calls, count(*) - count(run) AS inherited, CASE count(*) WHEN count(cost_usd) THEN coalesce(avg(cost_usd), 0) END AS each
		FROM calls WHERE run IS NOT NULL OR purpose IN (SELECT DISTINCT world || '.' || kind FROM decisions)`)
	if spent.Inherited > 0 {
		spent.Calls = 0
		for mind, decisions := range results.HealthTotal().Minds {
			if analysis.IsModel(mind) {
				spent.Calls += decisions
			}
		}
	}
	p := &Pilot{results: results, file: file.Path, written: Size{Seeds: len(plan.Seeds), Agents: plan.Cells[0].Agents}}
	p.untried = "that takes a second pilot, for which you must name the study"
	if p.ran = p.written; spent.Each != nil {
		p.ran.CostUSD = new(*spent.Each * float64(spent.Calls))
	}
	p.ran.Calls = spent.Calls
	return p, err
}

func refuse(format string, args ...any) error {
	return &study.InputError{Err: fmt.Errorf(format, args...)}
}
