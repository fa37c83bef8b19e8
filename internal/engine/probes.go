package engine

import (
	"slices"

	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/engine/probe"
	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/study"
)

// newProbes gives the probes what they need to know of the whole study.
func (r *Run) newProbes() *probe.World {
	plan, s := r.condition.plan, r.condition.Study
	w := &probe.World{
		Probes: r.condition.probes(), Survey: s.Survey, Placeholders: r.placeholders, Dated: s.Steps > 1 || s.Has("start"), Offer: r.offer, Columns: plan.taskColumns,
	}
	w.Prompted = slices.ContainsFunc(plan.Design.Cells, func(c *study.Cell) bool {
		return readsPrompts(c.Before.Mind) || readsPrompts(c.Study.Mind)
	})
	if w.Prompted && !plan.Options.Teaching {
		w.UsualPage = probe.DefaultPage(plan.Design.Cells)
	}
	return w
}

// probes are the study's. Answers that are made up cannot tell whom a follow-up would reach, so it is taken as a trigger is.
func (c *Condition) probes() []study.Probe {
	probes := slices.Clone(c.Study.Probes)
	for i, p := range probes {
		if c.triggers != "" && c.followsUp(p) {
			probes[i].Where = c.triggers
		}
	}
	return probes
}

// followsUp reports whether a probe is put only to those who gave some answer. A bare name that is also a column's reads the column.
func (c *Condition) followsUp(later study.Probe) bool {
	read := func(q study.Question) bool {
		return formula.Names(later.Where, q.Name+probe.LatestSuffix) || formula.Names(later.Where, q.Name) && !c.hasColumn(q.Name)
	}
	return later.Where != "" && slices.ContainsFunc(c.Study.Probes, func(p study.Probe) bool { return slices.ContainsFunc(p.Questions(), read) })
}

func readsPrompts(m study.Mind) bool {
	return namesModel(m) || m.Surrogate != "" || len(m.Routes) > 0
}

// taskColumns implements [probe.World.Columns].
func (p *Plan) taskColumns(file string) (columns [][]string) {
	for _, c := range p.Design.Cells {
		for _, asked := range c.Study.Probes {
			if asked.From != nil && asked.From.File == file {
				columns = append(columns, asked.Columns()...)
			}
		}
	}
	return columns
}

// describeProbes lists each row of a grid as a probe. A question that goes with a vignette has its attributes.
func describeProbes(s *study.Study) (described []analysis.Probe) {
	for _, p := range s.Probes {
		var attributes []analysis.Attribute
		if leader := s.Leader(p.Name); p.Conjoint() || !leader.Conjoint() {
			for _, a := range leader.Attributes {
				attributes = append(attributes, analysis.Attribute{Name: a.Name, Label: a.Title(), Levels: a.Levels})
			}
		}
		for _, q := range p.Questions() {
			described = append(described, analysis.Probe{
				Name: q.Name, Ask: q.Wording(), Choices: q.Choices, Multiple: q.Multiple, Ranked: q.Rank, Bounds: q.Bounds(), Numeric: q.Numeric(),
				Distribution: q.Distribution, Attributes: attributes, Conjoint: q.Conjoint(),
			})
		}
	}
	return described
}

func (c *Condition) hasColumn(name string) bool {
	return slices.ContainsFunc(c.source.pool.Columns(), func(column people.Column) bool { return column.Name == name })
}
