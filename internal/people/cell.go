package people

import (
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/internal/formula"
	"github.com/throng/throng/internal/table"
	"github.com/throng/throng/sim"
)

// A missingCode is one entry of [Config.Missing].
type missingCode struct {
	written string
	column  int // -1 for all
	code    any // a float64 or a string
	used    bool
}

func parseMissing(entries []string, t *table.Table) ([]missingCode, error) {
	var codes []missingCode
	for i, entry := range entries {
		column, code := -1, entry
		if name, rest, ok := strings.Cut(entry, "="); ok {
			if column, code = t.Column(strings.TrimSpace(name)), rest; column < 0 {
				return nil, sim.BadSetting(fmt.Sprint("missing.", i), "%w", noColumn(name, t.Header))
			}
		}
		codes = append(codes, missingCode{written: entry, column: column, code: codeOf(t, strings.TrimSpace(code))})
	}
	return codes, nil
}

// codeOf makes "1", "01" and "1.0" the same code.
func codeOf(t *table.Table, cell string) any {
	if x, ok := t.Parse(cell); ok {
		return x
	}
	return cell
}

// isMissing reports whether a cell is blank, or its code or label is listed.
func (s *survey) isMissing(column int, cell string) bool {
	code := codeOf(s.Table, cell)
	label, labelled := s.codebook[column][code]
	listed := false
	for i, m := range s.missing {
		if (m.column < 0 || m.column == column) && (m.code == code || labelled && m.code == label) {
			s.missing[i].used, listed = true, true
		}
	}
	return listed || !labelled && table.Blank(cell)
}

// column types a column and reads its cells, each distinct text once.
func (s *survey) column(i int) (*column, error) {
	c := s.describe(i)
	values := map[string]any{}
	var unlabelled []string
	for row, cells := range s.Rows {
		cell := cells[i]
		value, seen := values[cell]
		if !seen && !s.isMissing(i, cell) {
			var err error
			if value, err = s.value(c.Column, row, i); err != nil {
				return nil, err
			}
			if _, labelled := c.shown(value).(string); len(c.Labels) > 0 && !labelled {
				unlabelled = append(unlabelled, cell)
			}
		}
		if value == nil && c.Type == formula.Text && cell != "" && table.Blank(cell) {
			s.blanked++
		}
		values[cell] = value
		c.cells = append(c.cells, value)
	}
	if len(unlabelled) > 0 {
		s.pool.note("%s: the codebook has no label for %s %s, so the numbers stand; list any that mean no answer under missing", s.Name, c.Name, sim.Line(strings.Join(unlabelled, ", "), 40))
	}
	return c, nil
}

// describe decides a column's type and labels.
func (s *survey) describe(i int) *column {
	c := &column{Column: Column{Name: s.Header[i], Type: formula.Text}}
	missing := func(cell string) bool { return s.isMissing(i, cell) }
	every := func(holds func(cell string) bool) bool {
		return !slices.ContainsFunc(s.Rows, func(row []string) bool { return !holds(row[i]) && !missing(row[i]) })
	}
	labels, numbered := s.codebook.labels(i, missing)
	switch {
	case isOneOf(c.Name, followsColumn, postsColumn, activityColumn):
		c.Type = formula.List
	case s.codebook[i] != nil:
		if numbered {
			c.Type, c.Labels = formula.Number, labels
		} else if !s.preset {
			s.pool.note("%s: not every code of %s in the codebook is a number, so its values are text", s.Name, c.Name)
		}
	case isOneOf(c.Name, "role") || isOneOf(c.Name, nameColumns...) || isOneOf(c.Name, storyColumns...):
	case i == s.numbers || s.Numeric(i, missing):
		c.Type = formula.Number
	case every(func(cell string) bool { return strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false") }):
		c.Type, c.Labels = formula.Number, truthLabels
	case every(func(cell string) bool { _, ok := parseList(cell); return ok }):
		c.Type = formula.List
	}
	return c
}

func isOneOf(name string, names ...string) bool { return table.Find(names, name) >= 0 }

// value reads a cell that is not missing.
func (s *survey) value(c Column, row, i int) (any, error) {
	cell := s.Rows[row][i]
	switch c.Type {
	case formula.Text:
		if label, ok := s.codebook[i][codeOf(s.Table, cell)]; ok {
			return label, nil
		}
		return cell, nil
	case formula.List:
		list, ok := parseList(cell)
		if _, bare := s.Parse(cell); bare && isOneOf(c.Name, followsColumn) {
			return nil, nil // OASIS writes a number for no follows
		} else if !ok {
			return nil, s.Errorf(row, "column %q holds %.60q, which is not a list; write one like ['a', 'b'] or [1, 2]", c.Name, cell)
		}
		if err := checkList(c.Name, list); err != nil {
			return nil, s.Errorf(row, "%w", err)
		}
		return list, nil
	}
	if x, ok := s.Parse(cell); ok {
		return x, nil
	}
	for _, label := range c.Labels {
		if strings.EqualFold(label.Text, cell) {
			return label.Code, nil
		}
	}
	_, err := s.Number(row, i)
	return nil, fmt.Errorf("%w, or list the value under missing if it means no answer", err)
}
