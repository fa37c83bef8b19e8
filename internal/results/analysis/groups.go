package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/sim"
)

// A category is one value, or one band, of a variable that an outcome is split by.
type category struct {
	order float64
	name  string
}

func (c category) compare(other category) int {
	return cmp.Or(cmp.Compare(c.order, other.order), strings.Compare(c.name, other.name))
}

// A group is the agents, posts or events that have one category of each variable. The zero group is all of them.
type group [3]category

func (g group) compare(other group) int { return slices.CompareFunc(g[:], other[:], category.compare) }

// name lists the group's categories.
func (g group) name() string {
	var names []string
	for _, c := range g {
		if c.name != "" {
			names = append(names, c.name)
		}
	}
	return strings.Join(names, ", ")
}

// stratum leaves out the first variable, whose categories are compared within it.
func (g group) stratum() group {
	g[0] = category{}
	return g
}

// Subject is the probe, code or topic that a metric measures.
func Subject(m sim.Metric) string {
	subject, _, _ := strings.Cut(m.Name, ".")
	return cmp.Or(m.Of, subject)
}

func variable(scope formula.Scope, name string) (formula.Variable, bool) {
	for _, v := range slices.Backward(scope) {
		if v.Name == name {
			return v, true
		}
	}
	return formula.Variable{}, false
}

// grouping returns what puts an agent or a profile of one run in its group, which may need an event's detail too. It returns false
// for one that lacks a value. ids are those that quartiles are taken over, in the first run for all.
func (m *measurer) grouping(scope formula.Scope, ids []int) (func(tallyKey) (group, bool), error) {
	variables := make([]*formula.Variable, len(m.outcome.By)) // nil for an event's detail
	for i, name := range m.outcome.By {
		if v, ofAgents := variable(scope, name); ofAgents && !slices.Contains(m.metric.By, name) {
			variables[i] = &v
		}
		if v := variables[i]; v != nil && v.Use != nil {
			if err := v.Use(); err != nil {
				return nil, err
			}
		}
	}
	if m.bands == nil {
		m.cut(variables, ids)
	}
	sorters := make([]func(id int) (category, bool), len(variables))
	for i, v := range variables {
		if v != nil {
			sorters[i] = categoriser(*v, m.bands[i])
		}
	}
	return func(key tallyKey) (g group, known bool) {
		for i, categorise := range sorters {
			if g[i], known = key.detail, true; categorise != nil {
				g[i], known = categorise(key.id)
			}
			if !known {
				return g, false
			}
		}
		return g, true
	}, nil
}

// cut gives the outcome's bands to its first plain number, or else to its first coded one, and cuts other numbers at their quartiles.
func (m *measurer) cut(variables []*formula.Variable, ids []int) {
	banded := slices.IndexFunc(variables, func(v *formula.Variable) bool { return v == nil || v.Type == formula.Number && v.Labels == nil })
	if banded < 0 {
		for i, v := range variables {
			if _, assigned := m.Plan.Cells[0].Treatment(v.Name); v.Type == formula.Number && (banded < 0 || !assigned && len(v.Labels) > len(variables[banded].Labels)) {
				banded = i
			}
		}
	}
	m.bands = make([][]float64, len(variables))
	for i, v := range variables {
		if i == banded && m.outcome.Bands != nil {
			m.bands[i] = m.outcome.Bands
		} else if v != nil {
			m.bands[i], m.coded = quartiles(*v, ids), m.coded || i == 0 && len(v.Labels) > 0
		}
	}
}

// categoriser is categoryOf for many agents. It names each number or band once.
func categoriser(v formula.Variable, bands []float64) func(id int) (category, bool) {
	named := map[uint64]category{}
	return func(id int) (category, bool) {
		value := v.Get(id)
		number, ok := value.(float64)
		if !ok {
			return categoryOf(v, bands, value)
		}
		key := math.Float64bits(number)
		if len(bands) > 0 {
			key = uint64(bandOf(bands, number))
		}
		c, known := named[key]
		if !known {
			c, _ = categoryOf(v, bands, value)
			named[key] = c
		}
		return c, true
	}
}

// bandOf counts the cuts that a number has reached.
func bandOf(bands []float64, number float64) int {
	i, at := slices.BinarySearch(bands, number)
	if at {
		i++
	}
	return i
}

// categoryOf names a value's category; false if it is missing.
func categoryOf(v formula.Variable, bands []float64, value any) (category, bool) {
	number, ok := value.(float64)
	if !ok {
		text, _ := value.(string)
		return category{float64(max(slices.IndexFunc(v.Labels, func(l formula.Label) bool { return l.Text == text }), 0)), text}, text != ""
	}
	text := func(x float64) string { return strconv.FormatFloat(x, 'g', 6, 64) }
	if len(bands) == 0 {
		if i := slices.IndexFunc(v.Labels, func(l formula.Label) bool { return l.Code == number }); i >= 0 {
			return category{number, v.Labels[i].Text}, true
		}
		return category{number, text(number)}, true
	}
	i := bandOf(bands, number)
	switch i {
	case 0:
		return category{0, "under " + text(bands[0])}, true
	case len(bands):
		return category{float64(i), text(bands[i-1]) + " or more"}, true
	}
	return category{float64(i), fmt.Sprintf("%s to under %s", text(bands[i-1]), text(bands[i]))}, true
}

// quartiles cuts a plain numeric column that has too many values to list, and
// returns nil for any other.
func quartiles(v formula.Variable, ids []int) []float64 {
	const mostListed = 12
	var values []float64
	for i := 0; i < len(ids) && len(v.Labels) == 0; i++ {
		if number, ok := v.Get(ids[i]).(float64); ok && !math.IsNaN(number) {
			values = append(values, number)
		}
	}
	slices.Sort(values)
	if len(slices.Compact(slices.Clone(values))) <= mostListed {
		return nil
	}
	n := len(values)
	return slices.Compact([]float64{values[n/4], values[n/2], values[3*n/4]})
}
