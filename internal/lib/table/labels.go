package table

import (
	"regexp"
	"strings"
)

// Question returns what a column asks, by its variable label or a second header, or "".
func (t *Table) Question(column int) string { return t.questions[t.Header[column]] }

func (t *Table) setQuestion(name, wording string) {
	if wording = strings.ReplaceAll(strings.Join(strings.Fields(wording), " "), " - Selected Choice", ""); wording != "" && Key(wording) != Key(name) {
		t.questions[name] = wording
	}
}

// Labels returns the value labels that the file gives a column, by cell. They must not be changed.
func (t *Table) Labels(column int) map[string]string { return t.labels[t.Header[column]] }

// UseLabels puts a column's labels in place of its codes, in a table from [Read], apart from the codes
// that the caller knows as they are. A code that is labelled as no answer becomes blank, unless the caller knows that label.
func (t *Table) UseLabels(column int, known func(cell string) bool) {
	labels := t.Labels(column)
	for row := 0; len(labels) > 0 && row < len(t.Rows); row++ {
		cell := &t.Rows[row][column]
		label, labelled := labels[*cell]
		switch words := Unnumbered(*cell, label); {
		case !labelled:
		case known(label):
			*cell = label
		case known(words):
			*cell = words
		case NoAnswer(*cell, label):
			*cell = ""
		case !known(*cell):
			*cell = words
		}
	}
}

// Unnumbered returns a label without the code that some archives put before it, as in "1. Yes".
func Unnumbered(code, label string) string {
	if words, ok := strings.CutPrefix(label, code+". "); ok {
		return strings.TrimSpace(words)
	}
	return label
}

var (
	// reserveCode matches the numbers that surveys keep apart from their scales.
	reserveCode = regexp.MustCompile(`^(-\d+|[7-9]|66+|77+|88+|9+[5-9])$`)
	// noAnswer matches a label, with or without its code before it, that says why there is no answer.
	noAnswer = regexp.MustCompile(`(?i)^[\W\d]*(vol\W+)?(refus(ed|al)|(refused|declined?) to (answer|say)|(do not|don.?t) know( or not sure)?|` +
		`dk|(dk )?n/?a|can.?t choose|no (answer|response)|` +
		`not (answered|applicable|ascertained|asked|available|stated)|not asked in survey|no post-election (interview|data)|` +
		`inapplicable|inap|iap|missing|skipped|prefer not to (say|answer)) *($|[^\w ])`)
)

// NoAnswer reports whether a code and its label stand for no answer, as -9 for Refused does.
func NoAnswer(code, label string) bool {
	return reserveCode.MatchString(code) && noAnswer.MatchString(label) ||
		code == "6" && strings.EqualFold(label, "not applicable") || code == "0" && strings.EqualFold(label, "IAP")
}
