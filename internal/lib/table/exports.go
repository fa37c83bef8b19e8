package table

import (
	"regexp"
	"slices"
	"strings"
)

// This file is the one place that recognises the exports of survey platforms and archives, each by its columns.

// An export is the shape in which some platform or archive hands out its tables.
type export struct {
	name string
	is   func(t *Table) bool
	// own matches the columns that describe a response or the survey, and answer no question.
	own *regexp.Regexp
	// separators come between the ticked boxes of a select-all question. Only platforms have them.
	separators []string
	// prepare, unless it is nil, words the columns and notes how cells will be read.
	prepare func(t *Table)
	// decode, unless it is nil, is given a column's different cells, and returns those that mean something else.
	decode func(t *Table, column int, cells []string) map[string]string
}

var exports = []export{
	{name: "SurveyMonkey", is: having("RespondentID CollectorID"), own: platformColumns, separators: []string{}},
	{name: "Qualtrics", is: isQualtrics, own: platformColumns, separators: []string{","}, prepare: notePreviews, decode: decodeQualtrics},
	{name: "Google Forms", is: isForm, own: formColumns, separators: []string{";", ", "}, prepare: wordForm},
	{name: "the General Social Survey", is: isGSS, own: gssColumns, prepare: prepareGSS, decode: decodeGSS},
	{name: "the European Social Survey", is: having("essround", "idno cntry"), own: essColumns, prepare: prepareESS, decode: decodeESS},
	{name: "the World Values Survey", is: having("A_WAVE S002VS B_COUNTRY_ALPHA"), own: wvsColumns, prepare: noteWVS, decode: decodeWVS},
}

// having recognises a table that has a column from each of some lists.
func having(lists ...string) func(*Table) bool {
	return func(t *Table) bool {
		return !slices.ContainsFunc(lists, func(names string) bool { return t.Column(strings.Fields(names)...) < 0 })
	}
}

// named matches whole names that are in a list of patterns. As in [Key], case, spaces and underscores do not count.
func named(patterns string) *regexp.Regexp {
	return regexp.MustCompile(`^(` + Key(strings.Join(strings.Fields(patterns), "|")) + `)$`)
}

// recognise is called once the table has its header, and its first rows in Rows.
func (t *Table) recognise() {
	if i := slices.IndexFunc(exports, func(e export) bool { return e.is(t) }); i >= 0 {
		if t.export = &exports[i]; t.export.prepare != nil {
			t.export.prepare(t)
		}
	}
}

// Format says what kind of file the table came from, and whose export it was taken for.
func (t *Table) Format() string {
	words := t.format
	if t.export != nil {
		words += " from " + t.export.name
	}
	if t.packed != "" {
		words += " (" + t.packed + ")"
	}
	return words
}

// Exported reports whether the table is a survey platform's export.
func (t *Table) Exported() bool { return t.export != nil && t.export.separators != nil }

// Metadata reports whether a survey's platform or archive filled a column in, and not the respondent.
func (t *Table) Metadata(column int) bool {
	name := t.Header[column]
	return t.export != nil && t.export.own.MatchString(Key(name)) || t.Exported() && platformMeasures.MatchString(name)
}

// decodeLoaded gives the cells of columns that have just been loaded the meaning that they have in their export.
func (t *Table) decodeLoaded(columns []int) {
	for _, column := range columns {
		cells := t.loaded[column]
		meanings := t.meanings(column, cells.Texts)
		if len(meanings) == 0 {
			continue
		}
		var meant dictionary
		codes := make([]uint32, len(cells.Texts))
		for code, text := range cells.Texts {
			if meaning, ok := meanings[text]; ok {
				text = meaning
			}
			codes[code] = meant.code(text)
		}
		for row, code := range cells.Codes {
			cells.Codes[row] = codes[code]
		}
		t.loaded[column] = Cells{meant.texts, cells.Codes}
	}
}

// decodeRows is decodeLoaded for all of Rows.
func (t *Table) decodeRows() {
	for column := 0; column < len(t.Header) && t.export != nil && t.export.decode != nil; column++ {
		meanings := t.meanings(column, t.cellsOfRows(column).Texts)
		for _, row := range t.Rows {
			if meaning, ok := meanings[row[column]]; ok {
				row[column] = meaning
			}
		}
	}
	if t.inFile() { // so these were only its first rows
		clear(t.doubted)
	}
}

