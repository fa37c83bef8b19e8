package analysis

import (
	"encoding/json"

	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/results/store"
)

// populations keeps the agents that were last read, so that a study of many seeds or sizes takes the memory of a few. The zero value has none.
type populations struct {
	read          map[int64]*Society
	held, largest int              // agents
	texts         map[int64]string // personas and profiles, which populations share
	columns       map[string][]people.Column
}

func (p *populations) get(file *store.File, population int64) (*Society, error) {
	const fewAgents, fewPopulations = 200_000, 8
	if society := p.read[population]; society != nil {
		return society, nil
	}
	if p.read == nil {
		p.texts, p.columns = map[int64]string{}, map[string][]people.Column{}
	}
	if p.read == nil || p.held > max(fewAgents, fewPopulations*p.largest) {
		p.read, p.held = map[int64]*Society{}, 0
		if len(p.texts) > fewAgents {
			clear(p.texts)
		}
	}
	agents, err := file.Agents(population, p.texts)
	if err != nil {
		return nil, err
	}
	columns, known := p.columns[string(agents.Columns)]
	if !known {
		if err := json.Unmarshal(agents.Columns, &columns); err != nil {
			return nil, err
		}
		p.columns[string(agents.Columns)] = columns
	}
	p.held, p.largest = p.held+len(agents.Weights), max(p.largest, len(agents.Weights))
	p.read[population] = &Society{agents, scopeOf(columns, agents)}
	return p.read[population], nil
}
