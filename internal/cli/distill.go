package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/throng/throng/internal/design"
	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/llm/task"
	"github.com/throng/throng/internal/mind/surrogate"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/study"
)

type distillCommand struct {
	Study string `arg:"" optional:"" help:"A study file, or an example's name. Its model is the teacher."`
	overrideFlags
	serverFlags
	Samples *int     `placeholder:"2000" help:"Situations to learn each kind of decision from. Each takes a call."`
	HeldOut *int     `placeholder:"500" help:"Further situations, kept apart to score it on."`
	Only    []string `placeholder:"WORLD.KIND" help:"Learn only these decisions."`
	Out     string   `placeholder:"FILE" help:"The surrogate's file; the default is NAME.surrogate. With --table, a CSV file of each row's predictions."`
	Force   bool     `help:"Replace the file if there is one."`
	tableFlags
	jsonFlag
}

const mostSamples = 1_000_000

func (d *distillCommand) Validate() error {
	for _, size := range []*int{d.Samples, d.HeldOut} {
		if size != nil && (*size < surrogate.FewestExamples || *size > mostSamples) {
			return fmt.Errorf("--samples and --held-out are from %d to %d", surrogate.FewestExamples, mostSamples)
		}
	}
	switch {
	case (d.Study == "") == (d.Table == ""):
		return errors.New("give a study, or else --table FILE")
	case d.Table == "" && len(d.Targets)+len(d.Ignore) > 0:
		return errors.New("--targets and --ignore go with --table")
	case d.Table != "" && len(d.Targets) == 0:
		return errors.New("name the columns that hold the teacher's probabilities, as in --targets p_yes,p_no")
	case d.Table != "" && (d.Samples != nil || d.HeldOut != nil || len(d.sets())+len(d.words())+len(d.Only) > 0):
		return errors.New("--table takes only --targets, --ignore, --out, --force and --json")
	}
	return nil
}

func (d *distillCommand) Run(c *console) (err error) {
	if d.Table != "" {
		return d.learnTable(c)
	}
	start, options := time.Now(), c.options(d.serverFlags, nil)
	loaded, err := engine.Load(d.Study, d.sets()...)
	if err != nil {
		return badInput(err)
	}
	job, err := design.NewDistillation(c.ctx, loaded, options.Engine())
	if err != nil {
		return err
	}
	d.Out = cmp.Or(d.Out, job.Teacher.Name+".surrogate")
	teacher := task.NewRunner(d.Out+".calls", job.Teacher, options.Connect())
	if err := d.mayWrite(d.Out); err != nil {
		return badInput(err)
	}
	job.Samples, job.HeldOut, job.Only = *cmp.Or(d.Samples, &job.Samples), *cmp.Or(d.HeldOut, &job.HeldOut), d.Only
	if err := errors.Join(c.teach(job, teacher), teacher.Close()); err != nil {
		return resumable(err)
	}
	c.tell("Scoring it on the answers that were held out.")
	file, content, err := job.Save(d.Out)
	for _, note := range job.Notes {
		c.tell("Note: %s", note)
	}
	if err != nil {
		return err
	}
	write := func(w io.Writer) error { _, err := w.Write(content); return err }
	if err := (output{path: d.Out, write: write}).save(); err != nil {
		return err
	}
	return d.report(c, teacher, file, time.Since(start))
}

// mayWrite finds out, before anything is paid for, whether the surrogate can be saved.
func (d *distillCommand) mayWrite(path string) error {
	o := output{path: path}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return o.unwritable(err)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil
	case err != nil:
		return o.unwritable(err)
	case !info.Mode().IsRegular() || filepath.Ext(path) != ".surrogate":
		return fmt.Errorf("%s exists and is not named like a surrogate, so it is never replaced; give --out another name, as in NAME.surrogate", path)
	case !d.Force:
		return fmt.Errorf("%s exists; choose another file with --out, or replace it with --force, which keeps the teacher's recorded answers", path)
	}
	return nil
}

// teach runs the study, and gets the teacher's answers.
func (c *console) teach(job *design.Distillation, tasks *task.Runner) error {
	expected, err := job.Prepare(c.ctx)
	if err != nil {
		return err
	}
	if tasks.Model == study.Rules {
		c.tell("The teacher is rules, so no call is made. To distill a language model, add --model.")
		return job.Teach(c.ctx, nil)
	}
	teacher, err := tasks.Teacher(c.ctx)
	if err != nil {
		return err
	}
	start, each := time.Now(), job.Samples+job.HeldOut
	calls := each * max(len(expected), 1)
	c.tell("This takes %s to %s: %s for each of %s. Reading or embedding texts takes more, as do malformed replies. %s keeps the answers, and has %s already.",
		count(calls, "call"), tasks.Model, count(each, "call"), strings.Join(expected, ", "), tasks.Journal, count(tasks.Spent().Calls, "call"))
	return c.follow(func() error { return job.Teach(c.ctx, teacher) }, func() (string, float64) {
		settled, missing := tasks.Progress()
		done := float64(min(settled, calls))
		return fmt.Sprintf("situation %.0f/%d", done, calls) + describeWork(runner.Progress{
			Decisions: int64(settled), Missing: int64(missing), Ledger: tasks.Spent(), Done: done, Left: float64(calls) - done,
		}, time.Since(start)), done / float64(calls)
	})
}

func (d *distillCommand) report(c *console, teacher *task.Runner, file *surrogate.File, took time.Duration) error {
	type network struct {
		Purpose string           `json:"purpose"`
		Setting string           `json:"setting"`
		Lessons int              `json:"lessons"`
		HeldOut surrogate.Scores `json:"held_out"`
	}
	var networks []network
	for _, s := range file.Subjects {
		origin := file.Answering(s)
		if networks = append(networks, network{s.Purpose, s.Setting, origin.Examples, origin.HeldOut}); !d.JSON {
			c.say("%s\n", origin.Describe(s.Purpose))
		}
		if origin.HeldOut.Blind() {
			c.tell("Warning: the surrogate for %s does hardly better than the base rates; "+
				"its teacher's answers may not depend on the situation, or it may need more --samples", s.Purpose)
		}
	}
	c.tell("%s holds the situations and answers of the people whom it learned from, so only you can read it.", d.Out)
	if missing := teacher.Missing(); missing != nil {
		c.tell("Warning: %v, and were left out", missing)
	}
	if _, missing := teacher.Progress(); d.JSON {
		return c.sayJSON(map[string]any{
			"file": d.Out, "teacher": teacher.Model, "networks": networks, "failed": missing, "calls": teacher.Spent().Calls, "seconds": took.Seconds(),
		})
	}
	words := []string{"run", d.Study}
	for _, set := range append(d.Set, "mind.surrogate="+d.Out) {
		words = append(words, "--set", set)
	}
	c.say("Wrote %s. Use it with: %s", d.Out, commandLine(words...))
	return nil
}