func (t *Table) meanings(column int, cells []string) map[string]string {
	if t.export == nil || t.export.decode == nil {
		return nil
	}
	return t.export.decode(t, column, cells)
}

// above reports whether some cell of a column, near the top of the table, passes a test.
func (t *Table) above(column int, holds func(cell string) bool) bool {
	return column >= 0 && slices.ContainsFunc(t.Rows[:min(len(t.Rows), sampled)], func(row []string) bool { return holds(row[column]) })
}

var (
	// platformMarks are the columns by which the exports of Qualtrics and SurveyMonkey are known.
	platformMarks   = strings.Fields("ResponseId RecordedDate StartDate IPAddress RespondentID CollectorID")
	platformColumns = named(strings.Join(platformMarks, " ") + ` EndDate Status Progress Duration\(?inseconds\)? Finished ResponseSet
		Recipient(LastName|FirstName|Email) External(Data)?Reference Location(Latitude|Longitude|Accuracy) DistributionChannel
		UserLanguage EmailAddress FirstName LastName CustomData1?`)
	// platformMeasures matches Qualtrics's fraud scores, orders of display, timers and descriptions of the browser.
	platformMeasures = regexp.MustCompile(`^Q_|_DO(_|$)|_(First.?Click|Last.?Click|Page.?Submit|Click.?Count|Browser|Version|Operating.?System|Resolution)$`)
)

// isQualtrics asks for more than a start date or an address, which other tables have too.
func isQualtrics(t *Table) bool {
	return having("ResponseId RecordedDate")(t) || having("StartDate", "EndDate", "IPAddress Progress Finished")(t) ||
		having("StartDate IPAddress")(t) && len(t.questions) > 0 && !t.labelled()
}

// decodeQualtrics blanks the code for a question that was seen and not answered, but not on a slider that runs below 0.
func decodeQualtrics(_ *Table, _ int, cells []string) map[string]string {
	codes := []string{"-99"}
	if hasOtherNegatives(cells, codes) {
		return nil
	}
	return blanking(cells, func(cell string) bool { return among(codes, cell) })
}

func notePreviews(t *Table) {
	if channel := t.Column("DistributionChannel"); t.above(channel, func(cell string) bool { return cell == "preview" }) {
		t.note(`some rows are previews of the survey, and were read as people; to leave them out, filter by %s != "preview"`, t.Header[channel])
	}
}

var (
	// formStamps are what Google Forms calls its first column, by the language of its owner.
	formStamps = `Timestamp MarcaTemporal Horodateur Horodatage Zeitstempel Carimbodedata/hora Informazionicronologiche Tijdstempel
		Sygnaturaczasowa Zamandamgası Отметкавремени 时间戳记 時間戳記 タイムスタンプ 타임스탬프`
	formStamp   = named(formStamps)
	formColumns = named(formStamps + ` Username EmailAddress (Total)?Score .+\[(Score|Feedback)\]`)
	formTime    = regexp.MustCompile(`^\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4},? .*\d:\d\d:\d\d`)
	gridRow     = regexp.MustCompile(`(?s)^(.+?)\s+\[(.+)\]$`)
)

// isForm tells a form from a log by its questions, or by how its own download gives the time zone.
func isForm(t *Table) bool {
	asks := func(name string) bool { return strings.ContainsAny(name, "?？") || gridRow.MatchString(name) }
	return len(t.Header) > 1 && formStamp.MatchString(Key(t.Header[0])) && t.above(0, formTime.MatchString) &&
		(slices.ContainsFunc(t.Header, asks) || t.above(0, func(cell string) bool { return strings.Contains(cell, "M GMT") }))
}

// wordForm puts each heading on one line, and words a grid's rows as other platforms do.
func wordForm(t *Table) {
	for i, name := range t.Header {
		t.Header[i] = strings.Join(strings.Fields(name), " ")
		t.setQuestion(t.Header[i], gridRow.ReplaceAllString(name, "$1 - $2"))
	}
	t.numberRepeats(t.Header)
}
