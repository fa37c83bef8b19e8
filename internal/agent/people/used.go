package people

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/sim"
)

// use marks a column as one that results must hold. It fails if they have been made without it.
func (c *column) use() error {
	if c.withheld {
		return fmt.Errorf("the results do not hold the column %s, which their study did not use; "+
			"list it under population.keep, and run the study again into the same file", c.Name)
	}
	if c.used.Load() { // most calls then write nothing that other cores hold
		return nil
	}
	err := c.read()
	c.used.Store(err == nil)
	return err
}

// Use marks columns as used. A name that no column has is passed over.
func (p *Pool) Use(names ...string) error {
	for _, name := range names {
		if c := p.find(name); c != nil {
			if err := c.use(); err != nil {
				return err
			}
		}
	}
	return nil
}

// UseAll marks every column that has not been withheld.
func (p *Pool) UseAll() error {
	if err := p.fetch(func(*column) bool { return true }); err != nil {
		return err
	}
	for _, c := range p.columns {
		c.used.Store(!c.withheld)
	}
	return nil
}

var formulaNames = regexp.MustCompile("`[^`]*`|\"[^\"]*\"|'[^']*'|[\\pL\\pM\\pN_.]+")

// NamesIn lists all that may be a column's name in a formula that cannot be compiled yet.
func NamesIn(formula string) []string {
	names := formulaNames.FindAllString(formula, -1)
	for i, name := range names {
		names[i] = strings.Trim(name, "`\"'")
	}
	return names
}

// useSettings marks the columns that the population's own keys use, and role, which every world may read.
func (p *Pool) useSettings(c Config) error {
	for i, name := range c.Keep {
		if p.find(name) == nil {
			return sim.BadSetting(fmt.Sprint("keep.", i), "%w", noColumn(name, p.ColumnNames()))
		}
	}
	names := append([]string{c.Weight, "role"}, c.Keep...)
	if p.id != nil && c.ID != "" {
		names = append(names, p.id.Name)
	}
	if p.name != nil {
		names = append(names, p.name.Name)
	}
	return p.Use(names...)
}

// Used lists the columns that have been read or named so far.
func (p *Pool) Used() (names []string) {
	for _, c := range p.columns {
		if c.used.Load() {
			names = append(names, c.Name)
		}
	}
	return names
}

// Withhold forgets what a file's columns hold, apart from those that are listed or that the pool has
// seen used. To read one of them is then an error. It must be called before the pool is shared between runs.
func (p *Pool) Withhold(except []string) error {
	// A world cannot pass on the fault of a column that it asked for, so that is reported here.
	if err := p.fetch(func(c *column) bool { return c.unread.fault != nil || isOneOf(c.Name, except...) }); err != nil {
		return err
	}
	p.closeBacklog()
	p.gatherMargins()
	clear(p.texts.json[:])
	for _, c := range p.columns[:p.sourced] {
		if !c.used.Load() && !isOneOf(c.Name, except...) {
			c.withheld, c.cells, c.Labels, c.question = true, cells{}, nil, ""
		}
	}
	p.margins = slices.DeleteFunc(p.margins, func(m margin) bool { return p.columns[table.Find(p.ColumnNames(), m.column)].withheld })
	return nil
}

// Withheld returns an error if a world has read, by [Population.Value], a column that was withheld.
func (p *Population) Withheld() error {
	if c := p.misread.Load(); c != nil {
		return fmt.Errorf("a world read a column that it had not listed (see sim.ProfileReader): %w", c.use())
	}
	return nil
}
