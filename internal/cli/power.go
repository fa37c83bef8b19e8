package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/internal/design/power"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/study"
)

type powerCommand struct {
	Study  string   `arg:"" help:"A study file, an example's name, or a results file to take as the pilot."`
	Effect []string `sep:"none" placeholder:"[OUTCOME=]SIZE" help:"The smallest difference that matters, as in 0.05. The default is the pilot's estimate."`
	Power  float64  `default:"0.8" placeholder:"CHANCE" help:"The chance of detecting it. The default is 0.8."`
	Pilot  int      `placeholder:"N" help:"The pilot's seeds, or in a survey its respondents. The default is 8 seeds, or 200 respondents."`
	Agents int      `placeholder:"N" help:"A second pilot's size, where agents interact. The default is twice the study's, or none under a model."`
	Out    string   `placeholder:"FILE" help:"The pilot's results file. The default is NAME.throng, where run will reuse its calls."`
	Force  bool     `help:"Replace the results file if there is one."`
	overrideFlags
	serverFlags
	engineFlags
	jsonFlag
}

func (p *powerCommand) Run(c *console) error {
	goal, err := p.goal()
	if err != nil {
		return badInput(err)
	}
	pilot, err := p.pilot(c, goal)
	if err != nil {
		return resumableTrial(err, p.Force)
	}
	advice, err := pilot.Advise(goal)
	if err != nil {
		return err
	}
	for _, warning := range advice.Warnings {
		c.tell("Warning: %s", warning)
	}
	if p.JSON {
		return c.sayJSON(advice)
	}
	p.say(c, advice)
	return nil
}

func (p *powerCommand) goal() (power.Goal, error) {
	goal := power.Goal{Effects: map[string]float64{}, Power: p.Power}
	if p.Pilot < 0 || p.Pilot == 1 {
		return goal, errors.New("--pilot is at least 2, since one observation shows no spread")
	}
	if p.Agents < 0 {
		return goal, errors.New("--agents is a number of agents, as in 1000")
	}
	for _, given := range p.Effect {
		cut := strings.LastIndex(given, "=")
		size, err := strconv.ParseFloat(strings.TrimSpace(given[cut+1:]), 64)
		if err != nil {
			return goal, fmt.Errorf("--effect %s: give a number in the outcome's own unit, as in 0.05 for 5 points of a share, or OUTCOME=0.05", given)
		}
		goal.Effects[strings.TrimSpace(given[:max(cut, 0)])] = size
	}
	return goal, nil
}

func (p *powerCommand) fromFile() bool { return filepath.Ext(p.Study) == ".throng" }

func (p *powerCommand) pilot(c *console, goal power.Goal) (pilot *power.Pilot, err error) {
	if p.fromFile() {
		if len(p.sets()) > 0 || p.Pilot > 0 || p.Agents > 0 || p.Out != "" || p.Force {
			return nil, badInput(errors.New("a results file is a pilot that has been run; leave out --set, --model, --pilot, --agents, --out and --force, " +
				"or name a study"))
		}
		err = withResults(p.Study, func(file *store.File) (err error) {
			pilot, err = power.Read(c.ctx, file, c.options(p.serverFlags, nil))
			return err
		})
		return pilot, err
	}
	plan, err := c.loadTrial(studyFlags{p.Study, p.overrideFlags, p.serverFlags}, p.Workers, p.Out, runner.Pilot, p.Force)
	if err == nil {
		err = goal.Check(power.Outcomes(plan.Analysis)) // before anything is paid for
	}
	if err != nil {
		return nil, err
	}
	if p.Agents > 0 {
		if err := power.CheckAgents(c.ctx, plan, p.Agents); err != nil {
			return nil, fmt.Errorf("--agents: %w; leave the flag out", err)
		}
	}
	drive := func(session *runner.Session) error {
		pilot, err := analysis.NewReader(session.File)
		if err != nil {
			return err
		}
		c.tell("A pilot of %s", outline(pilot.Plan))
		return c.watch(session)
	}
	if pilot, err = power.Run(c.ctx, plan, p.Pilot, drive); err != nil {
		return nil, err
	}
	return pilot, pilot.TryAgents(c.ctx, plan, p.Agents, drive)
}

func sizeWords(s power.Size) string {
	return count(s.Seeds, "seed") + " of " + count(s.Agents, "agent")
}

func (c *console) sayPilot(which, file string, size power.Size, effects []power.Need) {
	c.say("\n%s, in %s, has %s: %s.\n", which, file, sizeWords(size), spendingWords(size.Calls, size.CostUSD))
	rows, obstacles := []string{"outcome\tcomparison\t\teffect\tpower as written\tcould detect\tneeds"}, []string{}
	for _, n := range effects[:min(len(effects), mostRows)] {
		chance, detectable, needs := "", "", ""
		if n.Power != nil {
			chance = fmt.Sprintf("%.0f%%", 100**n.Power)
		}
		if n.Detectable != nil {
			detectable = analysis.Figure(*n.Detectable)
		}
		if n.Needed != nil {
			needs = sizeWords(*n.Needed)
		} else {
			if !slices.Contains(obstacles, n.Obstacle) {
				obstacles = append(obstacles, n.Obstacle)
			}
			needs = fmt.Sprintf("see (%d)", slices.Index(obstacles, n.Obstacle)+1)
		}
		condition := strings.TrimSpace(study.FactorWords(string(n.Factors)))
		rows = append(rows, strings.Join([]string{n.Outcome, n.Arm + " vs " + n.Baseline, condition, analysis.Figure(n.Effect), chance, detectable, needs}, "\t"))
	}
	if c.sayTable(rows, len(rows)); len(effects) > mostRows {
		c.say("  and %d more, which --json lists", len(effects)-mostRows)
	}
	for i, obstacle := range obstacles {
		c.say("(%d) %s", i+1, obstacle)
	}
}

func (p *powerCommand) say(c *console, a power.Advice) {
	c.sayPilot("The pilot", a.File, a.Pilot, a.Effects)
	if a.Other != nil {
		c.sayPilot("A second pilot", a.Other.File, a.Other.Pilot, a.Other.Effects)
	}
	c.say("\nAs written, the study has %s: %s.", sizeWords(a.Written), spendingWords(a.Written.Calls, a.Written.CostUSD))
	if a.Needed != nil {
		c.say("For a power of %s, it needs %s: %s.", percent(a.Power), sizeWords(*a.Needed), spendingWords(a.Needed.Calls, a.Needed.CostUSD))
		p.sayNext(c, a.Pilot, *a.Needed, p.Out)
	}
	if o := a.Other; o != nil && o.Needed != nil {
		c.say("At the second pilot's size, it needs %s: %s.", sizeWords(*o.Needed), spendingWords(o.Needed.Calls, o.Needed.CostUSD))
		p.sayNext(c, o.Pilot, *o.Needed, o.File)
	}
	for _, note := range a.Notes {
		c.say("\n%s", note)
	}
}

// sayNext gives the command that runs the study at the size that it needs.
func (p *powerCommand) sayNext(c *console, pilot, needed power.Size, out string) {
	words, sets := []string{"run", p.Study}, slices.Concat(p.Set, needed.Sets)
	switch {
	case p.fromFile() && needed.Seeds <= pilot.Seeds:
		return
	case p.fromFile():
		words[0] = "resume"
	case out != "":
		words = append(words, "--out", out)
	}
	if p.Model != "" {
		words = append(words, "--model", p.Model)
	}
	for _, set := range sets {
		words = append(words, "--set", set)
	}
	c.say("  %s", commandLine(append(words, p.words()...)...))
}
