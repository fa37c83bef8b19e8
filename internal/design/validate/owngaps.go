package validate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/scorecard"
)

// A smaller group would show mostly luck, and more groups would not fit a figure.
const fewestPeople, mostGroups = 10, 12

// A subgroup is the people and the agents who share a value.
type subgroup struct {
	name           string
	count          int // of people
	people, agents []analysis.Weighted
}

// subgroupsOf lists the groups of the entry's column by that have enough answers, from the one with the most people.
func subgroupsOf(sides analysis.Sides, by int) (groups []*subgroup) {
	named := map[string]*subgroup{}
	for _, a := range sides.People {
		name := a.Groups[by]
		if named[name] == nil {
			named[name] = &subgroup{name: name}
			groups = append(groups, named[name])
		}
		named[name].count, named[name].people = named[name].count+a.Count, append(named[name].people, a)
	}
	for _, a := range sides.Agents {
		if g := named[a.Groups[by]]; g != nil && a.Weight > 0 {
			g.agents = append(g.agents, a)
		}
	}
	groups = slices.DeleteFunc(groups, func(g *subgroup) bool { return g.name == "" || g.count < fewestPeople || len(g.agents) < 2 })
	slices.SortFunc(groups, func(a, b *subgroup) int { return cmp.Or(b.count-a.count, cmp.Compare(a.name, b.name)) })
	return groups[:min(len(groups), mostGroups)]
}

// A reading turns an answer into a number from 0 to 1, whose mean is compared.
type reading struct {
	label string
	of    func(answer float64) float64
}

// readingsOf gives a number its place in the range, and each choice its share. Of two choices, the second would only mirror the first.
func readingsOf(sides analysis.Sides) (readings []reading) {
	if sides.Probe.Numeric {
		return []reading{{"", func(answer float64) float64 { return (answer - sides.Least) / cmp.Or(sides.Most-sides.Least, 1) }}}
	}
	for i, choice := range sides.Probe.Choices {
		if i == 0 || len(sides.Probe.Choices) > 2 {
			readings = append(readings, reading{": " + choice, func(answer float64) float64 { return max(1-math.Abs(answer-float64(i)), 0) }})
		}
	}
	return readings
}

// mean gives the weighted mean of some answers, and its standard error if each is one respondent's.
func (r reading) mean(answers []analysis.Weighted) (mean, standardError float64) {
	values, weights, all := make([]float64, len(answers)), make([]float64, len(answers)), newTally(1)
	for i, a := range answers {
		values[i], weights[i] = r.of(a.Value), a.Weight
		all.add(0, a.Weight)
	}
	mean, variance := stat.PopMeanVariance(values, weights)
	return mean, math.Sqrt(max(variance, 0) / max(all.size()-1, 1))
}

// gapsOf compares each group with the largest.
func gapsOf(sides analysis.Sides, by int) (figures []scorecard.Figure) {
	groups := subgroupsOf(sides, by)
	for _, g := range groups[min(1, len(groups)):] {
		for _, r := range readingsOf(sides) {
			people, _ := r.mean(g.people)
			basePeople, _ := r.mean(groups[0].people)
			agents, own := r.mean(g.agents)
			baseAgents, base := r.mean(groups[0].agents)
			figures = append(figures, scorecard.Figure{
				Label: g.name + " vs " + groups[0].name + r.label, People: people - basePeople, Agents: agents - baseAgents, Error: math.Hypot(own, base),
			})
		}
	}
	return figures
}
