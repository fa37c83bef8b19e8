package table

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file knows the large social surveys: how they write that there is no answer, and what their main columns hold.

// A wording is given to one of the columns that say most about a person, in a file that has none. Each label follows its code, and | divides them.
type wording struct{ name, question, labels string }

func (t *Table) word(background []wording) {
	t.labels = map[string]map[string]string{}
	for _, w := range background {
		column := t.Column(w.name)
		if column < 0 {
			continue
		}
		t.setQuestion(t.Header[column], w.question)
		if w.labels == "" || t.above(column, func(cell string) bool { return !Blank(cell) && !isNumber(cell) }) {
			continue
		}
		t.labels[t.Header[column]] = map[string]string{}
		for pair := range strings.SplitSeq(w.labels, "|") {
			code, label, _ := strings.Cut(pair, " ")
			t.Labels(column)[code] = label
		}
	}
}

// blanking maps the cells that pass a test to a blank.
func blanking(cells []string, holds func(cell string) bool) map[string]string {
	meanings := map[string]string{}
	for _, cell := range cells {
		if holds(cell) {
			meanings[cell] = ""
		}
	}
	return meanings
}

// among reports whether a cell is one of some whole numbers, which it may write as 7.0.
func among(codes []string, cell string) bool {
	return slices.Contains(codes, strings.TrimSuffix(cell, ".0"))
}

func hasOtherNegatives(cells, codes []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return strings.HasPrefix(cell, "-") && isNumber(cell) && !among(codes, cell) })
}

var (
	gssColumns = named(`id ballot form version sample oversamp phase mode formwt wtss.* vpsu vstrat fileversion`)
	gssCodes   = strings.Fields("-100 -99 -98 -97 -96 -95 -94 -93 -90 -80 -70 -60 -40")
	// gssOlderCodes are those that extracts had before 2021, in the main columns. None is an answer in a later one.
	gssOlderCodes = map[string]string{
		"age": "0 98 99", "educ": "97 98 99", "paeduc": "97 98 99", "maeduc": "97 98 99", "speduc": "97 98 99", "degree": "7 8 9", "hrs1": "-1 98 99",
		"hrs2": "-1 98 99", "sibs": "-1 98 99", "childs": "9", "marital": "9", "wrkstat": "0 9", "relig": "0 98 99", "polviews": "0 8 9",
		"partyid": "8 9", "happy": "0 8 9", "realinc": "0",
	}
	// reserveLabel matches Stata's letters for missing values, and the words that the General Social Survey puts after them.
	reserveLabel = regexp.MustCompile(`^\.[a-z](:\s.*)?$`)
	topCoded     = regexp.MustCompile(`(?i)^(\d+)(\+?( hours| hrs)|\+| or (older|more))$`)
)

func isReserveLabel(cell string) bool {
	return strings.HasPrefix(cell, ".") && reserveLabel.MatchString(cell)
}

func isWorded(cell string) bool { return isReserveLabel(cell) && strings.Contains(cell, ":") }

func isGSS(t *Table) bool {
	worded := func(row []string) bool { return slices.ContainsFunc(row, isWorded) }
	return t.Column("year") >= 0 &&
		(slices.Contains(t.Header, "id_") || t.Column("wtssall", "wtssps") >= 0 || slices.ContainsFunc(t.Rows[:min(len(t.Rows), sampled)], worded))
}

var gssBackground = []wording{
	{"educ", "number of school years", ""}, {"degree", "highest degree", ""}, {"marital", "marital status", ""}, {"childs", "number of children", ""},
	{"wrkstat", "work status", ""}, {"relig", "religion", ""}, {"polviews", "political outlook", ""}, {"partyid", "party", ""},
	{"happy", "general happiness", ""}, {"realinc", "Family income, in dollars of 1986", ""},
}

func prepareGSS(t *Table) {
	if delete(t.questions, t.Header[t.Column("year")]); !t.labelled() { // whose label is not of the person
		t.word(gssBackground)
		t.note(`the General Social Survey's reserve codes, such as .i and -100, were read as missing, and an end of a scale such as "89 or older" as its number`)
		t.note("an extract from before 2021 has codes such as 0, 8 and 9, which are known only in the main background columns; list the rest under missing")
	}
}

// decodeGSS also gives their numbers to the words at the ends of a column of numbers.
func decodeGSS(t *Table, column int, cells []string) map[string]string {
	codes := slices.Concat(gssCodes, strings.Fields(gssOlderCodes[Key(t.Header[column])]))
	meanings := blanking(cells, func(cell string) bool { return isWorded(cell) || among(codes, cell) })
	ends, numbers := map[string]string{}, false
	for _, cell := range cells {
		_, blanked := meanings[cell]
		switch end := topCoded.FindStringSubmatch(cell); {
		case blanked || Blank(cell):
		case isNumber(cell):
			numbers = true
		case end != nil:
			ends[cell] = end[1]
		case strings.EqualFold(cell, "No formal schooling"):
			ends[cell] = "0"
		default:
			return meanings
		}
	}
	for cell, number := range ends {
		if numbers {
			meanings[cell] = number
		}
	}
	return meanings
}

var (
	wvsColumns = named(`version doi A_(WAVE|STUDY) [BC]_CO(UNTRY|W_NUM|W_ALPHA) D_INTERVIEW S007 J_INTDATE FW_(START|END) K_(TIME_START|TIME_END|DURATION)
		Q_MODE MODE W_WEIGHT S01[78] PWGHT S025`)
	wvsCodes = strings.Fields("-1 -2 -3 -4 -5 -999 -9999")
)

