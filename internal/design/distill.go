package design

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/lib/suggest"
	"github.com/throng/throng/internal/mind"
	"github.com/throng/throng/internal/mind/distill"
	"github.com/throng/throng/internal/mind/surrogate"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// A Distillation makes a surrogate for a study's decisions. Call Prepare, Teach and Save.
type Distillation struct {
	Teacher *study.Study // whose mind answers
	// Samples and HeldOut are how many answers each question needs.
	Samples, HeldOut int
	// Only lists the purposes to learn. Empty means all.
	Only  []string
	Notes []string

	plan     *engine.Plan
	subjects []*distill.Subject
	asks     [][]*distill.Subject // by condition
	readings map[string]map[string]sim.Reading
}

// The usual sizes of a [Distillation].
const usualSamples, usualHeldOut = 2000, 500

// NewDistillation checks a study, which it changes. Its first cell's model is the
// teacher, and whatever else would answer in its runs is ignored.
func NewDistillation(ctx context.Context, design *study.Design, options engine.Options) (_ *Distillation, err error) {
	defer study.BlameInput(ctx, &err)
	options.Teaching = true
	first, shrunk := design.Base.Mind, engine.Shrink(design, engine.Oversize)
	d := &Distillation{Teacher: new(*design.Base), Samples: usualSamples, HeldOut: usualHeldOut}
	d.Teacher.Mind = study.Mind{Config: first.Config, Budget: first.Budget, MaxFailures: first.MaxFailures, Learn: true}
	for _, c := range design.Cells {
		for _, s := range []*study.Study{c.Before, c.Study} {
			if m := s.Mind; m.Model != first.Model || !reflect.DeepEqual(m.Temperature, first.Temperature) {
				d.note("the arms differ in model or temperature; the teacher for all is the first arm's, %s", first.Model)
			}
			if s.Population.Generate {
				return nil, s.Blame("population", sim.Blame("generate", engine.ErrGenerated))
			}
			s.Mind = study.Mind{Config: first.Config, Budget: first.Budget, MaxFailures: first.MaxFailures}
		}
	}
	if d.plan, err = engine.Check(ctx, design, engine.FromDisk(design, nil), options); err != nil && shrunk {
		return nil, fmt.Errorf("%w (a surrogate learns from runs of %d people)", err, engine.ReducedPeople)
	} else if err != nil {
		return nil, err
	}
	if d.Teacher.Mind.Model == study.Rules && len(options.BaseURLs) == 0 {
		return d, nil
	}
	return d, d.plan.Ready()
}

// KeepToBudget lowers the sizes to what the teacher's budget pays for, at the dear end of the study's estimate.
func (d *Distillation) KeepToBudget(ctx context.Context) error {
	budget, calls := d.Teacher.Mind.Budget, math.Inf(1)
	if budget.Calls != nil {
		calls = float64(*budget.Calls)
	}
	if budget.USD != nil {
		e, err := EstimateStudy(ctx, d.plan, 0)
		if err != nil {
			return err
		}
		if e.CostUSD != nil && e.CostUSD.High > 0 {
			calls = min(calls, *budget.USD*e.Calls.Low/e.CostUSD.High)
		}
	}
	const spare = 0.15 // for reading texts, and for replies that are asked for again
	kinds := max(len(d.plan.Conditions[0].Asked), 1)
	share := min(calls*(1-spare)/float64(kinds*(d.Samples+d.HeldOut)), 1)
	if d.Samples, d.HeldOut = int(share*float64(d.Samples)), int(share*float64(d.HeldOut)); d.HeldOut < surrogate.FewestExamples {
		least := float64(kinds*surrogate.FewestExamples) * (usualSamples + usualHeldOut) / usualHeldOut / (1 - spare)
		return &study.InputError{Err: fmt.Errorf("mind.budget pays for about %.0f calls, and a surrogate for this study needs %.0f; raise it",
			calls, math.Ceil(least))}
	}
	return nil
}

func (d *Distillation) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(d.Notes, note) {
		d.Notes = append(d.Notes, note)
	}
}

// Prepare finds the questions to learn. It returns the purposes of those that are expected to come up, one for each.
func (d *Distillation) Prepare(ctx context.Context) (expected []string, err error) {
	defer study.BlameInput(ctx, &err)
	var purposes []string
	counted := map[*distill.Subject]bool{}
	for _, c := range d.plan.Conditions {
		var models []*mind.Model
		run, err := c.Build(ctx, d.Teacher.Seed, engine.Mind{All: func(m *mind.Model) sim.Mind { models = append(models, m); return mind.Rules{} }}, engine.Sink{})
		if err != nil {
			return nil, err
		}
		var asks []*distill.Subject
		for _, form := range run.Catalog().Forms {
			purpose := form.Purpose()
			if purpose == sim.ReadPurpose {
				continue
			}
			if purposes = append(purposes, purpose); len(d.Only) > 0 && !slices.Contains(d.Only, purpose) {
				continue
			}
			for _, m := range models {
				s := d.subject(m.Question(form))
				if asks = append(asks, s); !counted[s] && slices.ContainsFunc(c.Asked, func(f sim.Form) bool { return f.Purpose() == purpose }) {
					expected, counted[s] = append(expected, purpose), true
				}
			}
		}
		d.asks = append(d.asks, asks)
	}
	for _, purpose := range d.Only {
		if _, err := suggest.Index("decision that a surrogate can learn", purpose, slices.Compact(slices.Sorted(slices.Values(purposes)))); err != nil {
			return nil, fmt.Errorf("--only: %w", err)
		}
	}
	if len(d.subjects) == 0 {
		return nil, errNoDecisions
	}
	return expected, nil
}

var errNoDecisions = errors.New("nobody in this study makes a decision that is to be learned; add a world, a probe, steps or activity")

func (d *Distillation) subject(q surrogate.Question) *distill.Subject {
	i := slices.IndexFunc(d.subjects, func(s *distill.Subject) bool { return s.Question == q })
	if i < 0 {
		i, d.subjects = len(d.subjects), append(d.subjects, &distill.Subject{Question: q})
	}
	return d.subjects[i]
}

// Save returns the surrogate's file, and its contents.
func (d *Distillation) Save(name string) (*surrogate.File, []byte, error) {
	var populations []string
	for _, c := range d.plan.Conditions {
		p := c.Study.Population
		if name := filepath.Base(cmp.Or(p.File, p.Builtin, p.Margins, "the study's own list")); !slices.Contains(populations, name) {
			populations = append(populations, name)
		}
	}
	for _, s := range d.subjects {
		if s.Asked > 0 && s.Answered() == 0 {
			d.note("%s is left out, since none of the teacher's answers to it could be used", s.Purpose)
		} else if s.Asked > 0 && s.Asked < (d.Samples+d.HeldOut)*9/10 {
			d.note("%s is so rare that only %d situations were found", s.Purpose, s.Asked)
		}
	}
	m := &d.Teacher.Mind
	file, err := distill.Save(d.subjects, distill.Terms{
		Samples: d.Samples, HeldOut: d.HeldOut, Draws: sim.NewDraws(d.Teacher.Seed, "distill"),
		Teacher: m.Model, Population: strings.Join(populations, " and "), Embeddings: m.Server().Embeddings,
	})
	if err != nil {
		return nil, nil, err
	} else if len(file.Subjects) == 0 {
		return nil, nil, &study.InputError{Err: errNoDecisions}
	}
	file.Readings = d.readings
	content := file.Encode()
	if file, err = surrogate.Parse(name, content); err != nil { // it is too large
		return nil, nil, &study.InputError{Err: err}
	}
	return file, content, nil
}
