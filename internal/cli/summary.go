package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/throng/throng/internal/analysis"
	"github.com/throng/throng/internal/runner"
)

// mostRows bounds each list in a summary.
const mostRows = 24

func count(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

// countRange counts from the least of ns to the most.
func countRange(ns []int, noun string) string {
	least, most := slices.Min(ns), slices.Max(ns)
	if least == most {
		return count(most, noun)
	}
	return humanize.Comma(int64(least)) + " to " + count(most, noun)
}

func dollars(amount float64) string {
	if amount > 0 && amount < 0.1 {
		return fmt.Sprintf("$%.4f", amount)
	}
	return fmt.Sprintf("$%.2f", amount)
}

// outline says in one line what a study is.
func outline(plan analysis.Plan) string {
	var agents, steps []int
	for _, c := range plan.Cells {
		agents, steps = append(agents, c.Agents), append(steps, c.Steps)
	}
	line := fmt.Sprintf("%s: %s, %s, mind %s", plan.Name, countRange(agents, "agent"), countRange(steps, "step"), english.WordSeries(plan.Minds(), "and"))
	if runs := len(plan.Cells) * len(plan.Seeds); runs > 1 {
		line += fmt.Sprintf("; %s (%s x %s)", count(runs, "run"), count(len(plan.Cells), "condition"), count(len(plan.Seeds), "seed"))
	}
	return line
}

func (c *console) saySummary(results *analysis.Results, summary runner.Summary) {
	c.say("\n%s", outline(results.Plan))
	c.sayFindings(results)
	c.sayDivergences(results)
	c.sayMinds(results)
	actions, missing := analysis.Counts{}, analysis.Counts{}
	for _, h := range results.Health {
		for name, n := range h.Actions {
			actions[name] += n
		}
		for reason, n := range h.Missing {
			missing[reason] += n
		}
	}
	c.say("")
	if len(actions) > 0 {
		c.say("Actions: %s.", actions)
	}
	line := count(int(summary.Decisions), "decision") + ", all answered"
	if len(missing) > 0 {
		line = fmt.Sprintf("%s, %d without an answer (%s)", count(int(summary.Decisions), "decision"), summary.Failed, missing)
	}
	if summary.Calls > 0 && summary.CostUSD == nil {
		line += "; " + count(summary.Calls, "call") + " of unknown price (set mind.price)"
	} else if summary.Calls > 0 {
		line += "; " + count(summary.Calls, "call") + " for " + dollars(*summary.CostUSD)
	}
	c.say("%s; %.1f s.", line, summary.Seconds)
	for _, warning := range results.Warnings {
		c.say("Warning: %s", warning)
	}
	c.say("Results: %s", summary.File)
}

func (c *console) tellWarnings(results *analysis.Results) {
	for _, warning := range results.Warnings {
		c.tell("Warning: %s", warning)
	}
}

// findings lists a study's results as rows of cells, the most telling first:
// effects, outcomes over everyone, gaps between groups, and the groups' levels.
// Beside effects, a level is listed only if there is a human value to compare.
func findings(results *analysis.Results) []string {
	difference := func(e analysis.Effect) string {
		compared := e.Arm + " vs " + e.Baseline
		if e.Within != "" && slices.ContainsFunc(results.Plan.Cells, func(c analysis.Cell) bool { return c.Arm != e.Within }) {
			compared += " in " + e.Within
		}
		return fmt.Sprintf("%s\t%s\t%s\t%s\t%s", e.Outcome, compared, analysis.FactorWords(string(e.Factors)), e.Signed(), e.Verdict)
	}
	var rows, groups []string
	for _, e := range results.Effects {
		rows = append(rows, difference(e))
	}
	for _, l := range results.Levels {
		arm, beside := "", course(results, l)
		if l.Reference != nil {
			beside = "people: " + analysis.Figure(l.Reference.Value)
		}
		if len(results.Effects) > 0 {
			arm = l.Arm
		}
		switch row := fmt.Sprintf("%s\t%s\t%s\t%s\t%s", l.Outcome, arm, analysis.FactorWords(string(l.Factors)), l.Interval, beside); {
		case len(results.Effects) > 0 && l.Reference == nil:
		case l.By == "":
			rows = append(rows, row)
		default:
			groups = append(groups, row)
		}
	}
	for _, gap := range results.Gaps {
		rows = append(rows, difference(gap))
	}
	return append(rows, groups...)
}

func (c *console) sayFindings(results *analysis.Results) {
	c.say("")
	c.sayRows(findings(results))
	for _, r := range results.Robustness[:min(len(results.Robustness), mostRows)] {
		c.say("%s", r.Summary)
	}
}

// sayDivergences says how closely each mind follows the baseline's, if that is what the arms are for.
func (c *console) sayDivergences(results *analysis.Results) {
	if !results.Plan.ComparesMinds() || len(results.Divergences) == 0 {
		return
	}
	var rows []string
	for _, d := range results.Divergences {
		noise := ""
		if d.Noise != nil {
			noise = "baseline's seeds: SD " + analysis.Figure(*d.Noise)
		}
		rows = append(rows, fmt.Sprintf("%s\t%s vs %s\t%s\t%s\tat step %d\t%s",
			d.Metric, d.Arm, d.Baseline, analysis.FactorWords(string(d.Factors)), analysis.Interval{Estimate: d.Gap}.Signed(), d.Step, noise))
	}
	c.say("\nLargest gap between mean trajectories:")
	c.sayRows(rows)
}

// sayMinds counts each condition's decisions by who answered, if several minds did.
func (c *console) sayMinds(results *analysis.Results) {
	if len(results.Answerers()) < 2 {
		return
	}
	var rows []string
	for i, h := range results.Health {
		var cells []string
		if len(results.Health) > 1 {
			cells = append(cells, results.Plan.Cells[i].Label())
		}
		for _, mind := range h.Minds.Ranked() {
			cells = append(cells, mind+" "+humanize.Comma(int64(h.Minds[mind])))
		}
		rows = append(rows, strings.Join(cells, "\t"))
	}
	c.say("\nDecisions by mind:")
	c.sayRows(rows)
}

// sayRows lines up rows whose cells are separated by tabs.
func (c *console) sayRows(rows []string) {
	w := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', tabwriter.DiscardEmptyColumns)
	for _, row := range rows[:min(len(rows), mostRows)] {
		fmt.Fprintln(w, "  "+strings.ReplaceAll(printable(row), "\t", "\v"))
	}
	_ = w.Flush() // like any other line of output
	if len(rows) > mostRows {
		c.say("  and %d more in the report", len(rows)-mostRows)
	}
}

// course draws how an outcome's metric moved, if the level is about all agents.
func course(results *analysis.Results, l analysis.Level) string {
	for _, t := range results.Trajectories {
		if t.Metric != l.Metric || l.Outcome != l.Metric || results.Plan.Cells[t.Cell].Factors != string(l.Factors) || len(t.Values) < 2 {
			continue
		}
		const width = 24
		values := make([]float64, min(len(t.Values), width))
		for i := range values {
			values[i] = t.Values[i*(len(t.Values)-1)/(len(values)-1)].Estimate
		}
		low, span, line := slices.Min(values), slices.Max(values)-slices.Min(values), ""
		for _, v := range values {
			line += string('▁' + rune(math.Round(7*(v-low)/max(span, 1e-12))))
		}
		return fmt.Sprintf("from %s at step %d\t%s", analysis.Figure(values[0]), t.Steps[0], line)
	}
	return ""
}
