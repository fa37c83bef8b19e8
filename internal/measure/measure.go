// Package measure computes the metrics that a study defines by formula.
package measure

import (
	"cmp"
	"errors"

	"github.com/throng/throng/internal/cohort"
	"github.com/throng/throng/internal/formula"
	"github.com/throng/throng/sim"
)

// Formula is one entry under metrics. It has a Formula or a Mean.
type Formula struct {
	Name    string `study:"name"`
	Formula string `study:"shorthand"` // over other metrics' latest values
	Mean    string // a formula over one agent, to average
	Where   string // which agents to average over
}

// World measures each formula at the end of every step, in the order listed.
type World struct {
	Formulas []Formula
	values   []func() (float64, error)
}

// Scope gives a formula the latest value of each metric declared so far.
func Scope(env *sim.Env) formula.Scope {
	var scope formula.Scope
	for _, m := range env.Catalog().Metrics {
		scope = append(scope, formula.Numeric(m.Name, func(int) float64 { return env.Latest(m.Name) }))
	}
	return scope
}

// Start compiles the formulas.
func (w *World) Start(env *sim.Env) error {
	for _, f := range w.Formulas {
		value, err := f.compile(env)
		if err != nil {
			return &sim.SettingError{Key: f.Name, Err: err}
		}
		w.values = append(w.values, value)
		about := f.Formula
		if f.Mean != "" {
			about = "mean over agents of " + f.Mean
		}
		env.Metric(sim.Metric{Name: f.Name, About: about})
	}
	return nil
}

func (f Formula) compile(env *sim.Env) (func() (float64, error), error) {
	if (f.Formula == "") == (f.Mean == "") || f.Where != "" && f.Mean == "" {
		return nil, errors.New(`give a formula over other metrics, as in "twitter.likes / twitter.visits", or {mean: FORMULA, where: FILTER} over agents`)
	}
	if f.Formula != "" {
		compiled, err := Scope(env).Compile(f.Formula, nil)
		return func() (float64, error) { return compiled.Number(0) }, err
	}
	of, err := env.Formula("metrics."+f.Name, f.Mean, nil)
	if err != nil {
		return nil, sim.BadSetting("mean", "%w", err)
	}
	among, err := cohort.New(env.Society, sim.Draws{}, "metrics."+f.Name+".where", "where", f.Where, nil)
	return func() (float64, error) {
		var sum, weight float64
		var fault error
		err := among.Each(func(a sim.Agent) {
			if value, err := of(a); err == nil {
				sum, weight = sum+value*env.People.Weight(a), weight+env.People.Weight(a)
			} else if fault == nil && !errors.Is(err, formula.ErrMissing) {
				fault = err
			}
		})
		return sum / weight, cmp.Or(err, fault)
	}, err
}

// Step records each metric that has a value; a division by zero has none.
func (w *World) Step(s *sim.Step) error {
	for i, f := range w.Formulas {
		if value, err := w.values[i](); err == nil {
			s.Measure(f.Name, value)
		} else if !errors.Is(err, formula.ErrMissing) {
			return &sim.SettingError{Key: "metrics." + f.Name, Err: err}
		}
	}
	return nil
}