func noteWVS(t *Table) {
	t.note("the World Values Survey's codes -1 to -5 and -9999 were read as missing, but for -1 to -5 in a column with other numbers below 0")
}

// decodeWVS leaves the columns that have answers below 0: coordinates, scores, and the autonomy index, which runs from -2.
func decodeWVS(t *Table, column int, cells []string) map[string]string {
	codes := wvsCodes
	if Key(t.Header[column]) == "y003" {
		codes = codes[2:]
	} else if hasOtherNegatives(cells, codes) {
		codes = codes[5:]
	}
	return blanking(cells, func(cell string) bool { return among(codes, cell) })
}

var (
	essColumns = named(`name essround edition proddate idno (d|p|an)weight pspwght prob stratum psu mode inw[a-z]+`)
	// essWidths are the digits of the columns whose answers look like the codes of a narrower one.
	essWidths = map[string]int{
		"agea": 3, "age": 3, "hhmmb": 2, "mnactic": 2, "maritalb": 2, "eisced": 2, "eduyrs": 2, "hinctnta": 2, "rlgdgr": 2, "lrscale": 2,
		"wkhct": 3, "wkhtot": 3, "nacer2": 3, "weighta": 3, "height": 3, "rlgatnd": 2, "pray": 2, "sclmeet": 2,
	}
	// essValues are the questions on human values, whose answers run to 6.
	essValues = named(`(ipcrtiv|imprich|ipeqopt|ipshabt|impsafe|impdiff|ipfrule|ipudrst|ipmodst|ipgdtim|impfree|iphlppl|ipsuces|ipstrgv|ipadvnt)a?
		(ipbhprp|iprspot|iplylfr|impenv|imptrad|impfun)a?`)
)

var essBackground = []wording{
	{"agea", "age", ""},
	{"gndr", "gender", "1 male|2 female"},
	{"cntry", "country code", ""},
	{"domicil", "home", "1 in a big city|2 in the suburbs of a big city|3 in a town or small city|4 in a country village|5 in the countryside"},
	{"maritalb", "marital status", "1 married|2 in a civil union|3 separated|4 divorced|5 widowed|6 never married"},
	{"mnactic", "main activity", "1 paid work|2 education|3 looking for work|4 unemployment, without looking for work|5 being sick or disabled|" +
		"6 retirement|7 community or military service|8 housework or care|9 something else"},
	{"eisced", "highest education", "0 not classified|1 less than lower secondary|2 lower secondary|3 upper secondary, lower tier|" +
		"4 upper secondary, upper tier|5 advanced vocational|6 a bachelor's degree|7 a master's degree or more|55 of another kind"},
	{"eduyrs", "Years of full-time education completed", ""},
	{"hinctnta", "Household income, from 1 (the lowest tenth in your country) to 10 (the highest)", ""},
	{"rlgdgr", "How religious are you, from 0 (not at all) to 10 (very)?", ""},
	{"lrscale", "Where are you in politics, from 0 (left) to 10 (right)?", ""},
}

// prepareESS is for the survey's CSV files, which have only codes.
func prepareESS(t *Table) {
	if !t.labelled() {
		t.note("the European Social Survey's codes for no answer, such as 7, 88 and 999, were read as missing where they stand apart from " +
			"a column's answers; its Stata and SPSS files mark them exactly, and word every question")
		t.word(essBackground)
	}
}

// labelled reports whether the table's format has labels and missing values of its own.
func (t *Table) labelled() bool { return t.format == "Stata" || t.format == "SPSS" }

// decodeESS finds a column's codes by its width: 6 to 9, 66 to 99, 666 to 999 and so on. They count only above a gap,
// since on a longer scale they would be answers. One digit is too little to go by in a small file.
func decodeESS(t *Table, column int, cells []string) map[string]string {
	const enoughRows = 100
	name := Key(t.Header[column])
	numbers, highest, width := map[string]float64{}, 0.0, essWidths[name]
	for _, cell := range cells {
		if x, ok := parse(cell, point); ok && x < 1e9 {
			if numbers[cell], highest = x, max(highest, x); x == 0 || x != math.Trunc(x) { // a scale of one digit runs in whole numbers from 1
				width = max(width, 2)
			}
		} else if !Blank(cell) {
			return nil
		}
	}
	if t.labelled() || t.Metadata(column) {
		return nil
	}
	width = max(width, len(strconv.Itoa(int(highest))))
	ones := math.Floor(math.Pow10(width) / 9)
	first := 6 * ones
	if width == 1 && essValues.MatchString(name) {
		first = 7
	}
	isCode := func(x float64) bool { return x >= first && math.Mod(x, ones) == 0 }
	lowestCode, highestAnswer := math.Inf(1), 0.0
	for _, x := range numbers {
		if isCode(x) {
			lowestCode = min(lowestCode, x)
		} else {
			highestAnswer = max(highestAnswer, x)
		}
	}
	switch apart := lowestCode > highestAnswer+1 && highestAnswer < first; {
	case math.IsInf(lowestCode, 1):
	case first == 7, apart && (width > 1 || t.Len() >= enoughRows):
		return blanking(cells, func(cell string) bool { return isCode(numbers[cell]) })
	case width == 1 && highest > 6:
		t.doubted[column] = true
	}
	return nil
}

// Doubted reports whether some cells of a column that has been loaded could be either answers or its survey's codes for none. They were left as they are.
func (t *Table) Doubted(column int) bool { return t.doubted[column] }
