package people

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/sim"
)

// A codebook gives labels by a file's column number, then by code: a float64 or
// a string.
type codebook map[int]map[any]string

// requireAll finds a column for each list of alternative names. Only a row that is excused may have a blank in one.
func requireAll(t *table.Table, excused func(cells []string) bool, alternatives ...string) ([]int, error) {
	var columns []int
	for _, names := range alternatives {
		column, err := t.Require(strings.Fields(names)...)
		if err != nil {
			return nil, err
		}
		for row, cells := range t.Rows {
			if cells[column] == "" && (excused == nil || !excused(cells)) {
				return nil, t.Errorf(row, "column %q is blank; fill it in, or delete the row", t.Header[column])
			}
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// readCodebook adds to questions any wording that the codebook gives, by the data's column.
func (p *Pool) readCodebook(name string, read reader, data *table.Table, questions map[int]string) (codebook, error) {
	t, err := p.readTable("codebook", name, read)
	if err != nil {
		return nil, err
	}
	book, wording := codebook{}, t.Column("question", "variable_label")
	code, label := t.Column("code", "value"), t.Column("label", "value_label")
	at, err := requireAll(t, func(cells []string) bool {
		return min(wording, code, label) >= 0 && cells[wording] != "" && cells[code]+cells[label] == ""
	}, "column variable", "code value", "label value_label")
	if err != nil {
		return nil, err
	}
	var absent []string
	for row, cells := range t.Rows {
		column, code, label := data.Column(cells[at[0]]), codeOf(t, cells[at[1]]), cells[at[2]]
		if column < 0 {
			absent = append(absent, cells[at[0]])
			continue
		}
		if wording >= 0 && cells[wording] != "" {
			questions[column] = cells[wording]
		}
		if cells[at[1]] == "" && label == "" { // the row only words the question
			continue
		}
		if book[column] == nil {
			book[column] = map[any]string{}
		}
		if earlier, ok := book[column][code]; ok && earlier != label {
			return nil, t.Errorf(row, "code %v of %s already means %q; keep one label", code, cells[at[0]], earlier)
		}
		book[column][code] = label
	}
	if len(book)+len(questions) == 0 {
		return nil, t.Errorf(0, "%w", noColumn(absent[0], data.Header))
	}
	if len(absent) > 0 {
		p.note("%s: %s has no column %s, so those labels are not used", name, data.Name, sim.Line(strings.Join(slices.Compact(absent), ", "), 80))
	}
	return book, nil
}

// countLabel matches a label that only marks the end of a count, as "89 or older" does.
var countLabel = regexp.MustCompile(`(?i)^(age )?\d+( ?\+| (years )?(or|and) (older|more|over|above)\b.*)?$`)

// addOwnLabels gives the columns that the codebook leaves out any value labels that their file has.
// A column of counts stays one of plain numbers, with only the labels of its codes for no answer.
func (s *survey) addOwnLabels() {
	if s.ownLabels, s.separators = map[int]bool{}, map[int]string{}; s.codebook == nil {
		s.codebook = codebook{}
	}
	for i := range s.Header {
		if s.codebook[i] != nil {
			continue
		}
		labels, reserved, counts := map[any]string{}, map[any]string{}, true
		for cell, label := range s.Labels(i) {
			code, words := codeOf(s.Table, cell), table.Unnumbered(cell, label)
			if labels[code] = label; table.NoAnswer(cell, label) {
				reserved[code] = label
			} else if counts {
				counts = countLabel.MatchString(words) && strings.Contains(words, cell)
			}
		}
		if counts {
			labels = reserved
		}
		if len(labels) > 0 {
			s.codebook[i], s.ownLabels[i] = labels, true
		}
	}
}

// labels returns a column's labels in order, without the missing codes, and
// whether all of those codes are numbers.
func (b codebook) labels(column int, missing func(code string) bool) (labels []formula.Label, numbered bool) {
	numbered = true
	for code, text := range b[column] {
		if missing(spell(code)) {
			continue
		}
		x, ok := code.(float64)
		labels, numbered = append(labels, formula.Label{Code: x, Text: text}), numbered && ok
	}
	slices.SortFunc(labels, func(a, b formula.Label) int { return cmp.Compare(a.Code, b.Code) })
	return labels, numbered
}
