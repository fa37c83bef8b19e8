package runner

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/study"
)

// Where a results file keeps its study, and that study's actions.
const (
	studyKey   = "study"
	ActionsKey = "actions"
)

// A storedStudy is what resuming needs, beside the inputs.
type storedStudy struct {
	Name, Text string
	Sets       []string
	// BaseURLs were typed once. Read back, they are addresses from a file.
	BaseURLs   []string
	Amendments []study.Amendment

	Provisional Trial    `json:",omitempty"`
	Dropped     []string `json:",omitempty"`
}

// Build names this build of Throng.
func Build() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "unknown"
	}
	return info.Main.Version + " " + info.GoVersion
}

// Create starts the plan's results file. If the file is there, and the plan
// only adds runs to it or changes what is asked of them, it is extended instead.
func (p *Plan) Create() (_ *Session, err error) {
	defer study.BlameInput(context.Background(), &err)
	if err := p.ReadyToRun(); err != nil {
		return nil, err
	}
	info, err := os.Stat(p.options.Out)
	extend := err == nil && !p.options.Force
	if err == nil && !p.mayReplace(info) {
		return nil, fmt.Errorf("%s exists and is not a results file, so it is never replaced; give --out another name, as in NAME.throng", p.options.Out)
	}
	if !extend {
		err = store.Create(p.options.Out, p.saveNew)
	} else if existing, openErr := store.Open(p.options.Out); openErr != nil {
		err = fmt.Errorf("%w; %s", openErr, existsRemedy)
	} else { // checked first without writing, so that a refusal leaves it untouched
		err = errors.Join(p.checkExtends(existing), existing.Close())
	}
	if err != nil {
		return nil, err
	}
	file, err := store.Edit(p.options.Out)
	if err != nil {
		return nil, err
	}
	if extend {
		if err = p.checkExtends(file); err == nil {
			err = p.supersede(file)
		}
		if err == nil {
			err = p.widen(file)
		}
		if err == nil {
			err = p.save(file)
		}
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return p.session(file, false)
}

// saveNew fills a new file, unless another process has made one since this one looked.
func (p *Plan) saveNew(file *store.File) error {
	if _, err := os.Stat(p.options.Out); err == nil && !p.options.Force {
		return fmt.Errorf("%s exists; %s", p.options.Out, existsRemedy)
	}
	return p.save(file)
}

// mayReplace reports whether what is at Out is a results file, or by its name a
// damaged one. The study's own name never ends in .throng, but an input's may.
func (p *Plan) mayReplace(info os.FileInfo) bool {
	if !info.Mode().IsRegular() {
		return false
	}
	for _, input := range p.Inputs() {
		if input.Size() == info.Size() {
			if content, err := os.ReadFile(p.options.Out); err != nil || sha256.Sum256(content) == input.Sum() {
				return false
			}
		}
	}
	if filepath.Ext(p.options.Out) == ".throng" {
		return true
	}
	file, err := store.Open(p.options.Out)
	return err == nil && file.Close() == nil
}

func (p *Plan) runs() []store.Run {
	var runs []store.Run
	for _, seed := range p.Analysis.Seeds {
		for i, c := range p.Conditions {
			runs = append(runs, store.Run{
				Arm: c.Arm, Factors: c.Factors, Seed: seed, Steps: c.Study.Steps, Mind: p.Analysis.Cells[i].Mind, Manifest: c.Manifest, Build: Build(),
			})
		}
	}
	return runs
}

func (p *Plan) save(file *store.File) error {
	if err := p.options.Connect().PriceCalls(file, p.Design.Base.Mind.Budget, p.Studies()...); err != nil {
		return err
	}
	source := p.Design.Source
	text, err := study.Text(source.Text)
	if err != nil {
		return err
	}
	stored := storedStudy{
		source.Name, text, source.Sets, slices.Concat(p.Options.BaseURLs, p.storedURLs), source.Amendments, p.options.Provisional, source.Dropped,
	}
	return file.Plan(map[string]any{studyKey: stored, analysis.PlanKey: p.Analysis, ActionsKey: p.Actions}, p.Extracts(), p.runs())
}

// conditionOf returns the condition that a stored run belongs to, unless the plan lacks
// the run or would run it differently.
func (p *Plan) conditionOf(r store.Run) (*engine.Condition, error) {
	i := p.indexOf(r)
	switch first := p.Design.Base.Seed; {
	case i < 0:
		return nil, fmt.Errorf("it holds runs of arm %s with factors %s, which this study lacks", r.Arm, r.Factors)
	case r.Seed < first || r.Seed-first >= uint64(p.Design.Base.Replicates):
		return nil, fmt.Errorf("it holds runs of seed %d, which this study lacks", r.Seed)
	case p.Conditions[i].Manifest != r.Manifest:
		return nil, fmt.Errorf("its runs of arm %s have other settings or inputs", p.Conditions[i].Label())
	}
	return p.Conditions[i], nil
}

func (p *Plan) indexOf(r store.Run) int {
	return slices.IndexFunc(p.Conditions, func(c *engine.Condition) bool { return c.Arm == r.Arm && c.Factors == r.Factors })
}

const existsRemedy = "choose another file with --out, or replace it with --force"

func (p *Plan) checkExtends(file *store.File) error {
	if held := trialOf(file); held == Pilot || held == Search && p.options.Provisional == Search {
		return nil
	} else if p.options.Provisional != "" {
		return fmt.Errorf("%s %w; %s", file.Path, ErrHoldsResults, existsRemedy)
	}
	runs, err := file.Runs()
	if err != nil {
		return err
	}
	for _, r := range runs {
		if _, err := p.conditionOf(r); err != nil {
			remedy := existsRemedy
			if r.Arm == study.OnlyArm && !slices.ContainsFunc(p.Conditions, func(c *engine.Condition) bool { return c.Arm == r.Arm }) {
				remedy = "a study without arms has one named " + r.Arm + ", so give the baseline that name to keep those runs; or " + remedy
			}
			return fmt.Errorf("%s exists, and %w; %s", file.Path, err, remedy)
		}
	}
	var stored analysis.Plan
	if err := file.Meta(analysis.PlanKey, &stored); err != nil {
		return err
	}
	if len(runs) < len(p.Conditions)*len(p.Analysis.Seeds) || !stored.SameQuestions(p.Analysis) {
		return nil
	}
	// The manifests match, so an input that differs is one that only the analysis reads.
	for name, content := range p.Extracts() {
		if held, err := file.Input(name); err != nil || !bytes.Equal(held, content) {
			return nil
		}
	}
	if whole, _ := analysed(file); !whole || slices.ContainsFunc(runs, func(r store.Run) bool { return r.Status != store.Done }) {
		return fmt.Errorf("%s exists and is unfinished; go on with `throng resume %[1]s`, %s", file.Path, existsRemedy)
	}
	return fmt.Errorf("%s exists and already holds this study; %s", file.Path, existsRemedy)
}

// widen gives the profiles that a file holds the columns that the study has since begun to use.
func (p *Plan) widen(file *store.File) error {
	runs, err := file.Runs()
	if err != nil {
		return err
	}
	done := map[int64]bool{0: true}
	for _, r := range runs {
		if done[r.Population] {
			continue
		}
		done[r.Population] = true
		c, err := p.conditionOf(r)
		if err != nil {
			return err
		}
		if c.Study.Population.File == "" {
			continue
		}
		described, profiles, err := file.Profiles(r.Population)
		if err != nil {
			return err
		}
		population := c.Pool().Draw(r.Seed)
		columns, _ := json.Marshal(population.Columns()) // names, labels and finite numbers
		if slices.Equal(described, columns) {
			continue
		}
		var widened []store.Profile
		for _, number := range slices.Sorted(maps.Keys(profiles)) {
			widened = append(widened, store.Profile{Number: number, JSON: population.Widen(number, profiles[number])})
		}
		if err := file.ReplaceProfiles(r.Population, columns, widened); err != nil {
			return err
		}
	}
	return nil
}
