package table

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/lib/input"
)

// told is all that a table says of itself, with its cells read by column.
func told(text string, columns ...string) string {
	t, err := Open("f", input.Of([]byte(text)), columns...)
	if err != nil {
		return err.Error()
	}
	said := fmt.Sprintf("%q %q %v %v", t.Header, t.Notes, t.mark, t.lines)
	for column := range t.Header {
		err := t.Load(column)
		said += fmt.Sprintf("%q %v %v", t.Cells(column).Texts, t.Cells(column).Codes, err)
	}
	return said
}

func TestASampleDecidesAsTheWholeWould(t *testing.T) {
	defer func(rows, bytes int) { headRows, blockBytes = rows, bytes }(headRows, blockBytes)
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(items ...string) string { return items[random.IntN(len(items))] }
	outcomes := map[string]bool{}
	for range 400 {
		separator, end := pick(",", ";", "\t"), pick("\n", "\r\n", "\r")
		rows := []string{pick("a|b|c|d", "a|b|c|d|", "|b|c|d", "A title\n\na|b|c|d")}
		for i := range 130 {
			rows = append(rows, fmt.Sprintf("%d|x|%d|", i, i%7))
		}
		for range random.IntN(4) {
			cell := pick("1.5", `"1,5"`, `"5,1"`, "45.000", "1.234", `"1,234"`, "0.125", "0-24.999", `"1,2,3"`, "\"two\nlines\"", `5'10"`, ` "q""q"`, "é", "\xff", `"open`)
			rows[110+random.IntN(21)] = pick("7|x|"+cell+"|", "7|x|3|"+cell, "7|x|3|"+cell, "7|x|3||"+cell, "7|x", rows[0], "Total|x|1|", "Alone|||", "", "|||")
		}
		rows = append(rows, pick("", "", "Total|x|1|", "Note|||", "\nNote|||"))
		text := strings.NewReplacer("|", separator, "\n", end).Replace(strings.Join(rows, "\n"))
		for _, columns := range [][]string{nil, {"b", "c", "d"}} {
			headRows, blockBytes = 1000, 1<<20
			want := told(text, columns...)
			headRows, blockBytes = 105, 2+random.IntN(200)
			got := told(text, columns...)
			if got != want && (!strings.Contains(text, "\xff") || !strings.HasPrefix(got, "f:")) { // of two faults, either may be named
				t.Fatalf("a file that ends %q:\ngot  %.300s\nwant %.300s", text[len(text)-300:], got, want)
			}
			outcomes[strings.Trim(want[:min(len(want), 50)], "f:0123456789")] = true
		}
	}
	if len(outcomes) < 15 {
		t.Errorf("the files had only %d outcomes", len(outcomes))
	}
}

func FuzzRowsAreCutAsByTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{clean, "a, \"b\"\"\n\",5'10\"\r\n,,\n", "0  1 \"a b\" \n 2\t 3", "a\t \"b\"\t\"c\"\n",
		strings.Repeat(`1,,22,"a, b",`+strings.Repeat("x", 70)+`,"`+strings.Repeat(",\n", 70)+`",`+strings.Repeat(",", 130), 7)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = string(endLines([]byte(Plain(strings.ToValidUTF8(text, "")))))
		for _, separator := range []byte(",\t ") {
			reader, r := csv.NewReader(strings.NewReader(text)), row{separator: separator}
			reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = rune(separator), -1, true, separator != '\t'
			for rest := []byte(text); len(bytes.TrimLeft(rest, "\r\n")) > 0; {
				var err error
				if rest, err = r.cut(bytes.TrimLeft(rest, "\r\n")); err != nil {
					break
				}
				want, _ := reader.Read()
				for i, cell := range want {
					want[i] = strings.TrimSpace(cell)
				}
				if got := r.cells(); !slices.Equal(got, want) {
					t.Fatalf("by %q: got %q, want %q", separator, got, want)
				}
			}
		}
	})
}

func wideText(rows int) []byte {
	var header []string
	for i := range 300 {
		header = append(header, fmt.Sprint("item", i))
	}
	return []byte(strings.Join(header, ",") + strings.Repeat("\n"+strings.Repeat("12,", 299)+"3", rows))
}

func TestAWideFileTakesTheMemoryOfItsLoadedColumns(t *testing.T) {
	data := wideText(50_000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	table, err := Open("f", input.Of(data))
	if err == nil {
		err = table.Load(0, 299)
	}
	runtime.ReadMemStats(&after)
	if err != nil || table.Cell(49_999, 299) != "3" || after.TotalAlloc-before.TotalAlloc > uint64(len(data))/2 {
		t.Errorf("%d bytes took %d: %v", len(data), after.TotalAlloc-before.TotalAlloc, err)
	}
}

func TestAFileThatChangesIsRefused(t *testing.T) {
	data := []byte("a,b\n1,x\n")
	table, err := Open("f", input.Of(data))
	if data[4] = '2'; err != nil || !strings.HasPrefix(fmt.Sprint(table.Load(0)), "f: the file changed") {
		t.Error(err, table.Load(0))
	}
}

func TestATableThatDoesNotFitIsRefused(t *testing.T) {
	files := [][]byte{wideText(20_000), []byte(keys(999) + strings.Repeat("\n{\"last\": 1}", 6000)), withSheet(t, strings.Repeat(`<row><c r="ALL1"><v>1</v></c></row>`, 6000))}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(100 << 20))
	for _, data := range files {
		if _, err := Read("f", data); !strings.HasPrefix(fmt.Sprint(err), "f: it needs at least") {
			t.Errorf("%.20q: got %v", data, err)
		}
	}
}
