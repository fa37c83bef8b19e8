package coding

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/throng/throng/internal/lib/suggest"
	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/internal/study"
)

// A Check is a text that people have labelled, with their label as [Label.Value] would spell it.
type Check struct{ Text, Value string }

// Key is equal for texts that differ only as a spreadsheet may leave them: in white space, or by the mark that keeps text from being a formula.
func Key(text string) string { return strings.Join(strings.Fields(strings.TrimPrefix(text, "'")), " ") }

// ReadChecks reads a code's file of people's labels. A row with no label is skipped. It also returns the numbers of the columns that it read.
func ReadChecks(c study.Code, t *table.Table) (checks []Check, columns []int, err error) {
	texts, err := t.Require(cmp.Or(c.Labels.Text, "text"))
	if err != nil {
		return nil, nil, err
	}
	names := []string{c.Name, "label"}
	if c.Labels.Column != "" {
		names = []string{c.Labels.Column}
	}
	labels, err := t.Require(names...)
	if err != nil {
		return nil, nil, err
	}
	scheme, given := SchemeOf(c), map[string]string{}
	t.UseLabels(labels, func(cell string) bool { value, _ := scheme.read(cell); return value != "" })
	for row, cells := range t.Rows {
		text, label := cells[texts], strings.TrimSpace(cells[labels])
		if label == "" || Key(text) == "" {
			continue
		}
		value, hint := scheme.read(label)
		if value == "" {
			return nil, nil, t.Errorf(row, "%q is no label of the code %s; %s", label, c.Name, hint)
		}
		if earlier, repeated := given[Key(text)]; repeated && earlier != value {
			return nil, nil, t.Errorf(row, "this text is labelled %s here and %s further up; settle on one", value, earlier)
		} else if !repeated {
			checks, given[Key(text)] = append(checks, Check{text, value}), value
		}
	}
	if checks == nil {
		return nil, nil, t.Errorf(-1, "no row has a label in the column %s; fill some in", t.Header[labels])
	}
	return checks, []int{texts, labels}, nil
}

// read returns the value that a person's label spells, or else what one should look like.
func (s Scheme) read(label string) (value, hint string) {
	if s.Scale != nil {
		if point := study.NumberIn(label); point >= s.Scale[0] && point <= s.Scale[1] && point == math.Trunc(point) {
			return s.valueOf(point), ""
		}
		return "", "give a whole number on its scale"
	}
	parts, scores := []string{label}, make([]float32, len(s.Choices))
	if s.Multiple {
		parts = strings.Split(label, ";")
	}
	for _, part := range parts {
		i := slices.IndexFunc(s.Choices, func(choice string) bool { return strings.EqualFold(choice, strings.TrimSpace(part)) })
		switch {
		case i >= 0:
			scores[i] = 1
		case !s.Multiple:
			return "", suggest.Hint(part, s.Choices)
		case !strings.EqualFold(label, "none"):
			return "", "list choices with ; between them, or write none"
		}
	}
	return s.Nearest(scores), ""
}
