package people

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/lib/memory"
	"github.com/throng/throng/internal/lib/table"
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

// addLabelledMissing lists as missing the reserve codes that the codebook says are no answer, such as -9 for Refused.
func (s *survey) addLabelledMissing() {
	var found []string
	for column, labels := range s.codebook {
		for code, label := range labels {
			if _, number := code.(float64); number && table.NoAnswer(spell(code), label) {
				if !s.isMissing(column, spell(code)) {
					found = append(found, label)
				}
				s.missing = append(s.missing, missingCode{column: column, code: label, used: true})
			}
		}
	}
	if slices.Sort(found); len(found) > 0 {
		s.pool.note("%s: codes with the labels %s were read as missing; "+
			"to keep one as an answer, reword its label in a codebook", s.Name, sim.Line(strings.Join(slices.Compact(found), ", "), 400))
	}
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
	if len(s.missing) == 0 && s.codebook[column] == nil {
		return table.Blank(cell)
	}
	code := codeOf(s.Table, cell)
	label, labelled := s.codebook[column][code]
	listed := false
	for i, m := range s.missing {
		if (m.column < 0 && column != s.ids || m.column == column) && (m.code == code || labelled && m.code == label) {
			s.missing[i].used, listed = true, true
		}
	}
	return listed || !labelled && table.Blank(cell)
}

// valueBytes is what one of a column's different values takes, beside any text.
const valueBytes = 32

// column types a column and reads its cells, each distinct text once.
func (s *survey) column(i int) (*column, error) {
	c, err := s.describe(i)
	if err != nil {
		return nil, err
	}
	texts := s.Cells(i)
	if err := memory.Need(int64(len(texts.Texts)) * valueBytes); err != nil {
		return nil, fmt.Errorf("%s: %w; keep only the rows and columns that you need", s.Name, err)
	}
	c.cells, c.question = cells{make([]any, len(texts.Texts)), texts.Codes}, cmp.Or(s.questions[i], s.Question(i))
	var unlabelled []string
	for code, cell := range texts.Texts {
		if !s.isMissing(i, cell) {
			if c.values[code], err = s.value(c, i, cell, func() int { return texts.Row(code) }); err != nil {
				return nil, err
			}
			if _, labelled := c.shown(c.values[code]).(string); len(c.Labels) > 0 && !labelled {
				unlabelled = append(unlabelled, cell)
			}
		} else if c.Type == formula.Text && cell != "" && table.Blank(cell) {
			s.blanked += texts.Count(code)
		}
	}
	if len(unlabelled) > 0 && !s.ownLabels[i] {
		s.pool.note("%s: the codebook has no label for %s %s, so the numbers stand; "+
			"list any that mean no answer under missing", s.Name, c.Name, sim.Line(strings.Join(unlabelled, ", "), 40))
	}
	s.noteNegative(c)
	return c, nil
}

// noteNegative points out a column whose only values below 0 look like a survey's codes for no answer.
func (s *survey) noteNegative(c *column) {
	found := 0.0
	for _, cell := range c.values {
		if x, _ := cell.(float64); x < 0 && !slices.Contains([]float64{-7, -8, -9, -77, -88, -97, -98, -99, -999, -9999}, x) {
			return
		} else if x < 0 {
			found = x
		}
	}
	if found < 0 {
		for _, cell := range c.all() { // the note gives the last
			if x, _ := cell.(float64); x < 0 {
				found = x
			}
		}
		s.pool.note("%s: column %s holds %v, which was read as a number; if it means no answer, list it under missing", s.Name, c.Name, found)
	}
}

// scaleEnd matches a choice such as "5 - Great" or "3+". A form's scale with such ends is read as it was shown, as text.
var scaleEnd = regexp.MustCompile(`^\d+(\+|[-–=:(. ]+\pL.*)$`)

// describe decides a column's type and labels.
func (s *survey) describe(i int) (_ *column, err error) {
	c := &column{Column: Column{Name: s.Header[i], Type: formula.Text}}
	missing := func(cell string) bool { return s.isMissing(i, cell) }
	every := func(holds func(cell string) bool) bool {
		return !slices.ContainsFunc(s.Cells(i).Texts, func(cell string) bool { return !holds(cell) && !missing(cell) })
	}
	isNumber := func(cell string) bool { _, ok := s.Parse(cell); return ok }
	labels, numbered := s.codebook.labels(i, missing)
	if c.ticked, err = s.isTicked(i); err != nil {
		return nil, err
	}
	switch {
	case c.ticked || isOneOf(c.Name, followsColumn, postsColumn, activityColumn):
		c.Type = formula.List
	case s.codebook[i] != nil:
		if numbered {
			c.Type, c.Labels = formula.Number, labels
		} else if !s.preset && !s.ownLabels[i] {
			s.pool.note("%s: not every code of %s in the codebook is a number, so its values are text", s.Name, c.Name)
		}
	case isOneOf(c.Name, "role") || isOneOf(c.Name, nameColumns...) || isOneOf(c.Name, storyColumns...):
	case i == s.ids && !every(isNumber):
	case s.Exported() && i != s.numbers && !every(isNumber) && every(func(cell string) bool { return isNumber(cell) || scaleEnd.MatchString(cell) }):
	case i == s.numbers || s.Numeric(i, missing):
		c.Type = formula.Number
	case every(func(cell string) bool { return strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false") }):
		c.Type, c.Labels = formula.Number, truthLabels
	case every(func(cell string) bool { _, ok := parseList(cell); return ok }):
		c.Type = formula.List
	}
	return c, nil
}

func isOneOf(name string, names ...string) bool { return table.Find(names, name) >= 0 }

// value reads a cell that is not missing. row finds where it is, to blame it.
func (s *survey) value(c *column, i int, cell string, row func() int) (any, error) {
	switch c.Type {
	case formula.Text:
		if label, ok := s.codebook[i][codeOf(s.Table, cell)]; ok {
			return label, nil
		}
		return cell, nil
	case formula.List:
		if c.ticked {
			return s.ticks(i, cell), nil
		}
		list, ok := parseList(cell)
		if _, bare := s.Parse(cell); bare && isOneOf(c.Name, followsColumn) {
			return nil, nil // OASIS writes a number for no follows
		} else if !ok {
			return nil, s.Errorf(row(), "column %q holds %.60q, which is not a list; write one like ['a', 'b'] or [1, 2]", c.Name, cell)
		}
		if err := checkList(c.Name, list); err != nil {
			return nil, s.Errorf(row(), "%w", err)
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
	_, err := s.Number(row(), i)
	if row() == 0 && !slices.ContainsFunc(s.Head().Rows[0], func(cell string) bool { _, ok := s.Parse(cell); return ok }) {
		return nil, s.Errorf(row(), "column %q holds %.60q, which is not a number, and this row may be a header; delete a title above it, or "+
			"a second header; otherwise give the value its number in a codebook, or list it under missing", c.Name, cell)
	}
	return nil, fmt.Errorf("%w, or give it its number in a codebook, whose header is column,code,label; "+
		"if it means no answer, list it under missing", err)
}
