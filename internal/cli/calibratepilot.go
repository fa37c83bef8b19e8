package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/throng/throng/internal/design/validate"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/study"
)

// fitAnswers runs what is left of a study, and fits its agents' answers to those under humans.
func (k *calibrateCommand) fitAnswers(c *console, loaded *study.Design, helpers *coordinatorFlags) error {
	if k.Trials != usualTrials {
		return badInput(errors.New("--trials has no effect on a fit to a pilot on people; leave it out, or give the study the key calibrate"))
	}
	options := c.options(k.serverFlags, k.sets())
	options.Out, options.Force, options.Workers = k.Out, k.Force, k.Workers
	link, err := helpers.connect(c, &options)
	if err != nil {
		return err
	}
	defer link.Close()
	plan, err := runner.Check(c.ctx, loaded, options)
	if err != nil {
		return err
	}
	session, err := validate.Start(c.ctx, plan, options)
	if err != nil {
		return err
	}
	c.tell("The agents' answers are kept in %s.", plan.Out())
	if err := cmp.Or(helpers.drive(c, link, session), session.Close()); err != nil {
		return resumableTrial(err, k.Force)
	}
	return withResults(plan.Out(), func(file *store.File) error {
		results, err := analysis.Analyse(file)
		if err != nil {
			return err
		}
		if c.tellWarnings(results); len(results.Fits) == 0 {
			return badInput(fmt.Errorf("a fit needs at least %d people who answered a probe that the agents did, with a number or one choice; "+
				"`%s` compares the answers that there are", analysis.FewestToFit, commandLine("report", file.Path)))
		}
		defer c.writePage(file, results, k.JSON)
		if k.JSON {
			return c.sayJSON(struct {
				File  string         `json:"file"`
				Minds []string       `json:"minds"`
				Fits  []analysis.Fit `json:"fits"`
			}{file.Path, results.Minds, results.Fits})
		}
		c.sayFittedAnswers(results)
		return nil
	})
}

func (c *console) sayFittedAnswers(results *analysis.Results) {
	for _, fit := range results.Fits {
		if len(results.Plan.Cells) > 1 {
			c.say("%s", study.Label(fit.Arm, string(fit.Factors)))
		}
		rows := []string{"answer\tagents\tpilot\tfitted"}
		for _, row := range fit.Rows {
			word := func(m *analysis.Moments) string {
				if m == nil {
					return "not asked"
				} else if row.Share {
					return analysis.Figure(m.Mean)
				}
				return fmt.Sprintf("%s (SD %s)", analysis.Figure(m.Mean), analysis.Figure(m.SD))
			}
			rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%s", row.Metric, word(&row.Agents), word(row.Pilot), word(&row.Fitted)))
		}
		c.sayTable(rows, len(rows))
		c.say("\n%s\n", fit.Summary)
	}
}
