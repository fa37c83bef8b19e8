package report

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed" // for the template and its style sheet
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"sync"

	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/analyst"
	"github.com/throng/throng/internal/results/figure"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string

	pageTemplate = sync.OnceValue(func() *template.Template {
		functions := template.FuncMap{"count": count, "and_list": and, "next": func(i int) int { return i + 1 }}
		return template.Must(template.New("page").Funcs(functions).Parse(pageHTML + scorecardHTML))
	})
)

// Made reports whether a file's content is a page or a figure from this package.
func Made(content []byte) bool {
	head := content[:min(len(content), 256)]
	return bytes.Contains(head, []byte(`<meta name="generator" content="Throng report">`)) || figure.Made(content)
}

// A fold is a list whose end is hidden until the reader opens it.
type fold[T any] struct{ Shown, More []T }

// folded shows so many items, or all if that is hardly more.
func folded[T any](items []T, shown int) fold[T] {
	if len(items) <= shown+shown/4 {
		return fold[T]{Shown: items}
	}
	return fold[T]{items[:shown], items[shown:]}
}

// A plate is a figure or a table on the page. A wide one has a second layout for small screens.
type plate struct {
	Number         int
	Title, Caption string
	Wide, Narrow   template.HTML
	Table          Table
}

// A worldPart is a world's section of the page.
type worldPart struct {
	Name, Title, About string
	Plates             fold[plate]
}

type fact struct{ Name, Value string }

type page struct {
	Name, About string
	Notice      string
	Style       template.CSS
	StyleHash   string
	Facts       []fact
	Rules       bool
	Models      []string
	Surrogates  []string
	Citations   string

	Unsupported     *analysis.Shortfall
	Sharing         string
	Tally           string
	Robustness      []check
	Findings        fold[Finding]
	Cautions, Notes fold[string]
	ByRule          []analysis.Decided
	Placebo, Bands  bool
	ComparesMinds   bool

	Narrative *narrative

	Figures     map[string]fold[plate] // by kind
	Worlds      []worldPart
	Tables      map[string]Table
	Balance     string
	Calibration string
	Voices      []voice
	Codes       []codePart
	Methods     []string
}

// Page returns the report as one HTML document, which loads nothing and runs nothing.
func (r *Report) Page() ([]byte, error) {
	hash := sha256.Sum256([]byte(pageCSS))
	balance, balanceSummary := r.balanceTable()
	p := page{
		Name: r.plan.Name, About: r.plan.About, Style: template.CSS(pageCSS), StyleHash: base64.StdEncoding.EncodeToString(hash[:]),
		Notice: r.plan.Notice(), Calibration: r.calibration(), Narrative: r.narrative(), Citations: r.citations(),
		Facts: r.facts(), Rules: r.uses(analysis.Rules),
		Models: only(r.results.Minds, analysis.IsModel), Surrogates: only(r.results.Minds, analysis.IsSurrogate),
		Unsupported: r.results.Unsupported, Sharing: r.results.Sharing(),
		Tally: r.tally(), Robustness: r.robustness(), Findings: folded(r.findings(), 8),
		Cautions: folded(r.cautions(), 6), Notes: folded(r.results.Notes, 4), ByRule: r.results.StandIns(),
		Placebo: len(r.tested()) < len(r.results.Effects), Bands: len(r.plan.Seeds) > 1, ComparesMinds: r.plan.ComparesMinds(),
		Figures: map[string]fold[plate]{}, Balance: balanceSummary, Voices: r.voices, Codes: r.codes, Methods: r.methods(),
		Tables: map[string]Table{
			"effects": r.effectTable(r.results.Effects), "gaps": r.effectTable(r.results.Gaps),
			"interactions": r.interactionTable(), "doses": r.doseTable(), "fits": r.fitTable(), "fitted": r.fittedTable(),
			"conjoint": r.conjointTable(), "outcomes": r.levelTable(false), "subgroups": r.levelTable(true),
			"distances": r.distanceTable(), "beside": r.besideTable(), "health": r.healthTable(), "balance": balance,
			"variation": r.variationTable(), "divergences": r.divergenceTable(), "minds": r.mindTable(), "drift": r.driftTable(),
			"fields": r.fieldTable(r.auditedFields()), "cost": r.costTable(), "design": r.designTable(), "runs": r.runTable(),
		},
	}
	p.addPlates(r.galleries())
	var out bytes.Buffer
	err := pageTemplate().Execute(&out, p)
	return out.Bytes(), err
}

func (r *Report) facts() []fact {
	runs, done := len(r.results.Runs), len(r.finished())
	return only([]fact{
		{"Mind", strings.Join(r.results.Minds, ", ")},
		{"Agents", r.agents()},
		{"Length", when(r.steps() != "1 step", r.steps())},
		{"Conditions", when(len(r.plan.Cells) > 1, whole(len(r.plan.Cells)))},
		{"Replicates", whole(len(r.plan.Seeds))},
		{"Unfinished", when(done < runs, fmt.Sprintf("%s of %s", whole(runs-done), count(runs, "run")))},
	}, func(f fact) bool { return f.Value != "" })
}

func (p *page) addPlates(galleries []gallery) {
	number := 0
	for _, g := range galleries {
		var plates []plate
		for _, e := range g.exhibits {
			drawn := plate{Title: e.Title, Caption: e.Caption, Table: e.Table}
			if e.Chart != nil { // the figure package escapes all text
				number++
				drawn.Number, drawn.Narrow = number, template.HTML(e.Inline(figure.Narrow))
			}
			if e.Wide {
				drawn.Wide = template.HTML(e.Inline(figure.Wide))
			}
			plates = append(plates, drawn)
		}
		if w := g.world; w != nil {
			p.Worlds = append(p.Worlds, worldPart{w.Name, cmp.Or(w.Title, capital(w.Name)), w.About, folded(plates, 20)})
		} else {
			p.Figures[g.kind] = folded(plates, 6)
		}
	}
}

// A narrative is an analyst's answer, as the page lays it out.
type narrative struct {
	*analyst.Answer
	Caveat   string
	Exhibits fold[*analyst.Evidence]
}

// narrative folds away the evidence that no statement cites, unless that is all of it.
func (r *Report) narrative() *narrative {
	a := r.Narrative
	if a == nil {
		return nil
	}
	shown := func(e *analyst.Evidence) bool { return a.Cites(e) || len(a.Sections()) == 0 }
	return &narrative{a, analyst.Caveat, fold[*analyst.Evidence]{
		Shown: only(a.Evidence, shown), More: only(a.Evidence, func(e *analyst.Evidence) bool { return !shown(e) }),
	}}
}
