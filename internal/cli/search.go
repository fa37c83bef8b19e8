package cli

import (
	"errors"
	"fmt"

	"github.com/throng/throng/internal/design/search"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/runner"
)

type searchCommand struct {
	studyFlags
	Runs  int    `placeholder:"N" help:"The most work to do, in runs of the study's size. The default is all of mind.budget, or else the study's own runs."`
	Out   string `placeholder:"FILE" help:"The results file. The default is NAME-search.throng."`
	Force bool   `help:"Replace the results file if there is one."`
	engineFlags
	jsonFlag
}

func (s *searchCommand) Run(c *console) error {
	if s.Runs < 0 {
		return badInput(errors.New("--runs is a number of runs, as in 200"))
	}
	plan, err := c.loadTrial(s.studyFlags, s.Workers, s.Out, runner.Search, s.Force)
	if err != nil {
		return err
	}
	result, err := search.Run(c.ctx, plan, search.Options{Runs: s.Runs, Drive: c.watch, Begin: func(r search.Round, number, of int) {
		c.tell("Round %d of %d: %s, each with %s.", number, of, count(len(r.Arms), "arm"), roundWords(r))
	}})
	if err != nil {
		return resumableTrial(err, s.Force)
	}
	for _, warning := range result.Warnings {
		c.tell("Warning: %s", warning)
	}
	if s.JSON {
		err = c.sayJSON(result)
	} else {
		c.saySearch(result)
	}
	return errors.Join(err, withResults(result.File, func(file *store.File) error {
		results, err := analysis.Analyse(file)
		if err == nil {
			c.writePage(file, results, s.JSON)
		}
		return err
	}))
}

func roundWords(r search.Round) string {
	return count(r.Seeds, "seed") + " of " + count(r.Agents, "agent")
}

func (c *console) saySearch(r *search.Result) {
	const leaders = 8
	c.say("\nOf %s, %s did best on %s, where %s is better.\n", count(len(r.Ranking), "arm"), r.Winner, r.Outcome, r.Better)
	rows := []string{"arm\trounds\tmean in those rounds"}
	for _, st := range r.Ranking[:min(len(r.Ranking), leaders)] {
		mean := "no value"
		if st.Mean != nil {
			mean = analysis.Figure(*st.Mean)
		}
		rows = append(rows, fmt.Sprintf("%s\t%d\t%s", st.Arm, st.Rounds, mean))
	}
	if c.sayTable(rows, len(rows)); len(r.Ranking) > leaders {
		c.say("  and %d more, which --json lists", len(r.Ranking)-leaders)
	}
	c.say("\nThose means flatter the leaders, who lasted partly by luck. Measured afresh, with %s:\n", roundWords(r.Rounds[len(r.Rounds)-1]))
	if e := r.Effect; e == nil {
		c.say("  %s had no value.", r.Outcome)
	} else if c.say("  %s  %s vs %s  %s  %s", r.Outcome, e.Arm, e.Baseline, e.Signed(), e.Verdict); e.Caution != "" {
		c.say("  This %s.", e.Caution)
	}
	c.say("\nThe search made %s.\nResults: %s", spendingWords(r.Calls, r.CostUSD), r.File)
}
