package cli

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/runner"
)

type jsonFlag struct {
	JSON bool `name:"json" help:"Print the result as JSON."`
}

type runCommand struct {
	studyFlags
	Out     string `placeholder:"FILE" help:"The results file. The default is NAME.throng."`
	Force   bool   `help:"Replace the results file if there is one."`
	Prepare bool   `help:"Write the results file and pause before the first step, to resume it or to step it through serve."`
	remoteFlag
	engineFlags
	coordinatorFlags
	jsonFlag
}

func (r *runCommand) Run(c *console) error {
	start, options := time.Now(), c.options(r.serverFlags, r.sets())
	options.Out, options.Force, options.Workers, options.Remote = r.Out, r.Force, r.Workers, r.Remote
	link, err := r.connect(c, &options)
	if err != nil {
		return err
	}
	defer link.Close()
	plan, err := runner.Load(c.ctx, r.Study, options)
	if err != nil {
		return err
	}
	session, err := plan.Create()
	if err != nil {
		return err
	}
	c.tell("%s", outline(plan.Analysis))
	c.tellNotes(plan.Analysis)
	builtIn := func(name string) bool { return strings.HasPrefix(name, engine.ExamplePrefix) }
	if inputs := slices.DeleteFunc(slices.Sorted(maps.Keys(plan.Inputs())), builtIn); len(inputs) > 0 {
		c.tell("%s holds a copy of what the study uses of %s; mind that if you share it.", plan.Out(), strings.Join(inputs, ", "))
	}
	if r.Prepare {
		_, err := c.conclude(session, context.Canceled, start, r.JSON, false, r.again(r.after(r.serverFlags)))
		return err
	}
	summary, err := c.conclude(session, r.drive(c, link, session), start, r.JSON, true, r.again(r.after(r.serverFlags)))
	if err == nil && slices.Equal(plan.Analysis.Minds(), []string{analysis.Rules}) {
		r.suggestModels(c, plan.Analysis.Name, int(summary.Decisions))
	}
	return err
}

func (r *runCommand) suggestModels(c *console, name string, decisions int) {
	const local, hosted = llm.LocalModel, llm.HostedModel
	line := func(command, model string, more ...string) string {
		words := []string{command, r.Study}
		for _, set := range r.Set {
			words = append(words, "--set", set)
		}
		if command == "run" {
			words = append(words, r.after(serverFlags{})...)
		}
		return commandLine(slices.Concat(words, []string{"--model", model}, more)...)
	}
	write := c.say
	if r.JSON {
		write = c.tell
	}
	write("\nRules are a baseline: what they show follows from their assumptions. To run this study on a language model:")
	write("  local:   %s", line("run", local, "--out", name+"-local.throng"))
	write("  hosted:  OPENAI_API_KEY=... %s", line("run", hosted, "--out", name+"-hosted.throng"))
	write("That is about %s, whose calls mind.budget can cap. Count them first: %s", count(decisions, "decision"), line("estimate", hosted))
}

type resumeCommand struct {
	File string   `arg:"" help:"A results file."`
	Set  []string `sep:"none" placeholder:"KEY=VALUE" help:"Change what cannot alter a run, as in mind.budget.usd=10, or raise mind.max_tokens."`
	serverFlags
	remoteFlag
	engineFlags
	coordinatorFlags
	jsonFlag
}

func (r *resumeCommand) Run(c *console) error {
	start, options := time.Now(), c.options(r.serverFlags, r.Set)
	options.Workers, options.Remote = r.Workers, r.Remote
	link, err := r.connect(c, &options)
	if err != nil {
		return err
	}
	defer link.Close()
	session, err := runner.Resume(c.ctx, r.File, options)
	if err != nil {
		return err
	}
	_, err = c.conclude(session, r.drive(c, link, session), start, r.JSON, !session.Idle(), r.again(r.after(r.serverFlags)))
	return err
}

// conclude closes a session that has ended or stopped, and reports. A study
// that finishes gets its page if withPage is set.
func (c *console) conclude(session *runner.Session, stopped error, start time.Time, asJSON, withPage bool, resumeFlags []string) (runner.Summary, error) {
	summary, err := session.Summarize(time.Since(start))
	path := session.File.Path
	if stopped = cmp.Or(stopped, err, session.Close()); stopped != nil && summary.Status == store.Done {
		summary.Status = store.Paused
	}
	if asJSON && err == nil {
		err = c.sayJSON(summary)
	}
	if runner.IsPause(stopped) {
		return summary, &pausedError{stopped, commandLine(append([]string{"resume", path}, resumeFlags...)...)}
	}
	if stopped != nil || err != nil {
		return summary, cmp.Or(stopped, err)
	}
	return summary, withResults(path, func(file *store.File) error {
		results, err := analysis.Analyse(file)
		if err != nil {
			return err
		}
		if asJSON {
			c.tellWarnings(results)
		} else {
			c.saySummary(results, summary)
		}
		if withPage {
			c.writePage(file, results, asJSON)
		}
		return nil
	})
}

type replayCommand struct {
	File string `arg:"" help:"A results file."`
	engineFlags
	jsonFlag
}

func (r *replayCommand) Run(c *console) error {
	start, options := time.Now(), c.options(serverFlags{}, nil)
	options.Workers = r.Workers
	session, err := runner.Replay(c.ctx, r.File, options)
	if err != nil {
		return err
	}
	err = c.watch(session)
	summary, summaryErr := session.Summarize(time.Since(start))
	if err := errors.Join(err, summaryErr, session.Close()); err != nil {
		return err
	}
	if r.JSON {
		return c.sayJSON(summary)
	}
	for _, run := range summary.Runs {
		c.say("%s  %s, seed %d", cmp.Or(run.Hash, "(not started)"), analysis.Cell{Arm: run.Arm, Factors: string(run.Factors)}.Label(), run.Seed)
	}
	c.say("Replayed %s offline; every hash matches, and so do the stored rows.", count(session.Progress().Total, "step"))
	return nil
}

func (c *console) tellNotes(plan analysis.Plan) {
	for _, note := range plan.Notes {
		c.tell("Note: %s", note)
	}
}
