package engine

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"

	"github.com/throng/throng/internal/agent/network"
	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/lib/input"
	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// A source is a population and a network, before a seed draws from them.
type source struct {
	config  people.Config
	pool    *people.Pool
	network *network.Plan
	key     string // equal for the same settings and files
	bindings
}

func (p *Plan) sourceOf(s *study.Study) (*source, error) {
	settings := s.Part("population") + s.Part("network")
	if known := p.sources[settings]; known != nil {
		return known, nil
	}
	src, used := &source{config: s.Population}, map[string]bool{}
	src.config.Language = p.Design.Base.Language // so that people have the same names in every arm
	var err error
	graphs := &graphs{Plan: p}
	if src.pool, err = p.poolOf(s, src.config, graphs, used); err != nil {
		return nil, s.Blame("population", err)
	}
	if err := p.useForAnalysis(src); err != nil {
		return nil, err
	}
	var tiesDigest string
	src.network, err = network.Load(s.Network, func() (ties *network.Ties, err error) {
		if ties, err = graphs.loadTies(s, src); err == nil {
			tiesDigest = ties.Digest
		}
		return ties, err
	})
	if err != nil {
		return nil, s.Blame("network", err)
	}
	p.sources[settings] = src
	if s.Population.File != "" { // keep changes no run
		settings = s.Words("population", "keep") + s.Part("network")
	}
	src.key = p.digest(settings+src.config.Language+src.pool.Digest()+tiesDigest, used)
	return src, nil
}

// A loadedPool is a population's profiles, with the names of the inputs that they come from.
type loadedPool struct {
	*people.Pool
	used map[string]bool
}

// poolOf loads a population once for all the conditions that differ only in its size or their network.
func (p *Plan) poolOf(s *study.Study, c people.Config, graphs *graphs, used map[string]bool) (_ *people.Pool, err error) {
	key := fmt.Sprint(c.Size != nil, c.File, s.Part("population", "size"))
	loaded, known := p.pools[key]
	if !known {
		loaded.used = map[string]bool{}
		if loaded.Pool, err = p.loadPool(c, graphs.nodesOf(s), loaded.used); err != nil {
			return nil, err
		}
		p.pools[key] = loaded
	}
	if maps.Copy(used, loaded.used); known && c.Size != nil {
		return loaded.Resized(*c.Size), c.Check()
	}
	return loaded.Pool, nil
}

// loadPool restores a file's rows if the results hold them, and otherwise reads the files.
// nodes, unless it is nil, gives the table that stands for a network's file.
func (p *Plan) loadPool(c people.Config, nodes func() ([]byte, error), used map[string]bool) (*people.Pool, error) {
	var tested []string
	for _, h := range p.Design.Base.Humans {
		tested = append(tested, cmp.Or(h.Column, h.Probe), h.Match)
	}
	if c.File == "" {
		return people.Load(c, p.inputs.reader(used), tested...)
	}
	if stored, ok := p.inputs.extract(c.ExtractName()); ok {
		return people.Restore(c, stored, tested...)
	}
	if nodes != nil {
		c.File += " (nodes)" // so that no line of the table is taken for one of the file
	}
	open := func(name string) (*input.File, error) {
		if nodes != nil && name == c.File {
			data, err := nodes()
			return input.Of(data), err
		}
		return p.openOriginal(name)
	}
	return people.LoadFrom(c, people.Files{Study: fmt.Sprint(string(p.Design.Source.Text), p.Design.Source.Sets), Open: open}, tested...)
}

// openOriginal opens one of a population's files, and refuses what results hold of it.
func (p *Plan) openOriginal(name string) (*input.File, error) {
	file, err := p.inputs.open(name, p.Options.Open)
	if err != nil {
		return nil, err
	}
	if start, _ := file.Start(1 << 10); table.IsExtract(start) { // a fault is met again when the file is read
		return nil, fmt.Errorf("the results hold only the rows of %s that their study used; run this study from the original", name)
	}
	return file, nil
}

// useForAnalysis marks the columns that outcomes and humans will read from the results.
func (p *Plan) useForAnalysis(src *source) error {
	base := p.Design.Base
	for i, o := range base.Outcomes {
		if err := src.pool.Use(append(people.NamesIn(o.Where), o.By...)...); err != nil {
			return base.Blame("outcomes", sim.Blame(strconv.Itoa(i), err))
		}
	}
	for i, h := range base.Humans {
		err, answers := src.pool.Use(append([]string{h.Match}, h.By...)...), cmp.Or(h.Column, h.Probe)
		if stated := src.pool.States(src.config, answers); stated && h.File == src.config.File {
			err = fmt.Errorf("population.persona tells each agent its %s, which is the answer that it is tested on; take that out of the persona", answers)
		} else if stated {
			p.note(fmt.Sprintf("population.persona states %s, which humans tests too; "+
				"if both are the same people's same answers, agreement shows nothing", answers))
		}
		if err != nil {
			return base.Blame("humans", sim.Blame(strconv.Itoa(i), err))
		}
	}
	return nil
}

// CheckNumbers refuses a timeline entry whose agent could be either of two people.
// It is not for a stored study, whose added entries give agents' numbers.
func (p *Plan) CheckNumbers() error {
	for _, c := range p.Conditions {
		for _, entry := range c.Timeline() {
			for _, reference := range entry.Agent {
				if err := c.source.pool.CheckNumber(reference); err != nil {
					return entry.Blame(sim.Blame("agent", err))
				}
			}
		}
	}
	return nil
}
