package report

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed" // for the template
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"

	"github.com/throng/throng/internal/results/figure"
	"github.com/throng/throng/internal/results/scorecard"
)

//go:embed scorecard.html
var scorecardHTML string

// citations says how the study's models did against people.
func (r *Report) citations() string {
	return join(" ", each(r.scorecards, func(c scorecard.Card) string {
		return fmt.Sprintf("Against published figures on people, %s %s, where random answers score 0 (throng validate, %s; see %s). "+
			"That is on other questions than this study’s.", c.Model, c.Verdict(), count(c.Agents, "agent"), scorecard.Path(scorecard.Folder, c.Model, ".html"))
	})...)
}

type scorecardPage struct {
	page
	Cards               []scorecard.Card
	Scores, Sensitivity Table
	Parts               []scorecardPart
}

type scorecardPart struct {
	scorecard.Part
	Tests Table
}

// Scorecards sets the cards of up to [figure.Series] models, which took the same tests, side by side on a page like a report's.
func Scorecards(cards []scorecard.Card) ([]byte, error) {
	hash := sha256.Sum256([]byte(pageCSS))
	p := scorecardPage{Cards: cards, Scores: scoreTable(cards), Sensitivity: shiftTable(cards), page: page{
		Name: and(each(cards, func(c scorecard.Card) string { return c.Model })), About: cards[0].Survey,
		Style: template.CSS(pageCSS), StyleHash: base64.StdEncoding.EncodeToString(hash[:]), Figures: map[string]fold[plate]{},
	}}
	var galleries []gallery
	for _, part := range cards[0].Parts {
		var tests []scorecard.Test
		for _, c := range cards {
			tests = append(tests, only(c.Tests, func(t scorecard.Test) bool { return t.Part == part.Name })...)
		}
		byName := groupBy(tests, func(t scorecard.Test) string { return t.Name })
		p.Parts = append(p.Parts, scorecardPart{part, testTable(slices.Concat(byName...), len(cards) > 1)})
		galleries = append(galleries, gallery{kind: part.Name, exhibits: exhibitsOf(testFigures(byName))})
	}
	p.addPlates(galleries)
	var out bytes.Buffer
	err := pageTemplate().ExecuteTemplate(&out, "scorecard", p)
	return out.Bytes(), err
}

func scoreTable(cards []scorecard.Card) Table {
	t := newTable(append([]string{"Part"}, each(cards, func(c scorecard.Card) string { return "#" + c.Model })...)...)
	row := func(name string, cell func(scorecard.Card) string) {
		t.add(append([]string{name}, each(cards, cell)...)...)
	}
	points := func(score *float64) string {
		return cmp.Or(spellIf(score, func(x float64) string { return fmt.Sprintf("%.0f", x) }), "too few answers")
	}
	for i, part := range cards[0].Parts {
		row(part.Title, func(c scorecard.Card) string { return points(c.Parts[i].Score) })
	}
	row("Overall", func(c scorecard.Card) string { return points(c.Score) })
	row("Agents", func(c scorecard.Card) string { return whole(c.Agents) })
	row("Missing answers", func(c scorecard.Card) string { return whole(c.Missing) + " of " + whole(c.Decisions) })
	row("Temperature", func(c scorecard.Card) string { return cmp.Or(spellIf(c.Temperature, number), "its default") })
	return t
}

func thousandths(x float64) string { return fmt.Sprintf("%.3f", x) }

func testTable(tests []scorecard.Test, named bool) Table {
	t := newTable("Test", "Model", "#Distance", "#Random", "#One answer", "#Chance", "#Spread", "#Same sign", "#Size")
	ratio := func(x float64) string { return either(x <= -0.005, "−", "") + fmt.Sprintf("%.2f×", max(x, -x)) }
	for _, test := range tests {
		if test.Distance == nil {
			t.add(test.Title, when(named, test.Model), "too few answers", "", "", "", "", "", "")
			continue
		}
		signs := ""
		if test.Signs != nil {
			signs = fmt.Sprintf("%d of %d", *test.Signs, len(test.Figures))
		}
		t.add(test.Title, when(named, test.Model), thousandths(*test.Distance), thousandths(test.Baseline), thousandths(test.Constant), thousandths(test.Chance),
			spellIf(test.Spread, ratio), signs, spellIf(test.Size, ratio))
	}
	return t
}

func shiftTable(cards []scorecard.Card) Table {
	t := newTable("Change", "Model", "#Distance", "#Chance")
	for _, c := range cards {
		for _, s := range c.Sensitivity {
			t.add(s.Title, when(len(cards) > 1, c.Model), thousandths(s.Distance), thousandths(s.Baseline))
		}
	}
	return t
}

// testFigures draws each test, given as every model's result. Those that have just one figure share a chart.
func testFigures(tests [][]scorecard.Test) (figures []figure.Figure) {
	var singles []figure.Row
	var singleTitles []string
	chart := func(title string, models []scorecard.Test, rows []figure.Row) []figure.Figure {
		keys := []figure.Key{{Name: "people", Ink: figure.Grey}}
		for i, t := range models {
			keys = append(keys, figure.Key{Name: t.Model, Ink: figure.Ink(i)})
		}
		return rowFigures(figure.Figure{Title: title}, figure.Rows{Axis: &figure.Axis{Zero: true, Hundredths: true}, Keys: keys, Rows: rows})
	}
	for _, models := range tests {
		if rows := testRows(models); len(rows) == 1 {
			rows[0].Heading, singleTitles = models[0].Title, append(singleTitles, models[0].Title)
			singles = append(singles, rows[0])
		} else {
			figures = append(figures, chart(models[0].Title, models, rows)...)
		}
	}
	if singles != nil {
		figures = append(figures, chart(join("; ", singleTitles...), tests[0], singles)...)
	}
	if len(figures) == 1 {
		figures[0].Wide = true
	}
	return figures
}

func testRows(models []scorecard.Test) (rows []figure.Row) {
	for ink, t := range models {
		for _, f := range t.Figures {
			i := slices.IndexFunc(rows, func(row figure.Row) bool { return row.Label == f.Label })
			if i < 0 {
				i, rows = len(rows), append(rows, figure.Row{Label: f.Label, Marks: []figure.Mark{{Value: figure.Value{Estimate: f.People}, Ink: figure.Grey}}})
			}
			low, high := f.Agents-1.96*f.Error, f.Agents+1.96*f.Error
			if t.Signs == nil { // so it is a share
				low, high = max(low, 0), min(high, 1)
			}
			rows[i].Marks = append(rows[i].Marks, figure.Mark{Value: figure.Value{Estimate: f.Agents, Low: &low, High: &high}, Ink: figure.Ink(ink)})
		}
	}
	return rows
}
