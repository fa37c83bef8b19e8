package table

import (
	"regexp"
	"slices"
	"strings"
)

// This file finds the answers to select-all questions, which list the boxes that were ticked.

// ticked matches the codes that a platform writes for the boxes that were ticked.
var ticked = regexp.MustCompile(`^[1-9]\d?(,[1-9]\d?)*$`)

// Ticks returns the most codes in one cell of a column that can hold the answers to a
// select-all question, such as 2 and 1,3. It is 0 for any other column. Where it is
// 2, the cells can also be numbers with a decimal comma.
func (t *Table) Ticks(column int) (most int) {
	single := false
	for _, cell := range t.Cells(column).Texts {
		if cell == "" || cell[0] == '-' && !strings.Contains(cell, ",") || Blank(cell) { // no answer
			continue
		}
		if !ticked.MatchString(cell) {
			return 0
		}
		codes := strings.Split(cell, ",")
		for i, code := range codes[1:] {
			if before := codes[i]; len(code) < len(before) || len(code) == len(before) && code <= before {
				return 0
			}
		}
		most, single = max(most, len(codes)), single || len(codes) == 1
	}
	if most < 2 || most == 2 && !single {
		return 0
	}
	return most
}

// BoxSeparator returns what a survey platform put between the words of the ticked boxes in a column, or "" if it is no such column.
func (t *Table) BoxSeparator(column int) string {
	if t.export == nil || t.Metadata(column) {
		return ""
	}
	for _, separator := range t.export.separators {
		if listsBoxes(t.Cells(column).Texts, separator) {
			return separator
		}
	}
	return ""
}

// listsBoxes tells lists from answers that happen to hold the separator. One with no space after it is seldom typed,
// so it need only be common. Otherwise the parts must recur in different answers, and some part must stand alone.
func listsBoxes(answers []string, separator string) bool {
	answersWith, lists := map[string]int{}, [][]string{}
	for _, answer := range answers {
		boxes := Boxes(answer, separator)
		for _, box := range boxes {
			answersWith[box]++
		}
		if len(boxes) > 1 {
			lists = append(lists, boxes)
		}
	}
	if !strings.HasSuffix(separator, " ") {
		return len(lists) > 0 && 4*len(lists) >= len(answers)-1
	}
	parts, recurring := slices.Concat(lists...), 0
	for _, part := range parts {
		if answersWith[part] > 1 {
			recurring++
		}
	}
	alone := func(answer string) bool { return answersWith[answer] > 1 }
	return 2*recurring > len(parts) && slices.ContainsFunc(answers, alone)
}

// Boxes cuts a cell at a separator, but not within brackets or a number, or where a space follows.
func Boxes(cell, separator string) (boxes []string) {
	isDigit := func(i int) bool { return i >= 0 && cell[i]-'0' <= 9 }
	start, depth := 0, 0
	for i := range len(cell) {
		switch next := i + len(separator); {
		case cell[i] == '(':
			depth++
		case cell[i] == ')':
			depth = max(0, depth-1)
		case depth > 0 || i <= start || next >= len(cell) || cell[i:next] != separator || cell[next] == ' ':
		case separator != "," || !isDigit(i-1) || !isDigit(next):
			boxes, start = append(boxes, strings.TrimSpace(cell[start:i])), next
		}
	}
	return append(boxes, cell[start:])
}
