// Package validate holds a model's answers against people's. Its tests are an ordinary study, which has one results file for each model.
package validate

import (
	"bytes"
	"context"
	_ "embed" // for the study
	"errors"
	"fmt"
	"os"
	"slices"
	"text/template"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/study"
)

//go:embed study.yaml
var studyText string

// DefaultSize is how many agents take the built-in tests.
const DefaultSize = 400

// BuiltIn checks the built-in study, with so many agents.
func BuiltIn(ctx context.Context, size int, options runner.Options) (*runner.Plan, error) {
	var text bytes.Buffer
	sizes := struct{ Size, Few int }{size, (size + 4) / 5}
	if err := template.Must(template.New("").Parse(studyText)).Execute(&text, sizes); err != nil {
		return nil, err
	}
	design, err := study.Load(study.Source{Name: "validation.yaml", Text: text.Bytes(), Sets: options.Sets})
	if err != nil {
		return nil, &study.InputError{Err: err}
	}
	switch base := design.Base; {
	case base.Replicates > 1 || base.Record == "metrics":
		return nil, &study.InputError{Err: errors.New("the built-in tests read each agent's answers in one replicate; " +
			"leave replicates and record as they are, and for more answers raise --size")}
	case base.Population.File != "" || base.Population.Filter != "":
		return nil, &study.InputError{Err: errors.New("the built-in tests are of all us-adults; to test other people, name a study that has the key humans")}
	}
	plan, err := check(runner.Check(ctx, design, options))
	if err == nil {
		_, err = choicesOf(plan.Analysis)
	}
	return plan, err
}

// Own checks a user's study, whose key humans says what people answered.
func Own(ctx context.Context, name string, options runner.Options) (*runner.Plan, error) {
	plan, err := check(runner.Load(ctx, name, options))
	if err == nil && len(plan.Analysis.Humans) == 0 {
		return nil, &study.InputError{Err: fmt.Errorf("%s has no people's answers to test a model on; "+
			"add them, as in `humans: [{probe: NAME, file: answers.csv}]`, or name no study to take the built-in tests", name)}
	}
	return plan, err
}

// check refuses a plan whose score would not be that of one model.
func check(plan *runner.Plan, err error) (*runner.Plan, error) {
	if err == nil && (len(plan.Analysis.Minds()) > 1 || plan.Learns()) {
		return nil, &study.InputError{Err: errors.New("a scorecard is of one model alone; remove mind.routes, mind.surrogate and mind.learn")}
	}
	return plan, err
}

// Start opens the plan's results file, which options must name as they did for the plan. If that holds the same runs, no call is repeated.
func Start(ctx context.Context, plan *runner.Plan, options runner.Options) (*runner.Session, error) {
	if _, err := os.Stat(plan.Out()); err != nil || options.Force {
		return plan.Create()
	}
	file, err := store.Open(plan.Out())
	if err != nil {
		return plan.Create() // which says what is wrong with it
	}
	same, finished, err := holds(file, plan)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	if !same {
		return plan.Create() // which extends the file if it can, and otherwise says why not
	}
	if finished { // so that reading it needs no key or server
		options.Sets = nil
	}
	return runner.Resume(ctx, plan.Out(), options)
}

// holds reports whether a file has just the plan's runs and people's answers, and whether those runs are finished.
func holds(file *store.File, plan *runner.Plan) (same, finished bool, err error) {
	runs, err := file.Runs()
	same, finished = len(runs) == len(plan.Conditions)*len(plan.Analysis.Seeds), true
	for _, run := range runs {
		planned := func(c *engine.Condition) bool { return c.Arm == run.Arm && c.Manifest == run.Manifest }
		same = same && slices.ContainsFunc(plan.Conditions, planned) && slices.Contains(plan.Analysis.Seeds, run.Seed)
		finished = finished && run.Status == store.Done
	}
	for name, content := range plan.Extracts() {
		held, err := file.Input(name)
		same = same && err == nil && bytes.Equal(held, content)
	}
	var stored analysis.Plan
	err = errors.Join(err, file.Meta(analysis.PlanKey, &stored))
	return err == nil && same && stored.SameQuestions(plan.Analysis), finished, err
}
