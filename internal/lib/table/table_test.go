package table

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
)

const clean = "name,home town,income\nZoë,\"Ely, UK\",1234.5\nBo,,-0.25\n"

func workbook(t *testing.T) string {
	t.Helper()
	book := excelize.NewFile()
	_ = book.SetCellValue("Sheet1", "A1", "A cover sheet")
	_, _ = book.NewSheet("Data")
	rounded, _ := book.NewStyle(&excelize.Style{NumFmt: 3})
	for cell, row := range map[string][]any{
		"A1": {"Survey"}, "B3": {"name", "home town", "income"}, "B4": {"Zoë", "Ely, UK", 1234.5}, "B5": {"Bo", nil, -0.25},
	} {
		if err := book.SetSheetRow("Data", cell, &row); err != nil {
			t.Fatal(err)
		}
	}
	_ = book.SetCellStyle("Data", "D4", "D5", rounded)
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestFormsOfOneTable(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for form, test := range map[string]struct {
		text     string
		lastLine int
	}{
		"clean":          {clean, 3},
		"BOM and CRLF":   {"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), 3},
		"CR":             {strings.ReplaceAll(clean, "\n", "\r"), 3},
		"UTF-16":         {utf16, 3},
		"no-break space": {strings.ReplaceAll(clean, " ", "\u00a0"), 3},
		"split accents":  {strings.ReplaceAll(clean, "ë", "e\u0308"), 3},
		"title":          {"Survey\nExported,today\n\n" + clean + ",,\n \n", 6},
		"tabs":           {"NAME\tHome_Town \tincome\t\nZoë\tEly, UK\t1,234.5\t\nBo\t\t−0.25\t\n", 3},
		"decimal commas": {"sep=;\nname;home town;income\nZoë;Ely, UK;1.234,5\n\nBo;;-0,25", 5},
		"spaces":         {"name, home town, income\nZoë, \"Ely, UK\", 1\u00a0234.5\nBo, , -2.5e-1\n", 3},
		"JSON":           {`[{"name": "Zoë", "home town": "Ely, UK", "income": 1234.5},` + "\n\n" + `{"income": -0.25, "name": "Bo"}]`, 3},
		"JSON Lines":     {`{"name": "Zoë", "home town": "Ely, UK", "income": "1234.5"}` + "\n" + `{"name": "Bo", "home town": null, "income": -0.25}`, 2},
		"xlsx":           {workbook(t), 5},
	} {
		table, err := Read("f", []byte(test.text))
		if err != nil {
			t.Errorf("%s: %v", form, err)
			continue
		}
		var got []any
		for row, cells := range table.Rows {
			income, err := table.Number(row, table.Column("income"))
			got = append(got, cells[table.Column("name")], cells[table.Column("hometown")], income, err)
		}
		if !slices.Equal(got, []any{"Zoë", "Ely, UK", 1234.5, nil, "Bo", "", -0.25, nil}) || table.Line(1) != test.lastLine {
			t.Errorf("%s: got %v, ending on line %d", form, got, table.Line(1))
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "f:1: the file is empty",
		"a,b\nZo\xeb,1":                   "f:2: this is not UTF-8",
		"a\x00,\x00b\x00":                 "f:1: this line holds a NUL",
		"1,2\n3,4":                        "f:1: this row holds numbers",
		"a,a\n1,2":                        "f:1: two columns",
		"a,,c\n1,2,3":                     "f:1: column 2 has no name",
		"a,,c\nx,2,z\nx,3,z":              "f:1: column 2 has no name",
		"a,b\n1,2\nEly, UK,3":             "f:3: this row has 3 cells",
		"a,b\n1,2\n3":                     "f:3: this row, which starts",
		"a,b\n\"x,1\ny,2":                 "f:2: a quoted cell",
		"a,b\nx,1\nTotal,1":               "f:3: this looks like a row of totals",
		"[{\"a\": 1},\n{\"a\": x}]":       "f:2: the JSON",
		`[{"a": 1}`:                       "f:1: the JSON",
		`{"rows": [{"a": 1}]}`:            "f:1: the rows are wrapped",
		"PK\x03\x04":                      "f: cannot read it as a workbook",
		"a\n1\nabout 40\n3":               `f:3: column "a" holds "about 40"`,
		"a\n1\n#DIV/0!":                   `f:3: column "a" holds "#DIV/0!"`,
		"a\n1\nInf":                       `f:3: column "a" holds "Inf"`,
		"a;b\n1,234;x":                    `f:2: column "a" holds "1,234", whose separators`,
		"a;b\n20.000;x":                   `f:2: column "a" holds "20.000", whose separators`,
		"a,b\n5'10\",x\n1,\"y\n2,z":       "f:3: a quoted cell",
		"a,b\nx,1\nGesamt,1":              "f:3: this looks like a row of totals",
		"a,b\nx,1\nTotal (n=1),1":         "f:3: this looks like a row of totals",
		"a,b\nx,1\nMean,1":                "f:3: this looks like a row of totals or averages",
		"a,b\nx,1\nSource: a survey,":     "f:3: this looks like a note",
		"a\nx\n* estimated":               "f:3: this looks like a note",
		"a,b\nx,1\n,\nFrom a survey,":     "f:4: this looks like a note",
		"a,b\nx,y\na,b\nx,z":              "f:3: this row repeats the names",
		"a,b\n\"{\"\"ImportId\"\":1}\",x": "f:2: this is one of Qualtrics's",
		`[{"a": 1, "a": 2}]`:              `f:1: the JSON is not a list of objects (this one gives "a" twice)`,
		"<stata_dta><header>":             "f: cannot read it as Stata (its header is absent",
		"$FL2@(#) SPSS DATA FILE":         "f: cannot read it as SPSS (more is declared",
		"a;b\n1.5;x\n2,5;y":               `f:3: column "a" holds "2,5", whose separators`,
	} {
		table, err := Read("f", []byte(text))
		for row := 0; err == nil && row < len(table.Rows) && table.Numeric(0, func(string) bool { return false }); row++ {
			_, err = table.Number(row, 0)
		}
		if !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
	if _, err := Read("f.DTA", nil); !strings.Contains(fmt.Sprint(err), "as Stata") {
		t.Error(err)
	}
}

func TestGuessesAreNoted(t *testing.T) {
	for text, want := range map[string]string{
		"a;b\n45.000;2.1":            `in column "a", a number such as 45.000 was read as 45;`,
		"a,b\n\"45,000\",\"1,2\"":    `in column "a", a number such as 45,000 was read as 45;`,
		"a;b\n45.000;2,1":            `in column "a", a number such as 45.000 was read as 45000;`,
		"a\tb\n0-24.999\t1":          `in column "a", a number such as 45.000 was read as 45;`,
		"a,b\nx,1\nFrom a survey,":   "line 3 holds only its first cell",
		"a;b\n45.000;x\n2.5;y":       "",
		"a\nAverage\nPoor\nAverage":  "",
		"a,b\n45.000,1.5\n950,2.5":   `in column "a", a number such as 45.000 was read as 45;`,
		"a,b\n45.000,x\n0.125,y":     "",
		"a,b\n1.234,x":               "",
		"a,b\nAl,\nBo,1\n\nCy,":      "",
		"a,b\nTotal,1\nThe Swan,2\n": "",
	} {
		table, err := Read("f", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(table.Notes, "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q: got the notes %q, want %q", text, got, want)
		}
	}
}

func TestPartsOfCellsNeedNotUseTheFilesMark(t *testing.T) {
	for text, want := range map[string]float64{"a;b\n45,5 %;x": 0.455, "a;b\n45.5%;0,5": 0.455, "a;b\n1.250%;0,5": 12.5, "a,b\n1.250%,x": 0.0125} {
		table, err := Read("f", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := table.Share(0, 0); got != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestWorkbookNumbersThatMeanSomethingElse(t *testing.T) {
	book := excelize.NewFile()
	cells := []struct {
		stored       any
		format, want string
	}{
		{45366, "mm-dd-yy", "2024-03-15"}, {45366, "dd.mm.yyyy", "2024-03-15"}, {45366, "d-mmm", "2024-03-15"}, {45366, "mmmm d, yyyy", "2024-03-15"},
		{45366.5, "m/d/yy h:mm", "2024-03-15 12:00:00"}, {0.375, "hh:mm", "09:00"}, {2134, "00000", "02134"}, {true, "General", "TRUE"},
		{0.455, "0%", "0.455"}, {1234567.5, "#,##0", "1234567.5"}, {"May 5", "General", "May 5"},
	}
	_ = book.SetCellValue("Sheet1", "A1", "a")
	for i, c := range cells {
		at := fmt.Sprint("A", i+2)
		style, _ := book.NewStyle(&excelize.Style{CustomNumFmt: &c.format})
		_ = book.SetCellValue("Sheet1", at, c.stored)
		_ = book.SetCellStyle("Sheet1", at, at, style)
	}
	data, _ := book.WriteToBuffer()
	table, err := Read("f", data.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cells {
		if got := table.Rows[i][0]; got != c.want {
			t.Errorf("%v as %s: got %s, want %s", c.stored, c.format, got, c.want)
		}
	}
}

func TestANameIsNotAMissingValue(t *testing.T) {
	for cell, want := range map[string]bool{"NA": true, "NaN": true, "nan": true, "NULL": true, "Nan": false, "Na": false, "Null": false} {
		if Blank(cell) != want {
			t.Errorf("%s is missing: %v", cell, !want)
		}
	}
}
