package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/sim"
)

// mostTableRows keeps a page quick to open. An export has every row.
const mostTableRows = 1000

// A Table is text in columns. A column that stays empty is not shown.
type Table struct {
	Columns []column
	Rows    [][]string
	Omitted int // rows
}

type column struct {
	Name           string
	Numeric, Shown bool
}

// newTable takes the columns' names, with # before those that hold numbers.
func newTable(names ...string) (t Table) {
	for _, name := range names {
		name, numeric := strings.CutPrefix(name, "#")
		t.Columns = append(t.Columns, column{Name: name, Numeric: numeric})
	}
	return t
}

func (t *Table) add(cells ...string) {
	if len(t.Rows) == mostTableRows {
		t.Omitted++
		return
	}
	for i, cell := range cells {
		t.Columns[i].Shown = t.Columns[i].Shown || cell != ""
	}
	t.Rows = append(t.Rows, cells)
}

func probability(p *float64) string {
	return spellIf(p, func(p float64) string { return either(p < 0.001, "<0.001", fmt.Sprintf("%.3f", p)) })
}

func (r *Report) effectTable(effects []analysis.Effect) Table {
	t := newTable("Outcome", "Comparison", "Condition", "#Difference", "#95% interval", "#n", "#p", "#Holm p", "Verdict", "#n to settle", "Caution")
	_, remedy := r.lastingError()
	for _, e := range effects {
		t.add(join(", ", e.Measure, groupWords(e.Slice)), when(e.Within != "", treatmentOf(e)+": ")+e.Arm+" vs "+e.Baseline,
			r.setting(e), spell(e.Interval).signed, spell(e.Interval).limits(), whole(e.N),
			probability(e.P), when(!e.Placebo, probability(e.AdjustedP)), when(e.Placebo, "placebo: ")+verdictWords(e),
			when(e.Needed >= analysis.MostNeeded, ">")+when(e.Needed > 0, whole(e.Needed))+when(e.NeedsBudget, remedy),
			when(starred(e), e.Caution))
	}
	return t
}

// levelTable lists the outcomes on everyone, or those by group.
func (r *Report) levelTable(grouped bool) Table {
	t := newTable("Outcome", "Group", "Condition", "#Estimate", "#95% interval", "#n", "#Human value", "Caution")
	for _, l := range only(r.results.Levels, func(l analysis.Level) bool { return l.By != "" == grouped }) {
		human := ""
		if l.Reference != nil {
			human = number(l.Reference.Value)
		}
		t.add(l.Measure, groupWords(l.Slice), r.cellWords(r.cellOfLevel(l)), spell(l.Interval).estimate, spell(l.Interval).limits(),
			count(l.N, unitName(l.Interval)), human, l.Caution)
	}
	return t
}

// balanceTable also says where the sample is furthest from its target.
func (r *Report) balanceTable() (t Table, summary string) {
	t, widest := newTable("Column", "Level", "#Target", "#Agents", "#Difference, points"), -1.0
	for i, b := range r.plan.Balance {
		points := math.Round(1000*(b.Achieved-b.Target)) / 10
		t.add(when(i == 0 || r.plan.Balance[i-1].Column != b.Column, b.Column), b.Level, percent(b.Target), percent(b.Achieved), signed(points))
		if math.Abs(points) > widest {
			widest = math.Abs(points)
			summary = fmt.Sprintf("The agents of the first run are furthest from their target population on %s “%s”: %s against %s.",
				b.Column, b.Level, percent(b.Achieved), percent(b.Target))
		}
	}
	if widest == 0 {
		summary = "The agents of the first run match their target population on every column."
	}
	return t, summary
}

func (r *Report) costTable() Table {
	t := newTable("Model", "Served as", "Purpose", "#Calls", "#Tokens in", "#Tokens out", "#Cost, USD")
	rows, total := slices.Clone(r.results.Spending), analysis.Spending{Model: "Total", CostUSD: new(0.0)}
	for _, s := range rows {
		total.Calls, total.TokensIn, total.TokensOut = total.Calls+s.Calls, total.TokensIn+s.TokensIn, total.TokensOut+s.TokensOut
		if s.CostUSD == nil || total.CostUSD == nil {
			total.CostUSD = nil
		} else {
			*total.CostUSD += *s.CostUSD
		}
	}
	if len(rows) > 1 {
		rows = append(rows, total)
	}
	for _, s := range rows {
		cost := cmp.Or(spellIf(s.CostUSD, func(usd float64) string { return humanize.FormatFloat("#,###.####", usd) }), "price unknown")
		t.add(s.Model, s.ServedBy, s.Purpose, whole(s.Calls), humanize.Comma(s.TokensIn), humanize.Comma(s.TokensOut), cost)
	}
	return t
}

// arms returns each arm's first cell.
func (r *Report) arms() []analysis.Cell {
	return only(r.plan.Cells, func(c analysis.Cell) bool { return c.Factors == r.plan.Cells[0].Factors })
}

func forkWords(c analysis.Cell) string {
	return around("forked from ", c.Parent, ", and compared with it")
}

// designTable spells out what labels leave short: arms, levels and questions.
func (r *Report) designTable() Table {
	t := newTable("Part", "Name", "Setting")
	for i, c := range r.arms() {
		if r.armWords(c.Arm) != "" {
			t.add(either(i == 0, "Baseline", "Arm"), c.Arm,
				join("; ", forkWords(c), when(c.FromStep > 0, "from step "+whole(c.FromStep)),
					sim.Line(strings.Join(c.Changes, "; "), 2000), when(len(c.Changes) == 0, "the study as written")))
		}
	}
	for _, f := range r.factors {
		if !f.Numbered {
			t.add("Factor", f.Key, strings.Join(f.Levels, "; "))
		}
		for i := 0; i < len(f.Levels) && f.Numbered; i++ {
			t.add("Factor", fmt.Sprintf("%s, version %d", f.Key, i+1), f.Levels[i])
		}
	}
	for _, topic := range r.plan.Cells[0].Topics {
		t.add("Topic", topic.Name, quoted(topic.Statement))
	}
	for _, p := range r.plan.Cells[0].Probes {
		answers := strings.Join(p.Choices, " / ")
		if len(p.Bounds) == 2 {
			answers = number(p.Bounds[0]) + " to " + number(p.Bounds[1])
		}
		t.add("Probe", p.Name, quoted(p.Ask)+around(" (", answers, ")"))
	}
	return t
}

func (r *Report) runTable() Table {
	t := newTable("#Run", "Condition", "#Seed", "Status", "#Steps", "#Hash")
	for _, run := range r.results.Runs {
		steps := whole(run.StepsDone) + when(run.StepsDone < run.Steps, " of "+whole(run.Steps))
		t.add(fmt.Sprint(run.ID), r.cellWords(run.Cell), fmt.Sprint(run.Seed), run.Status, steps, run.Hash)
	}
	return t
}
