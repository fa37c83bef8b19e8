package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/sim"
)

// define gives formulas a name that the study made.
func (r *Run) define(v formula.Variable) error {
	if slices.ContainsFunc(r.people.Columns(), func(c people.Column) bool { return c.Name == v.Name }) {
		return errors.New("the profiles have a column of this name; choose another")
	}
	if slices.Contains(r.defined, v.Name) {
		return errors.New("a group has this name; choose another")
	}
	r.scope, r.defined = append(r.scope, v), append(r.defined, v.Name)
	return nil
}

// publish implements [sim.Config.Publish].
func (r *Run) publish(name string, of func(sim.Agent) float64) {
	r.offer(formula.Numeric(name, func(i int) float64 { return of(sim.Agent(i)) }))
}

// offer gives formulas a variable. A name that is taken keeps its meaning.
func (r *Run) offer(v formula.Variable) {
	for _, other := range r.scope[len(r.scopeKeys):] {
		r.scopeKeys = append(r.scopeKeys, table.Key(other.Name))
	}
	if !slices.Contains(r.scopeKeys, table.Key(v.Name)) {
		r.scope = append(r.scope, v)
	}
}

// number reads a numeric variable that is in scope. It is NaN where it is missing.
func (r *Run) number(name string) func(sim.Agent) float64 {
	var get func(int) any
	for _, v := range r.scope {
		if v.Name == name {
			get = v.Get
		}
	}
	return func(a sim.Agent) float64 {
		if value, known := get(int(a)).(float64); known {
			return value
		}
		return math.NaN()
	}
}

// formula implements [sim.Society.Formula].
func (r *Run) formula(name, source string, extra map[string]func() float64) (func(sim.Agent) (float64, error), error) {
	scope := slices.Clip(r.scope)
	for _, variable := range slices.Sorted(maps.Keys(extra)) {
		value := extra[variable]
		scope = append(scope, formula.Variable{Name: variable, Type: formula.Number, Get: func(int) any { return value() }})
	}
	compiled, err := r.compile(scope.Compile, name, source)
	if err != nil {
		return nil, err
	}
	return func(a sim.Agent) (float64, error) { return compiled.Number(int(a)) }, nil
}

type compiler func(source string, random func(i int) sim.Rand) (*formula.Formula, error)

// compile gives a formula over one agent the draws that its name keys.
func (r *Run) compile(compile compiler, name, source string) (*formula.Formula, error) {
	draws := sim.NewDraws(r.seed, "formula", name)
	compiled, err := compile(source, func(i int) sim.Rand { return draws.For(sim.Agent(i), 0) })
	if err == nil && strings.Contains(source, "random") {
		r.noteRepeatedChance(name, source)
	}
	return compiled, err
}

// noteRepeatedChance tells of a random filter that is written twice, and so looks as if it picked the same agents.
func (r *Run) noteRepeatedChance(name, source string) {
	for _, chance := range formula.Chances(source) {
		first := cmp.Or(r.chances[chance], name)
		r.chances[chance] = first
		if first == name || strings.HasPrefix(first, groupsName+".") && strings.HasPrefix(name, groupsName+".") {
			continue
		}
		r.notes = append(r.notes, fmt.Sprintf(`several formulas compare random() with %s, and each picks different agents; `+
			`to pick them once, write groups: {NAME: "random() < %[1]s"} and use NAME`, chance))
	}
}
