package people

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/lib/suggest"
	"github.com/throng/throng/internal/lib/table"
)

// A Column describes one part of a profile.
type Column struct {
	Name string       `json:"name"`
	Type formula.Type `json:"type"`
	// Labels, in order of code, make a Number a coded column.
	Labels []formula.Label `json:"labels,omitempty"`
}

// truthLabels make a column of true and false.
var truthLabels = []formula.Label{{Code: 0, Text: "false"}, {Code: 1, Text: "true"}}

// code returns the first code that has a label.
func (c Column) code(label string) (float64, bool) {
	for _, l := range c.Labels {
		if l.Text == label {
			return l.Code, true
		}
	}
	return 0, false
}

// shown replaces a code with its label, if it has one.
func (c Column) shown(cell any) any {
	if code, ok := cell.(float64); ok {
		for _, l := range c.Labels {
			if l.Code == code {
				return l.Text
			}
		}
	}
	return cell
}

func (c Column) labelTexts() []string {
	var texts []string
	for _, l := range c.Labels {
		texts = append(texts, l.Text)
	}
	return texts
}

// A column has a cell for each profile.
type column struct {
	Column
	cells
	// unread is set if the cells were left in their file until they are used.
	unread *unreadColumn
	// margin is the column's own in the whole source, if a pool was drawn from that.
	margin *margin
	// question is what people were asked, if a codebook or a second header says.
	question string
	// ticked marks the lists that answer a select-all question.
	ticked bool
	// private and tested keep the column out of the default persona, whatever its name.
	private, tested bool
	// omitted does so because it has no room, and lead puts it early there, the highest first.
	omitted bool
	lead    int
	used    atomic.Bool
	// withheld says that the cells have been forgotten, as the study does not use them.
	withheld bool
}

// words writes a cell for a reader.
func (c *column) words(cell any) string {
	if list, _ := cell.([]any); c.ticked && len(list) > 1 {
		return spell(list[:len(list)-1]) + " and " + spell(list[len(list)-1])
	}
	if label, ok := c.shown(cell).(string); ok && c.Labels != nil {
		return table.Unnumbered(spell(cell), label)
	}
	return spell(cell)
}

// spell writes a value for a reader.
func spell(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = spell(item)
		}
		return strings.Join(items, ", ")
	}
	return fmt.Sprint(value)
}

// ColumnNames lists the columns of the profiles.
func (p *Pool) ColumnNames() []string {
	names := make([]string, len(p.columns))
	for i, c := range p.columns {
		names[i] = c.Name
	}
	return names
}

// find returns the first of the named columns that exists, or nil.
func (p *Pool) find(names ...string) *column {
	if i := table.Find(p.ColumnNames(), names...); i >= 0 {
		return p.columns[i]
	}
	return nil
}

func noColumn(name string, known []string) error {
	return fmt.Errorf("the population has no column %q; %s", name, suggest.Hint(name, known))
}

// Cells returns a column's value for each profile, as formulas read it, and whether there is such a column.
func (p *Pool) Cells(column string) (values []any, _ bool) {
	c := p.find(column)
	if c == nil {
		return nil, false
	}
	for _, cell := range c.first(p.Profiles()) {
		values = append(values, cell)
	}
	return values, true
}

// Columns describes the profile, in the source's order, without what has been withheld.
func (p *Pool) Columns() []Column {
	columns := []Column{}
	for _, c := range p.columns {
		if !c.withheld {
			columns = append(columns, c.Column)
		}
	}
	return columns
}

// ProfileJSON returns a profile as an object of its columns in order, with
// labels for codes and null for what is missing. A code stays a number if it
// has no label, or shares it with a lower code.
func (p *Pool) ProfileJSON(profile int) string {
	return p.texts.json.of(profile, func() string { return p.profileJSON(func(c *column) any { return c.at(profile) }) })
}

func (p *Pool) profileJSON(cell func(*column) any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	write := func(value any) {
		_ = encoder.Encode(value) // cells hold only texts and finite numbers
		out.Truncate(out.Len() - len("\n"))
	}
	out.WriteByte('{')
	for _, c := range p.columns {
		if c.withheld {
			continue
		}
		if out.Len() > len("{") {
			out.WriteByte(',')
		}
		value := cell(c)
		if label, ok := c.shown(value).(string); ok {
			if code, coded := c.code(label); coded && value == code {
				value = label
			}
		}
		write(c.Name)
		out.WriteByte(':')
		write(value)
	}
	return out.String() + "}"
}

// scope makes variables of the columns, of role, and of agent, which is i.
func scope(columns []Column, cell func(i, column int) any) formula.Scope {
	s := formula.Scope{}
	for n, c := range columns {
		s = append(s, formula.Variable{Name: c.Name, Type: c.Type, Labels: c.Labels, Get: func(i int) any { return cell(i, n) }})
	}
	role := slices.IndexFunc(columns, func(c Column) bool { return table.Key(c.Name) == "role" })
	if role < 0 {
		s = append(s, formula.Variable{Name: "role", Type: formula.Text, Get: func(int) any { return "" }})
	} else if s[role].Type == formula.Text {
		s[role].Get = func(i int) any {
			if value := cell(i, role); value != nil {
				return value
			}
			return ""
		}
	}
	return append(s, formula.Variable{Name: "agent", Get: func(i int) any { return float64(i) }})
}

// scopeOver is scope for a pool's own columns, which a formula uses by naming them. row gives item i's profile.
func scopeOver(columns []*column, row func(i int) int) formula.Scope {
	described := make([]Column, len(columns))
	for i, c := range columns {
		described[i] = c.Column
	}
	s := scope(described, func(i, column int) any { return columns[column].at(row(i)) })
	for i, c := range columns {
		s[i].Use, s[i].Describe = c.use, func() (formula.Type, []formula.Label) { return c.Type, c.Labels }
	}
	return s
}

// ScopeOf rebuilds [Population.Scope] from what [Pool.Columns] and
// [Pool.ProfileJSON] returned. Each distinct profile is parsed once, and one
// that cannot be parsed has only missing values.
func ScopeOf(columns []Column, profileJSON func(i int) string) formula.Scope {
	var parsed sync.Map
	return scope(columns, func(i, column int) any {
		text := profileJSON(i)
		if cells, ok := parsed.Load(text); ok {
			return cells.([]any)[column]
		}
		cells := parseProfile(columns, text)
		parsed.Store(text, cells)
		return cells[column]
	})
}

func parseProfile(columns []Column, text string) []any {
	var profile map[string]any
	_ = json.Unmarshal([]byte(text), &profile)
	cells := make([]any, len(columns))
	for i, c := range columns {
		cells[i] = profile[c.Name]
		if label, ok := cells[i].(string); ok {
			if code, coded := c.code(label); coded {
				cells[i] = code
			}
		}
	}
	return cells
}
