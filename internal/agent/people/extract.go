package people

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/internal/lib/memory"
	"github.com/throng/throng/sim"
)

// An extract is what a results file holds in place of a population's files: the rows that can become
// agents, already typed, filtered and weighted, so that nothing is guessed again from fewer of them.
type extract struct {
	Digest  string         `json:"digest"`
	Columns []storedColumn `json:"columns"`
	Weights []float64      `json:"weights"`
	Origin  origin         `json:"origin"`
	Margins []storedMargin `json:"margins,omitempty"`
	Follows [][2]sim.Agent `json:"follows,omitempty"`
	Name    string         `json:"name,omitempty"`
	ID      string         `json:"id,omitempty"`
	ANES    bool           `json:"anes,omitempty"`
	Notes   []string       `json:"notes,omitempty"`
}

// A storedColumn has no cells if it was withheld.
type storedColumn struct {
	Column
	Question string `json:"question,omitempty"`
	Private  bool   `json:"private,omitempty"`
	Ticked   bool   `json:"ticked,omitempty"`
	Omitted  bool   `json:"omitted,omitempty"`
	Lead     int    `json:"lead,omitempty"`
	Cells    *cells `json:"cells,omitempty"`
}

type storedMargin struct {
	Column  string    `json:"column"`
	Levels  []string  `json:"levels"`
	Shares  []float64 `json:"shares"`
	LevelOf []int     `json:"level_of"`
}

// ExtractName is the name under which the extract of a population with a file is stored.
// It is the same for all settings that give the same rows.
func (c Config) ExtractName() string {
	settings := append([]string{c.Codebook, c.Weight, c.Filter, c.Margins, c.Name, c.ID}, c.Missing...)
	if c.Pool != nil {
		settings = append(settings, fmt.Sprint("pool ", *c.Pool))
	}
	if c.Codebook == wvs7 { // which reads only the columns that are mentioned
		settings = append(append(settings, c.Persona), c.Keep...)
	}
	return fmt.Sprintf("%s#%.4x", c.File, sha256.Sum256(fmt.Appendf(nil, "%q", settings)))
}

// Digest is equal for pools whose files were the same, and whose personas leave out the same tested columns.
func (p *Pool) Digest() string { return p.digest + strings.Join(p.untold, ",") }

// ExtractFits returns an error if there is no room for even the shortest that [Pool.Extract] could be.
func (p *Pool) ExtractFits() error {
	const rowBytes, cellBytes = 50, 2
	if err := memory.Need(int64(p.rows) * int64(rowBytes+cellBytes*len(p.Columns()))); err != nil {
		return fmt.Errorf("%w; use fewer columns, or keep fewer rows with population.pool", err)
	}
	return nil
}

// Extract returns the rows of a pool that has a file, without what has been withheld.
func (p *Pool) Extract() []byte {
	e := extract{Digest: p.digest, Weights: p.weights, Origin: p.origin, Follows: p.follows, ANES: p.anes, Notes: p.notes[:p.sourceNotes]}
	var writers []func([]byte) []byte
	total := 0
	for _, c := range p.columns[:p.sourced] {
		stored := storedColumn{Column: c.Column, Question: c.question, Private: c.private, Ticked: c.ticked, Omitted: c.omitted, Lead: c.lead}
		if !c.withheld {
			write, length := c.jsonOf(p.rows)
			stored.Cells, writers, total = new(cells), append(writers, write), total+length
		}
		if c == p.name {
			e.Name = c.Name
		}
		if c == p.id {
			e.ID = c.Name
		}
		e.Columns = append(e.Columns, stored)
	}
	for _, m := range p.margins {
		stored := storedMargin{Column: m.column, LevelOf: m.levelOf}
		for _, l := range m.levels {
			stored.Levels, stored.Shares = append(stored.Levels, l.name), append(stored.Shares, l.share)
		}
		e.Margins = append(e.Margins, stored)
	}
	// The cells are written in place of their empty objects, since the encoder would take many times as long, and copy them twice.
	outline, _ := json.Marshal(e) // its numbers are finite
	data := make([]byte, 0, len(outline)+total)
	for _, write := range writers {
		before, after, _ := bytes.Cut(outline, []byte(`"cells":{}`))
		data, outline = write(append(append(data, before...), `"cells":`...)), after
	}
	return append(data, outline...)
}

// Restore is [Load] from what [Pool.Extract] returned, in place of the files.
func Restore(c Config, stored []byte, tested ...string) (*Pool, error) {
	var e extract
	if err := errors.Join(c.Check(), json.Unmarshal(stored, &e)); err != nil || !e.whole() {
		return nil, sim.BadSetting("file", "the stored rows of %s are damaged; run the study again from the original", c.File)
	}
	p := &Pool{digest: e.Digest, rows: len(e.Weights), weights: e.Weights, origin: e.Origin, follows: e.Follows, anes: e.ANES, notes: e.Notes}
	for _, s := range e.Columns {
		c := &column{Column: s.Column, question: s.Question, private: s.Private, ticked: s.Ticked, omitted: s.Omitted, lead: s.Lead, withheld: s.Cells == nil}
		if c.used.Store(!c.withheld); !c.withheld {
			c.cells = *s.Cells
		}
		p.columns = append(p.columns, c)
	}
	for _, s := range e.Margins {
		m := margin{column: s.Column, levelOf: s.LevelOf}
		for i, name := range s.Levels {
			m.levels = append(m.levels, level{name: name, share: s.Shares[i]})
		}
		p.margins = append(p.margins, m)
	}
	p.name, p.id = p.find(e.Name), p.find(e.ID)
	return p, p.complete(c, tested)
}

// whole reports whether the parts of an extract fit each other.
func (e extract) whole() bool {
	rows := len(e.Weights)
	unfit := func(m storedMargin) bool {
		return len(m.LevelOf) != rows || len(m.Shares) != len(m.Levels) || slices.Max(m.LevelOf) >= len(m.Levels) ||
			!slices.ContainsFunc(e.Columns, func(c storedColumn) bool { return c.Name == m.Column })
	}
	return rows > 0 && len(e.Origin.Positions) == rows && !slices.ContainsFunc(e.Margins, unfit) &&
		!slices.ContainsFunc(e.Columns, func(c storedColumn) bool { return c.Cells != nil && len(c.Cells.codes) != rows }) &&
		!slices.ContainsFunc(e.Follows, func(tie [2]sim.Agent) bool { return int(max(tie[0], tie[1])) >= rows })
}
