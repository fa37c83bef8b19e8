package table

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A mark is what separates a number's whole part from its fraction in one file.
type mark int

const (
	unknown mark = iota // no cell shows it
	point
	comma
	doubtful // no cell shows it, in a file that may use points between thousands
)

var (
	withPoint = regexp.MustCompile(`^[-+]?([1-9]\d{0,2}([, ']\d{3})+|\d*)(\.\d*)?([eE][-+]?\d+)?$`)
	withComma = regexp.MustCompile(`^[-+]?([1-9]\d{0,2}([. ']\d{3})+|\d+)(,\d+)?([eE][-+]?\d+)?$`)
	thousands = regexp.MustCompile(`\b[1-9]\d{0,2}[.,]\d{3}\b`)
	ungroup   = map[mark]*strings.Replacer{
		point: strings.NewReplacer(",", "", " ", "", "'", ""),
		comma: strings.NewReplacer(".", "", " ", "", "'", "", ",", "."),
	}
)

// parse reads a finite decimal number written with the given mark.
func parse(cell string, m mark) (float64, bool) {
	if len(cell) > 64 {
		return 0, false
	}
	if !isPlain(cell, m) {
		cell = strings.ReplaceAll(norm.NFKC.String(cell), "−", "-")
		if m == point && !withPoint.MatchString(cell) || m == comma && !withComma.MatchString(cell) {
			return 0, false
		}
		cell = ungroup[m].Replace(cell)
	}
	x, err := strconv.ParseFloat(cell, 64)
	return x, err == nil
}

// isPlain reports whether a cell needs no rewriting to be parsed, as most do not.
func isPlain(cell string, m mark) bool {
	for _, b := range []byte(cell) {
		if b-'0' > 9 && b != '-' && (b != '.' || m != point) {
			return false
		}
	}
	return true
}

func isNumber(cell string) bool {
	_, ok := parse(cell, point)
	if !ok {
		_, ok = parse(cell, comma)
	}
	return ok
}

// Range matches 18-24, 18 to 24 and 65+, and captures the ends.
var Range = regexp.MustCompile(`^(-?\d[\d.,]*)\s*(?:\+|(?:-|–|to)\s*(-?\d[\d.,]*))$`)

// findMark looks for cells that can be read in only one way. The point wins a
// conflict, which leaves the cells with commas unread rather than misread.
func (t *Table) findMark(separator rune) error {
	if t.mark = point; separator == 0 {
		return nil
	}
	var commas []int // the columns whose commas may instead separate the answers to a select-all question
	for column := 0; separator == ',' && column < len(t.Header); column++ {
		if shown, _ := t.markOf(column); shown == comma {
			commas = append(commas, column)
		}
	}
	if err := t.Load(commas...); err != nil {
		return err
	}
	defer clear(t.loaded)
	t.mark = unknown
	doubts := map[int]string{} // by column, if it does not show its own mark
	for column := range t.Header {
		switch shown, either := t.markOf(column); {
		case shown == comma && separator == ',' && t.Ticks(column) > 0: // which may be no number
		case shown == unknown:
			doubts[column] = either
		case t.mark != point:
			t.mark = shown
		}
	}
	if t.mark == comma {
		t.note("a comma in a number was read as its decimal mark")
	} else if t.mark == unknown && separator == ';' { // as spreadsheets write where the decimal mark is a comma
		t.mark = doubtful
	}
	for column, name := range t.Header {
		// Between commas a point is a decimal mark, as programs write it, unless the number would pass for a sum of money.
		cell := doubts[column]
		x, ok := t.Parse(cell)
		if ok && (separator != ',' || t.mark == comma || strings.Contains(cell, ".") && (x >= 10 || x == math.Trunc(x))) {
			example := "45" + cell[strings.IndexAny(cell, ".,"):][:1] + "000" // a note is stored, so it quotes no cell
			x, _ = t.Parse(example)
			t.note("in column %s, a number such as %s was read as %g; if that is wrong, write thousands with no separator", brief(name), example, x)
		}
	}
	return nil
}

// markOf returns the mark that a column shows, and the longest number in it that has two readings.
func (t *Table) markOf(column int) (shown mark, either string) {
	for _, row := range t.Rows {
		cell := row[column]
		if !strings.ContainsAny(cell, ".,") {
			continue
		}
		_, asPoint := parse(cell, point)
		_, asComma := parse(cell, comma)
		switch {
		case asPoint && asComma:
			if len(cell) > len(either) {
				either = cell
			}
		case asPoint:
			return point, ""
		case asComma:
			shown = comma
		case either == "" && Range.MatchString(cell):
			either = thousands.FindString(cell)
		}
	}
	return shown, either
}

// DecimalCommas reports whether some column shows that the file's decimal mark is a comma.
func (t *Table) DecimalCommas() bool { return t.mark == comma }

// Parse reads a text, such as a cell or one end of a range, as the file writes its numbers.
func (t *Table) Parse(cell string) (float64, bool) {
	if t.mark == point || !strings.Contains(cell, ".") && !strings.Contains(cell, ",") {
		return parse(cell, point)
	}
	x, asPoint := parse(cell, point)
	y, asComma := parse(cell, comma)
	switch {
	case asComma && (!asPoint || t.mark == comma):
		return y, true
	case asComma && (t.mark == doubtful || strings.Contains(cell, ",")):
		return 0, false
	}
	return x, asPoint
}

// Share is [Table.Number] for a cell that may be a percentage: 45% is 0.45, as a workbook stores it.
func (t *Table) Share(row, column int) (float64, error) {
	if number, ok := strings.CutSuffix(t.Cell(row, column), "%"); ok {
		if x, ok := t.Parse(strings.TrimSpace(number)); ok {
			return x / 100, nil
		}
	}
	return t.Number(row, column)
}

// Number reads a cell as a finite number. A blank is an error.
func (t *Table) Number(row, column int) (float64, error) {
	cell, name := t.Cell(row, column), t.Header[column]
	x, ok := t.Parse(cell)
	switch {
	case ok:
		return x, nil
	case cell == "":
		return 0, t.Errorf(row, "column %q is blank; fill in a number", name)
	case isNumber(cell):
		return 0, t.Errorf(row, "column %q holds %q, whose separators can be read in two ways; "+
			"write thousands with no separator, and decimals with one mark and not three places, as in 1234 and 1.2340", name, cell)
	}
	return 0, t.Errorf(row, "column %q holds %s, which is not a number; write one like 1234.5", name, brief(cell))
}

var identifier = regexp.MustCompile(`^(0\d{3,}|\d{16,})$`)

// Identifier reports whether a text is digits that a number would not keep: a postcode, a long id.
func Identifier(text string) bool {
	return (len(text) >= 16 || strings.HasPrefix(text, "0") && !strings.HasPrefix(text, "0.")) && identifier.MatchString(text)
}

// Numeric reports whether a column is meant to hold numbers: at least half of
// its cells do, leaving out those that are missing. [Table.Number] then blames
// the others, so that one bad cell cannot turn a column into text.
func (t *Table) Numeric(column int, missing func(cell string) bool) bool {
	cells := t.Cells(column)
	votes, lead := make([]int8, len(cells.Texts)), 0
	for code, cell := range cells.Texts {
		switch {
		case missing(cell):
		case Identifier(cell):
			return false
		case isNumber(cell):
			votes[code] = 1
		default:
			votes[code] = -1
		}
	}
	for _, code := range cells.Codes {
		lead += int(votes[code])
	}
	return lead >= 0
}
