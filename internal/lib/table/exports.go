package table

import (
	"regexp"
	"slices"
	"strings"
)

// This file knows the shapes in which survey platforms and archives export their tables.

var (
	// exportMarks are the columns by which the exports of Qualtrics and SurveyMonkey are known.
	exportMarks = strings.Fields("ResponseId RecordedDate StartDate IPAddress RespondentID CollectorID")
	// exportMetadata are the other columns in which they describe a response, rather than answer a question.
	exportMetadata = strings.Fields(`EndDate Status Progress Duration(inseconds) Finished ResponseSet RecipientLastName RecipientFirstName
		RecipientEmail ExternalReference ExternalDataReference LocationLatitude LocationLongitude LocationAccuracy DistributionChannel
		UserLanguage EmailAddress FirstName LastName CustomData CustomData1`)
	// exportMeasures matches Qualtrics's fraud scores, timers and descriptions of the browser.
	exportMeasures = regexp.MustCompile(`^Q_|_(First Click|Last Click|Page Submit|Click Count|Browser|Version|Operating System|Resolution)$`)
	// wholeAnswer is what SurveyMonkey writes under a question that has one column.
	wholeAnswer = []string{"Response", "Open-Ended Response"}
)

// importIDs starts each cell of the third row of a Qualtrics export.
const importIDs = `{"ImportId":`

// Exported reports whether the table has the columns of a survey platform's export.
func (t *Table) Exported() bool { return t.Column(exportMarks...) >= 0 }

// Metadata reports whether a survey platform filled a column in, and not the respondent.
func (t *Table) Metadata(column int) bool {
	name := t.Header[column]
	return t.Exported() && (Find(exportMarks, name) >= 0 || Find(exportMetadata, name) >= 0 || exportMeasures.MatchString(name))
}

// Question returns what a second header says that a column asks, or "".
func (t *Table) Question(column int) string { return t.questions[t.Header[column]] }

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
		t.questions = map[string]string{}
		for i, name := range first.cells[:min(len(first.cells), len(second))] {
			if Key(second[i]) != Key(name) {
				t.questions[name] = strings.TrimSuffix(strings.Join(strings.Fields(second[i]), " "), " - Selected Choice")
			}
		}
	case isParts(first.cells, second):
		first.cells = joinParts(first.cells, second)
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
		if Find(exportMarks, cell) >= 0 && !slices.Equal(names, second) && Find(names, exportMarks...) >= 0 {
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

// reserveCodes are the General Social Survey's numbers for no answer, and reserveLabel matches its words and Stata's letters.
var (
	reserveCodes = strings.Fields("-100 -99 -98 -97 -96 -95 -94 -93 -90 -80 -70 -60 -40")
	reserveLabel = regexp.MustCompile(`^\.[a-z](:\s.*)?$`)
)

func isReserveLabel(cell string) bool {
	return strings.HasPrefix(cell, ".") && reserveLabel.MatchString(cell)
}

// isWorded reports whether a cell is one of the General Social Survey's labels for no answer.
func isWorded(cell string) bool { return isReserveLabel(cell) && strings.Contains(cell, ":") }

// meant returns a cell as the table has it: blank if its survey writes that for no answer.
func (t *Table) meant(cell string) string {
	if t.reserved && (isWorded(cell) || slices.Contains(reserveCodes, strings.TrimSuffix(cell, ".0"))) {
		return ""
	}
	return cell
}

// blankReserved empties the cells of a General Social Survey extract that stand for no answer.
func (t *Table) blankReserved() {
	t.reserved = t.Column("year") >= 0 && (slices.Contains(t.Header, "id_") ||
		slices.ContainsFunc(t.Rows[:min(len(t.Rows), sampled)], func(row []string) bool { return slices.ContainsFunc(row, isWorded) }))
	if !t.reserved {
		return
	}
	blanked := 0
	for _, row := range t.Rows {
		for i, cell := range row {
			if row[i] = t.meant(cell); row[i] != cell {
				blanked++
			}
		}
	}
	const note = "the General Social Survey's reserve codes, such as .i and -100, were read as missing"
	if len(t.Rows) < t.Len() { // so they have not all been counted
		t.note(note)
	} else if blanked > 0 {
		t.note(note+" (%d)", blanked)
	}
}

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
