package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// importIDs starts each cell of the third row of a Qualtrics export.
const importIDs = `{"ImportId":`

// wholeAnswer is what SurveyMonkey writes under a question that has one column.
var wholeAnswer = []string{"Response", "Open-Ended Response"}

// joinHeaders makes one header of the two or three that an export starts with.
func (t *Table) joinHeaders(records []record) []record {
	if len(records) < 2 {
		return records
	}
	first, second, below := records[0], records[1].cells, records[2:]
	imported := len(below) > 0 && strings.HasPrefix(below[0].cells[0], importIDs)
	switch {
	case imported:
		below = below[1:]
		fallthrough
	case isQuestions(first.cells, second, below):
		t.numberRepeats(first.cells)
		for i, name := range first.cells[:min(len(first.cells), len(second))] {
			t.setQuestion(name, second[i])
		}
	case isParts(first.cells, second):
		first.cells = joinParts(first.cells, second)
		t.numberRepeats(first.cells)
	default:
		return records
	}
	t.note("line %d was read as a second header, and not as a person", records[1].line)
	return append([]record{first}, below...)
}

// isQuestions recognises Qualtrics's second header, which spells out its own columns' names and words the questions.
func isQuestions(names, second []string, below []record) bool {
	asked := 0
	for i, cell := range second[:min(len(names), len(second))] {
		if Find(platformMarks, cell) >= 0 && !slices.Equal(names, second) && Find(names, platformMarks...) >= 0 {
			return true
		}
		asks := func(r record) bool { return i < len(r.cells) && strings.HasSuffix(r.cells[i], "?") }
		if questionCode.MatchString(names[i]) && strings.HasSuffix(cell, "?") && !slices.ContainsFunc(below, asks) {
			asked++
		}
	}
	return len(below) > 0 && 2*asked >= len(names)
}

var questionCode = regexp.MustCompile(`^[Qq]\d`)

// isParts recognises SurveyMonkey's second header, which is blank under the respondent and names the parts of each question.
func isParts(names, second []string) bool {
	isWhole := func(cell string) bool { return slices.Contains(wholeAnswer, cell) }
	if slices.ContainsFunc(second, isWhole) {
		return !slices.ContainsFunc(second, func(cell string) bool { return cell != "" && !isWhole(cell) }) || second[0] == ""
	}
	return Key(names[0]) == "respondentid" && second[0] == "" && extent(names) > 0 && (slices.Contains(names, "") || len(second) > len(names))
}

// joinParts names each column by its question, which only the first of its columns gives, and its part.
func joinParts(questions, parts []string) []string {
	names, question := make([]string, max(extent(questions), extent(parts))), ""
	for i := range names {
		if i < len(questions) && questions[i] != "" {
			question = questions[i]
		}
		if names[i] = question; i < len(parts) && parts[i] != "" && !slices.Contains(wholeAnswer, parts[i]) {
			names[i] += " - " + parts[i]
		}
	}
	return names
}

// numberRepeats tells apart the questions that a form asks more than once, as "Why?" and "Why? (2)".
func (t *Table) numberRepeats(names []string) {
	times := map[string]int{}
	for i, name := range names {
		if times[name]++; times[name] > 1 && name != "" {
			names[i] = name + " (" + strconv.Itoa(times[name]) + ")"
			t.setQuestion(names[i], name)
		}
	}
}
