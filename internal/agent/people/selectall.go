package people

import (
	"slices"
	"strings"

	"github.com/throng/throng/internal/lib/table"
)

// isTicked reports whether a column holds the answers to a select-all question, such as 1,3.
// The error is for one that could as well hold numbers with a decimal comma.
func (s *survey) isTicked(i int) (bool, error) {
	texts := s.Cells(i).Texts
	several := func(cell string) bool {
		if !strings.Contains(cell, ",") {
			return false
		}
		_, labelled := s.label(i, cell)
		return !labelled && !s.isMissing(i, cell)
	}
	if s.codebook[i] != nil {
		unlabelled := func(part string) bool { _, ok := s.label(i, part); return !ok }
		some := slices.ContainsFunc(texts, several)
		return some && !slices.ContainsFunc(texts, func(cell string) bool {
			return several(cell) && slices.ContainsFunc(strings.Split(cell, ","), unlabelled)
		}), nil
	}
	switch most := s.Ticks(i); {
	case most == 0:
		s.separators[i] = s.BoxSeparator(i)
		return s.separators[i] != "", nil
	case i == s.numbers || most == 2 && s.DecimalCommas():
		return false, nil
	case most > 2 || s.Exported():
		return true, nil
	}
	code := slices.IndexFunc(texts, several)
	if code < 0 {
		return false, nil
	}
	return false, s.Errorf(s.Cells(i).Row(code), "column %q holds %s, which could be two answers or a decimal; "+
		"label its codes in a codebook, or write decimals with a point",
		s.Header[i], texts[code])
}

// label returns what the codebook calls one code, or a label that it has.
func (s *survey) label(i int, text string) (string, bool) {
	text = strings.TrimSpace(text)
	if label, ok := s.codebook[i][codeOf(s.Table, text)]; ok {
		return label, true
	}
	for _, label := range s.codebook[i] {
		if label == text {
			return label, true
		}
	}
	return "", false
}

// ticks reads a select-all answer as a list of labels, or of codes where there are none.
func (s *survey) ticks(i int, cell string) []any {
	if label, ok := s.label(i, cell); ok {
		return []any{label}
	}
	var list []any
	parts := strings.Split(cell, ",")
	if s.separators[i] != "" {
		parts = table.Boxes(cell, s.separators[i])
	}
	for _, part := range parts {
		if label, ok := s.label(i, part); ok {
			list = append(list, label)
		} else {
			list = append(list, codeOf(s.Table, part))
		}
	}
	return list
}
