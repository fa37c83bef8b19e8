package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/throng/throng/internal/design"
	"github.com/throng/throng/internal/design/calibrate"
	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/llm/task"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/runner"
)

type calibrateCommand struct {
	studyFlags
	Trials int `default:"2000" placeholder:"2000" help:"Runs to try. A larger number goes on from the trials that were made before."`
	engineFlags
	jsonFlag
}

const mostTrials = 20_000

func (k *calibrateCommand) Validate() error {
	if k.Trials < calibrate.FewestTrials || k.Trials > mostTrials {
		return fmt.Errorf("--trials is from %d to %d", calibrate.FewestTrials, mostTrials)
	}
	return k.engineFlags.Validate()
}

func (k *calibrateCommand) Run(c *console) error {
	options := c.options(k.serverFlags, nil)
	options.Workers = k.Workers
	loaded, err := engine.Load(k.Study, k.sets()...)
	if err != nil {
		return badInput(err)
	}
	job, err := calibrate.Load(c.ctx, loaded, engine.FromDisk(loaded, nil), options.Engine())
	if err != nil {
		return err
	}
	out := output{path: engine.PathOf(loaded, loaded.Base.FitFile()), ours: func(old *io.SectionReader) bool {
		var fit engine.Fit
		return json.NewDecoder(old).Decode(&fit) == nil && fit.Question != ""
	}}
	if out.check(filepath.Ext(out.path) == ".fit") != nil {
		return badInput(fmt.Errorf("%s is not a fit, so it is never replaced; give calibrate.file another name", out.path))
	}
	if job.Plan.Conditions[0].CallsModels() {
		if err := k.teach(c, job, out.path+".surrogate", options); err != nil {
			return err
		}
	}
	log, err := job.OpenLog(out.path+".trials", runner.Build())
	if err != nil {
		return badInput(err)
	}
	result, err := k.fit(c, job, log)
	if err := errors.Join(err, log.Close()); err != nil {
		return resumable(err)
	}
	out.write = func(w io.Writer) error { return json.NewEncoder(w).Encode(result) }
	if err := out.save(); err != nil {
		return err
	}
	if k.JSON {
		return c.sayJSON(result)
	}
	c.sayFit(result)
	words := []string{"run", k.Study}
	for _, set := range k.sets() {
		words = append(words, "--set", set)
	}
	c.say("\nWrote %s. Each replicate now draws its values from it: %s", out.path, commandLine(words...))
	return nil
}

// teach has a surrogate learn the model's answers, in runs from all over the ranges, and has the trials use it.
func (k *calibrateCommand) teach(c *console, job *calibrate.Calibration, path string, options runner.Options) error {
	teaching := options.Engine()
	teaching.Draws = job.Spread()
	baseline, err := job.Baseline()
	if err != nil {
		return err
	}
	lessons, err := design.NewDistillation(c.ctx, baseline, teaching)
	if err != nil {
		return err
	}
	if err := lessons.KeepToBudget(c.ctx); err != nil {
		return err
	}
	teacher := task.NewRunner(path+".calls", lessons.Teacher, options.Connect())
	if err := errors.Join(c.teach(lessons, teacher), teacher.Close()); err != nil {
		return resumable(err)
	}
	file, content, err := lessons.Save(path)
	if err != nil {
		return err
	}
	for _, s := range file.Subjects {
		c.tell("%s", file.Answering(s).Describe(s.Purpose))
	}
	return job.UseSurrogate(c.ctx, content)
}

func (k *calibrateCommand) fit(c *console, job *calibrate.Calibration, log *calibrate.Log) (result *calibrate.Result, err error) {
	start, known, runs := time.Now(), log.Known(), calibrate.Runs(k.Trials)
	if known > 0 {
		c.tell("Going on from %s.", count(known, "trial"))
	}
	err = c.follow(func() error { result, err = job.Fit(c.ctx, k.Trials, log); return err }, func() (string, float64) {
		done := job.Done()
		line := fmt.Sprintf("run %d/%d", done, runs)
		if done > known && done < runs {
			line += fmt.Sprintf(", ETA %s", (time.Since(start) / time.Duration(done-known) * time.Duration(runs-done)).Round(time.Second))
		}
		return line, float64(done) / float64(runs)
	})
	return result, err
}

func (c *console) sayFit(r *calibrate.Result) {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "key\testimate\t90% range")
	for _, e := range r.Parameters {
		word := analysis.Figure
		if e.Unit != "" {
			word = lengthOfTime
		}
		fmt.Fprintf(w, "%s\t%s\t%s to %s\n", e.Key, word(e.Estimate), word(e.Low), word(e.High))
	}
	fmt.Fprintln(w, "\ntarget\tobservations\terror\twithout a fit\tinside 90% of runs")
	for _, s := range r.Targets {
		for i, e := range []*calibrate.Errors{s.Fitted, s.HeldOut} {
			if e != nil {
				fmt.Fprintf(w, "%s\t%d %s\t%s\t%s\t%d\n", s.Name, e.Observations, [...]string{"fitted", "held out"}[i], analysis.Figure(e.Error), analysis.Figure(e.Before), e.Inside)
			}
		}
	}
	_ = w.Flush() // into a string
	c.say("%s", strings.TrimSpace(text.String()))
	for _, warning := range r.Warnings {
		c.say("\n%s", warning)
	}
}

// lengthOfTime spells seconds as a study would.
func lengthOfTime(seconds float64) string {
	switch {
	case seconds >= 24*3600:
		return analysis.Figure(seconds/24/3600) + "d"
	case seconds >= 3600:
		return analysis.Figure(seconds/3600) + "h"
	}
	return analysis.Figure(seconds/60) + "m"
}
