// Package report presents a study's results: one self-contained page, and its
// figures as files. It computes no statistics of its own.
package report

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/analyst"
	"github.com/throng/throng/internal/results/figure"
	"github.com/throng/throng/internal/results/scorecard"
	"github.com/throng/throng/internal/results/store"
)

// A Report is a study's results, ready to be shown.
type Report struct {
	// Narrative is an analyst's account for the page, or nil.
	Narrative *analyst.Answer

	results  *analysis.Results
	plan     analysis.Plan
	factors  []factor
	marks    analysis.Marks
	voices   []voice
	codes    []codePart
	sections []gallery // of the worlds
	focus    int       // the cell that a dashboard shows, or everyCell

	scorecards []scorecard.Card // of its models
}

const everyCell = -1

// New prepares a report of a file's results. The file may be closed afterwards.
func New(file *store.File, results *analysis.Results) (*Report, error) {
	reader, err := analysis.NewReader(file)
	if err != nil {
		return nil, err
	}
	r := Brief(results)
	r.scorecards = scorecard.Beside(file.Path, only(results.Minds, analysis.IsModel))
	if r.voices, err = r.readVoices(file); err != nil {
		return nil, err
	}
	return r, cmp.Or(r.readCodes(file), r.readSections(context.Background(), reader))
}

// Brief is a report without what takes more reading: agents' words and worlds' sections.
func Brief(results *analysis.Results) *Report {
	return &Report{results: results, plan: results.Plan, factors: factorsOf(results.Plan), marks: results.Marks, focus: everyCell}
}

// Live is a report of runs that may be under way, which has only [Report.Declared]. It draws one cell, with those that fit beside it.
func Live(plan analysis.Plan, cell int) *Report {
	return &Report{plan: plan, factors: factorsOf(plan), focus: cell}
}

// Galleries returns what the dashboard shows of effects, of subgroups, and of the runs' health.
func (r *Report) Galleries() (effects, subgroups, health []Exhibit) {
	const note = "A missing answer is left out, never invented. A refused action is one that the world found impossible."
	return exhibitsOf(slices.Concat(r.forests(), r.conjointFigures(), r.doseCurves())), exhibitsOf(slices.Concat(r.winners(), r.subgroups())),
		slices.Concat(r.learningExhibits(), exhibitsOf(r.actionFigures()),
			tableExhibit(figure.Figure{Title: "Answers and refusals", Caption: note}, r.healthTable()), tableExhibit(figure.Figure{Title: "Cost"}, r.costTable()))
}

// A gallery is the figures of one kind, or of one world.
type gallery struct {
	kind     string
	world    *analysis.World
	exhibits []Exhibit
}

// galleries lists all figures in the page's order.
func (r *Report) galleries() (all []gallery) {
	add := func(kind string, figures ...[]figure.Figure) {
		all = append(all, gallery{kind: kind, exhibits: exhibitsOf(slices.Concat(figures...))})
	}
	add("effects", r.forests())
	add("conjoint", r.conjointFigures())
	add("winners", r.winners())
	add("doses", r.doseCurves())
	add("outcomes", r.outcomeFigures())
	add("trajectories", r.postTrajectories(), r.trajectories(r.results.Trajectories))
	add("subgroups", r.subgroups())
	add("gaps", r.gapFigures())
	all = append(all, r.sections...)
	add("calibration", calibrationFigures(r.plan.Calibration))
	add("humans", r.humanFigures())
	all = append(all, gallery{kind: "learning", exhibits: r.learningExhibits()})
	add("drift", r.driftFigures())
	add("actions", r.actionFigures())
	return all
}

// A File is a figure in one format.
type File struct {
	Name    string
	Content []byte
	// Inexact says that some characters are spelt as code points, for want of a font.
	Inexact bool
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// Figures returns each figure as SVG and as PDF, numbered as on the page.
func (r *Report) Figures() ([]File, error) { return filesOf(r.galleries(), r.results.Minds) }

func filesOf(galleries []gallery, minds []string) (files []File, err error) {
	source := "Simulated; mind: " + strings.Join(minds, " and ") + "."
	for _, g := range galleries {
		for _, f := range only(g.exhibits, func(e Exhibit) bool { return e.Chart != nil }) {
			title := strings.ToLower(f.Title)
			title = when(!strings.HasPrefix(title, strings.TrimSuffix(g.kind, "s")), g.kind) + " " + title
			name := strings.TrimSuffix(fmt.Sprintf("%02d%.60s", len(files)/2+1, notInName.ReplaceAllString(" "+title, "-")), "-")
			pdf, exact, err := f.PDF(source)
			if err != nil {
				return nil, fmt.Errorf("figure %s: %w", name, err)
			}
			files = append(files, File{Name: name + ".svg", Content: f.SVG(source)}, File{name + ".pdf", pdf, !exact})
		}
	}
	return files, nil
}

func (r *Report) finished() []analysis.Run {
	return only(r.results.Runs, func(run analysis.Run) bool { return run.Status == store.Done })
}

// only returns the items that pass.
func only[T any](items []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !passes(item) })
}

// each converts the items.
func each[T, U any](items []T, convert func(T) U) (converted []U) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// groupBy gathers items that have the same key, in order of first appearance.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, known := index[k]; !known {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// distinct lists the different values that the items give, without the zero value.
func distinct[T any, K comparable](items []T, value func(T) K) (values []K) {
	for _, group := range groupBy(items, value) {
		if v, zero := value(group[0]), *new(K); v != zero {
			values = append(values, v)
		}
	}
	return values
}

// cellOf finds an arm at some levels in the plan.
func (r *Report) cellOf(arm string, factors []byte) int {
	return max(slices.IndexFunc(r.plan.Cells, func(c analysis.Cell) bool { return c.Arm == arm && c.Factors == string(factors) }), 0)
}

// cellOfEffect is the cell of an effect's arm, or the one that its groups are in.
func (r *Report) cellOfEffect(e analysis.Effect) int {
	return r.cellOf(cmp.Or(e.Within, e.Arm), e.Factors)
}
