package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/throng/throng/internal/design"
	"github.com/throng/throng/internal/design/calibrate"
	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/llm/task"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/report"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/runner/cluster"
	"github.com/throng/throng/internal/study"
)

type calibrateCommand struct {
	studyFlags
	Trials int    `default:"2000" placeholder:"2000" help:"Runs to try. A larger number goes on from the trials that were made before."`
	Out    string `placeholder:"FILE" help:"For a fit to a pilot, the file of the agents' answers. The default is NAME.throng."`
	Force  bool   `help:"For a fit to a pilot, replace that file and ask afresh."`
	engineFlags
	clusterFlags
	listenFlag
	jsonFlag
}

const usualTrials, mostTrials = 2000, 20_000

func (k *calibrateCommand) Validate() error {
	if k.Trials < calibrate.FewestTrials || k.Trials > mostTrials {
		return fmt.Errorf("--trials is from %d to %d", calibrate.FewestTrials, mostTrials)
	}
	return k.engineFlags.Validate()
}

func (k *calibrateCommand) Run(c *console) error {
	loaded, err := engine.Load(k.Study, k.sets()...)
	if err != nil {
		return badInput(err)
	}
	helpers := &coordinatorFlags{clusterFlags: k.clusterFlags, listenFlag: k.listenFlag}
	if loaded.Base.Calibrate == nil && len(loaded.Base.Humans) > 0 {
		return k.fitAnswers(c, loaded, helpers)
	}
	return k.fitKeys(c, loaded, helpers)
}

// fitKeys fits the parameters under the key calibrate, and saves the fit with its figures.
func (k *calibrateCommand) fitKeys(c *console, loaded *study.Design, helpers *coordinatorFlags) error {
	if k.Out != "" || k.Force {
		return badInput(errors.New("--out and --force are for a fit to a pilot on people; calibrate.file names the file of this fit"))
	}
	options := c.options(k.serverFlags, nil)
	options.Workers = k.Workers
	link, err := helpers.connect(c, &runner.Options{}) // a surrogate is taught here, so workers need no model's address
	if err != nil {
		return err
	}
	defer link.Close()
	job, err := calibrate.Load(c.ctx, loaded, engine.FromDisk(loaded, nil), options.Engine())
	if err != nil {
		return err
	}
	out := output{path: engine.PathOf(loaded, loaded.Base.FitFile()), ours: func(old *io.SectionReader) bool {
		const opening = `{"parameters":` // which a damaged fit has too
		first, _ := io.ReadAll(io.LimitReader(old, int64(len(opening))))
		return string(first) == opening
	}}
	if out.check(false) != nil {
		return badInput(fmt.Errorf("%s is not a fit, so it is never replaced; give calibrate.file another name", out.path))
	}
	mind := job.Plan.Analysis.Cells[0].Mind
	baseline := job.Plan.Conditions[0]
	if len(job.Plan.Conditions) > 1 {
		c.tell("Fitting %s to the observations.", baseline.Label())
	}
	if baseline.CallsModels() {
		if len(baseline.Asked) == 0 {
			return badInput(errors.New("nobody makes a decision in the baseline, so a model has no part in the fit; add --model rules"))
		}
		mind = "a surrogate of " + loaded.Base.Mind.Model
		if err := k.teach(c, job, out.path+".surrogate", options); err != nil {
			return err
		}
	}
	if link != nil {
		coordinator, err := cluster.CoordinateTrials(c.ctx, link, job.Plan, job.Surrogate, helpers.config)
		if err != nil {
			return badInput(err)
		}
		defer coordinator.Close()
		job.Delegate = coordinator.Try
		c.tell("Sharing out trials. Add workers with: %s", commandLine("worker", "--cluster", link.URL))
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
	if err := c.saveFitFigures(out.path+".figures", result, mind); err != nil {
		c.tell("Warning: the fit is saved, but not its figures: %v", err)
	}
	if len(loaded.Base.Humans) > 0 {
		c.tell("Note: the report of a run with this fit will also fit the agents' answers to those under humans.")
	}
	if k.JSON {
		return c.sayJSON(result)
	}
	c.sayFit(result)
	words := []string{"run", k.Study}
	for _, set := range k.sets() {
		words = append(words, "--set", set)
	}
	c.say("\nWrote %s, with figures in %[1]s.figures. Each replicate now draws its values from it: %s", out.path, commandLine(words...))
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
	c.tell("Note: a run does not count these calls against its own budget.")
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
		fmt.Fprintf(w, "%s\t%s\t%s to %s\n", e.Key, e.Spell(e.Estimate), e.Spell(e.Low), e.Spell(e.High))
	}
	fmt.Fprintln(w, "\ntarget\tobservations\terror\twithout a fit\tinside 90% of runs")
	for _, s := range r.Targets {
		for i, e := range []*analysis.FitErrors{s.Fitted, s.HeldOut} {
			if e != nil {
				fmt.Fprintf(w, "%s\t%d %s\t%s\t%s\t%d\n", s.Name, e.Observations, [...]string{"fitted", "held out"}[i],
					analysis.Figure(e.Error), analysis.Figure(e.Before), e.Inside)
			}
		}
	}
	_ = w.Flush() // into a string
	c.say("%s", strings.TrimSpace(text.String()))
	for _, warning := range r.Warnings {
		c.say("\n%s", warning)
	}
}

// saveFitFigures replaces those of any earlier fit, which may have had other targets.
func (c *console) saveFitFigures(folder string, r *calibrate.Result, mind string) error {
	files, err := report.CalibrationFiles(&r.Calibration, mind)
	if err != nil {
		return err
	}
	earlier, _ := os.ReadDir(folder) // there may be no folder yet
	for _, entry := range earlier {
		path := filepath.Join(folder, entry.Name())
		if content, _ := os.ReadFile(path); report.Made(content) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return errors.Join(err, writeAll(c.figureOutputs(folder, files), false))
}
