package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/throng/throng/internal/design"
	"github.com/throng/throng/internal/design/validate"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/figure"
	"github.com/throng/throng/internal/results/report"
	"github.com/throng/throng/internal/results/scorecard"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/runner"
)

type validateCommand struct {
	Study    string   `arg:"" optional:"" help:"A study of your own that has the key humans, to take the place of the built-in tests."`
	Model    []string `required:"" sep:"none" placeholder:"PROVIDER/NAME" help:"The model to score. Repeat it to set several side by side."`
	Size     *int     `placeholder:"N" help:"How many agents answer. The built-in tests have 400, and make about 17 calls for each."`
	Set      []string `sep:"none" placeholder:"KEY=VALUE" help:"Override a key of the study, as in mind.budget.usd=1, which holds for each model."`
	Out      string   `placeholder:"DIR" help:"The folder for results files, cards and pages. The default is scorecards, or scorecards/STUDY."`
	Force    bool     `help:"Ask afresh, and replace the results files that are there."`
	Estimate bool     `help:"Only say how many calls and dollars it would take."`
	serverFlags
	jsonFlag
}

func (v *validateCommand) Validate() error {
	switch {
	case v.Size != nil && *v.Size < 2:
		return errors.New("--size is at least 2")
	case len(v.Model) > figure.Series:
		return fmt.Errorf("a page has room for %d models; give --model fewer times", figure.Series)
	case len(slices.Compact(slices.Sorted(slices.Values(v.Model)))) < len(v.Model):
		return errors.New("--model names one model twice; name each once")
	case v.Estimate && v.JSON:
		return errors.New("--estimate makes no scorecard to print; leave out --json")
	}
	return nil
}

func (v *validateCommand) Run(c *console) error {
	if v.Out == "" {
		v.Out = filepath.Join(scorecard.Folder, strings.TrimSuffix(filepath.Base(v.Study), filepath.Ext(v.Study)))
	}
	var plans []*runner.Plan
	for _, model := range v.Model { // all are checked before any is paid for
		plan, err := v.plan(c, model)
		if err != nil {
			return err
		}
		plans = append(plans, plan)
	}
	if v.Estimate {
		return v.sayEstimates(c, plans)
	}
	if err := os.MkdirAll(v.Out, 0o777); err != nil {
		return badInput(fmt.Errorf("%w; give --out a folder that you can write to", err))
	}
	var cards []scorecard.Card
	for i, plan := range plans {
		card, err := v.score(c, v.Model[i], plan)
		if err != nil {
			return resumable(err)
		}
		cards = append(cards, card)
	}
	page := scorecard.Path(v.Out, v.Model[0], ".html")
	if len(cards) > 1 {
		page = filepath.Join(v.Out, "side-by-side.html")
		if err := v.write(page, cards); err != nil {
			return err
		}
	}
	if v.JSON {
		c.tell("Scorecard: %s", page)
		return c.sayScorecardsAsJSON(cards)
	}
	for _, card := range cards {
		c.sayScorecard(card)
	}
	c.say("Random answers score 0. Scorecard: %s", page)
	return nil
}

func (v *validateCommand) options(c *console, model string) runner.Options {
	options := c.options(v.serverFlags, slices.Concat(v.Set, []string{"mind.model=" + model}))
	options.Out, options.Force = scorecard.Path(v.Out, model, ".throng"), v.Force
	if model == analysis.Rules && len(v.Model) > 1 { // any address is for the others
		options.BaseURLs, options.AllowHosts = nil, nil
	}
	if v.Study != "" && v.Size != nil {
		options.Sets = append(options.Sets, fmt.Sprint("population.size=", *v.Size))
	}
	return options
}

func (v *validateCommand) plan(c *console, model string) (*runner.Plan, error) {
	if v.Study != "" {
		return validate.Own(c.ctx, v.Study, v.options(c, model))
	}
	return validate.BuiltIn(c.ctx, *cmp.Or(v.Size, new(validate.DefaultSize)), v.options(c, model))
}

func (v *validateCommand) sayEstimates(c *console, plans []*runner.Plan) error {
	for i, plan := range plans {
		estimate, err := design.EstimateStudy(c.ctx, plan.Plan, 0)
		if err != nil {
			return err
		}
		cost := "an unknown price"
		if estimate.CostUSD != nil {
			cost = span(*estimate.CostUSD, dollars)
		}
		c.say("%s: %s calls, for %s, in %s", v.Model[i], span(estimate.Calls, analysis.Figure), cost, span(estimate.Seconds, roughly))
	}
	return nil
}

// score runs what is left of a model's tests, and writes its card and its page.
func (v *validateCommand) score(c *console, model string, plan *runner.Plan) (card scorecard.Card, err error) {
	session, err := validate.Start(c.ctx, plan, v.options(c, model))
	if err != nil {
		return card, err
	}
	c.tell("The answers of %s are kept in %s.", model, plan.Out())
	if err := cmp.Or(c.watch(session), session.Close()); err != nil {
		return card, err
	}
	score := validate.Score
	if v.Study != "" {
		score = validate.ScoreOwn
	}
	if err := withResults(plan.Out(), func(file *store.File) (err error) { card, err = score(file); return err }); err != nil {
		return card, err
	}
	saved := output{
		path:  scorecard.Path(v.Out, model, ".json"),
		write: func(w io.Writer) error { return json.NewEncoder(w).Encode(card) },
		ours: func(old *io.SectionReader) bool {
			var earlier scorecard.Card
			return json.NewDecoder(old).Decode(&earlier) == nil && earlier.Parts != nil
		},
	}
	return card, v.write(scorecard.Path(v.Out, model, ".html"), []scorecard.Card{card}, saved)
}

func (v *validateCommand) write(path string, cards []scorecard.Card, more ...output) error {
	page, err := report.Scorecards(cards)
	if err != nil {
		return err
	}
	return writeAll(append(more, reportOutput(path, page)), v.Force)
}

func (c *console) sayScorecardsAsJSON(cards []scorecard.Card) error {
	var all struct {
		Models []scorecard.Card `json:"models"`
		Tests  []scorecard.Test `json:"tests"`
	}
	for _, card := range cards {
		all.Tests, card.Tests = append(all.Tests, card.Tests...), nil
		all.Models = append(all.Models, card)
	}
	return c.sayJSON(all)
}

func (c *console) sayScorecard(card scorecard.Card) {
	c.say("%s %s, with %s; %d of %s got no answer.", card.Model, card.Verdict(), count(card.Agents, "agent"), card.Missing, count(card.Decisions, "decision"))
	var rows []string
	for _, part := range card.Parts {
		if part.Score != nil {
			rows = append(rows, fmt.Sprintf("%s\tscore %.0f", part.Title, *part.Score))
		} else {
			rows = append(rows, part.Title+"\ttoo few answers for a score")
		}
		for _, t := range card.Tests {
			if t.Part == part.Name && t.Distance != nil {
				rows = append(rows, fmt.Sprintf("  %s\t  distance %.3f, against %.3f for random answers", t.Title, *t.Distance, t.Baseline))
			}
		}
	}
	for _, s := range card.Sensitivity {
		rows = append(rows, fmt.Sprintf("%s\tmoved answers by %.3f, against %.3f by chance", s.Title, s.Distance, s.Baseline))
	}
	c.sayTable(rows, len(rows))
	c.say("")
}
