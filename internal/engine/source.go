package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/throng/throng/internal/agent/network"
	"github.com/throng/throng/internal/agent/people"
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
	if src.pool, err = p.poolOf(s, src.config, used); err != nil {
		return nil, s.Blame("population", err)
	}
	if err := p.useForAnalysis(src); err != nil {
		return nil, err
	}
	var tiesDigest string
	src.network, err = network.Load(s.Network, func() (ties *network.Ties, err error) {
		ties, tiesDigest, err = p.loadTies(s.Network.File, src)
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
func (p *Plan) poolOf(s *study.Study, c people.Config, used map[string]bool) (_ *people.Pool, err error) {
	key := fmt.Sprint(c.Size != nil, s.Part("population", "size"))
	loaded, known := p.pools[key]
	if !known {
		loaded.used = map[string]bool{}
		if loaded.Pool, err = p.loadPool(c, loaded.used); err != nil {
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
func (p *Plan) loadPool(c people.Config, used map[string]bool) (*people.Pool, error) {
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
	return people.Load(c, func(name string) ([]byte, error) {
		data, err := p.inputs.peek(name)
		if table.IsExtract(data) {
			return nil, fmt.Errorf("the results hold only the rows of %s that their study used; run this study from the original", name)
		}
		return data, err
	}, tested...)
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

// storedTies are what a results file holds in place of a network's file.
type storedTies struct {
	Digest string `json:"digest"` // of that file
	network.Ties
}

// loadTies restores a network file's ties if the results hold them, and otherwise joins the file to the population.
func (p *Plan) loadTies(file string, src *source) (_ *network.Ties, digest string, _ error) {
	c := src.config
	settings := fmt.Appendf(nil, "%q %q %d %t %v", c.ExtractName(), c.Builtin, src.pool.Len(), src.pool.Drawn(), c.Add)
	name := fmt.Sprintf("%s#%.4x", file, sha256.Sum256(append(settings, "ties"...)))
	if data, ok := p.inputs.extract(name); ok {
		var stored storedTies
		outside := func(pair [2]sim.Agent) bool { return !stored.OfRows && int(max(pair[0], pair[1])) >= src.pool.Len() }
		if json.Unmarshal(data, &stored) != nil || slices.ContainsFunc(stored.Pairs, outside) {
			return nil, "", sim.BadSetting("file", "the stored ties of %s are damaged; run the study again from the original", file)
		}
		return &stored.Ties, stored.Digest, nil
	}
	data, err := p.inputs.peek(file)
	if err != nil {
		return nil, "", sim.BadSetting("file", "%w", err)
	}
	ties, err := network.ReadTies(file, data, src.pool)
	if err != nil {
		return nil, "", err
	}
	if ties.OfRows && src.pool.Drawn() {
		ties.Notes = append(ties.Notes, file+": "+people.DrawnTies)
	}
	digest = fmt.Sprintf("%.16x", sha256.Sum256(data))
	p.inputs.files[name], err = json.Marshal(storedTies{digest, *ties})
	return ties, digest, err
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
