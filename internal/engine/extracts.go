package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/sim"
)

// useForWorlds marks the columns that a run's worlds may read once it is under way.
func (p *Plan) useForWorlds(r *Run) error {
	src := r.condition.source
	for _, w := range r.worlds {
		if reader, ok := w.World.(sim.ProfileReader); ok {
			if err := src.pool.Use(reader.ProfileColumns()...); err != nil {
				return err
			}
		} else if p.Options.Worlds[w.Name] != nil && src.config.File != "" {
			if err := src.pool.UseAll(); err != nil {
				return err
			}
			p.note(fmt.Sprintf("world %s does not list the columns that it reads, so the results hold all those of %s; give it the method ProfileColumns",
				w.Name, src.config.File))
		}
	}
	return nil
}

// extract cuts the files about people down to what some cell uses, once all have been built.
// Profiles then lack the other columns, so that a run is the same from the files and from the results.
func (p *Plan) extract() error {
	var used []string
	for _, src := range p.sources {
		used = append(used, src.pool.Used()...)
	}
	for _, c := range p.Conditions {
		src := c.source
		if src.config.File == "" {
			continue
		}
		if err := cmp.Or(src.pool.Withhold(used), src.pool.ExtractFits()); err != nil {
			return c.Study.Blame("population", err)
		}
		if name := src.config.ExtractName(); p.inputs.files[name] == nil && p.inputs.pools[name] == nil {
			p.inputs.pools[name] = src.pool
		}
		p.note(src.pool.Notes()...) // on the columns that were read last
	}
	p.Analysis.Balance = p.first.people.Balance()
	for _, h := range p.Analysis.Humans {
		if err := p.extractHumans(h.File); err != nil {
			return err
		}
	}
	if err := p.extractLabels(); err != nil {
		return err
	}
	p.inputs.extracted = true
	for _, file := range p.inputs.read {
		file.Close()
	}
	read := p.inputs.reader(map[string]bool{})
	return p.Design.Base.Blame("humans", analysis.CheckHumans(p.Analysis, read, p.first.people.Columns()))
}

// extractHumans leaves a file of people's answers whole only if a run reads it too.
func (p *Plan) extractHumans(name string) error {
	data := p.inputs.files[name]
	if table.IsExtract(data) || p.inputs.whole[name] {
		return nil
	}
	t, err := analysis.ReadHumans(name, data, p.Analysis.Humans...)
	if err != nil {
		return err
	}
	var pools []*people.Pool
	passes, filtered := make([]bool, len(t.Rows)), true
	for _, src := range p.sources {
		positions, rows := src.pool.Passed()
		if filtered = filtered && src.config.File == name && positions != nil && rows == len(t.Rows); filtered {
			for _, row := range positions {
				passes[row] = true
			}
		}
		pools = append(pools, src.pool)
	}
	if filtered && slices.Contains(passes, false) {
		p.note(name + ": humans leaves out the rows that population.filter does")
	}
	p.inputs.files[name] = analysis.ExtractHumans(p.Analysis.Humans, t, func(row int) bool { return !filtered || passes[row] }, pools)
	return nil
}
