package runner_test

import (
	"encoding/csv"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/test/studytest"
)

// A savedStudy is a study, the tables that it reads, and queries that show what was read from them.
type savedStudy struct {
	yaml    string
	tables  map[string]string
	queries []string
}

var savedStudies = map[string]savedStudy{
	"social": {`
steps: 2
population: {file: people.csv, codebook: codebook.csv, margins: margins.csv, weight: wt, filter: home_town != "São Paulo"}
network: {file: edges.csv, mutual: false}
topics: {story: The café closes}
worlds:
  twitter: {observed: {file: cascade.csv}}
timeline: [{every: 1, agents: age > 0, do: from_table, with: {file: script.csv}}]
probes:
  vote: {ask: ¿Sí o no?, choices: [Sí, no]}
humans: [{probe: vote, file: humans.csv, column: first_vote, weight: wt}]
`, map[string]string{
		"people.csv":   "name,age,sex,home_town,wt\nZoë,34,1,\"Ely, UK\",0.75\nBo,51,2,São Paulo,1\n李明,27,2,北京,1.25\nOmar,68,1,القاهرة,2\nAnn,45,2,Łódź,1.5\n",
		"codebook.csv": "column,code,value_label\nsex,1,Männlich\nsex,2,женский\nhome_town,北京,Beijing\n",
		"margins.csv":  "column,value,share\nsex,Männlich,0.45\nsex,женский,0.55\nage,18-44.5,0.4\nage,45+,0.6\n",
		"edges.csv":    "followee_id,follower_id\nZoë,李明\n2,0\nAnn,Omar\n",
		"humans.csv":   "id,first_vote,wt\n1,Sí,0.5\n2,no,1.25\n3,,1\n4,Sí,2.5\n",
		"script.csv":   "step,agent,action,content,topic,stance,post_id\n0,0,create_post,\"Olá; 你好, all\",story,-0.25,\n1,2,like_post,,,,1\n",
		"cascade.csv":  "minute,size,max_breadth\n0,1,1\n1.5,4,2\n20,9,3\n",
	}, []string{"SELECT data FROM profiles", "SELECT * FROM agents", "SELECT * FROM follows", "SELECT * FROM posts", "SELECT * FROM metrics"}},
	"city": {`
steps: 2
start: 2026-03-02 08:00
step_length: 1h
population: {add: [{age: 30}, {age: 40}, {age: 12}]}
worlds:
  city: {places: places.csv, observed: trips.csv}
`, map[string]string{
		"places.csv": "name,category,lat,lon,opening_hours\n北 Court,home,51.5012,-2.9915,\nCafé,food,51.503,-2.988,24/7\nHôtel Dieu,work,51.505,-2.985,24/7\n",
		"trips.csv":  "measure,bin,count\ntrip_km,0-2.5,4.5\ntrip_km,2.5+,5.5\nmode,car,6\nmode,walk,4\n",
	}, []string{"SELECT * FROM places", "SELECT * FROM mobility"}},
	"economy": {`
steps: 1
step_length: 1mo
population: {add: [` + strings.Repeat("{age: 40}, ", 30) + `{age: 70}]}
worlds:
  economy: {incomes: incomes.csv, observed: years.csv}
`, map[string]string{
		"incomes.csv": "from,share\n0,0.25\n20000,0.45\n50000,0.3\n",
		"years.csv":   "year,real_gdp,cpi,unemployment\n2001,130.1,177.1,4.7\n2002,134,179.9,5.8\n2003,138,184,6\n2004,144,188.9,5.5\n2005,149,195.3,5.1\n2006,153,201.6,4.6\n",
	}, []string{"SELECT * FROM income_bands", "SELECT * FROM years"}},
}

// outcome runs a study, with each of its tables saved in some form.
func (s savedStudy) outcome(t *testing.T, save func(name, text string) string) (string, error) {
	var files []string
	for name, text := range s.tables {
		files = append(files, name, save(name, text))
	}
	path, err := studytest.Try(t, studytest.Write(t, s.yaml, files...), runner.Options{})
	if err != nil {
		return "", err
	}
	results := studytest.Open(t, path)
	parts := []string{results.Hashes()}
	for _, query := range s.queries {
		parts = append(parts, table.Key(results.Text(query))) // a profile keeps its file's spelling of names
	}
	if s.tables["humans.csv"] != "" {
		c := results.Analyse().Humans[0]
		parts = append(parts, fmt.Sprint(c.People, c.Distance))
	}
	return strings.Join(parts, "\n"), nil
}

func cellsOf(text string) [][]string {
	rows, _ := csv.NewReader(strings.NewReader(text)).ReadAll()
	return rows
}

// separated writes a table again with a separator and a decimal mark.
func separated(separator rune, mark string) func(string) string {
	decimal := regexp.MustCompile(`(\d)\.(\d)`)
	return func(text string) string {
		var out strings.Builder
		w := csv.NewWriter(&out)
		w.Comma = separator
		for _, row := range cellsOf(text) {
			for i := range row {
				row[i] = decimal.ReplaceAllString(row[i], "${1}"+mark+"${2}")
			}
			_ = w.Write(row)
		}
		w.Flush()
		return out.String()
	}
}

func asWorkbook(text string) string {
	book := excelize.NewFile()
	_ = book.SetCellValue("Sheet1", "A1", "Survey of 2026")
	for i, row := range cellsOf(text) {
		for j, cell := range row {
			var value any = cell
			if number, err := strconv.ParseFloat(cell, 64); err == nil {
				value = number
			}
			at, _ := excelize.CoordinatesToCellName(j+2, i+3)
			_ = book.SetCellValue("Sheet1", at, value)
		}
	}
	data, _ := book.WriteToBuffer()
	return data.String()
}

func inUTF16(text string) string {
	text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return text
}

func inHeader(change func(string) string) func(string) string {
	return func(text string) string {
		header, rows, _ := strings.Cut(text, "\n")
		return change(header) + "\n" + rows
	}
}

// savedForms leave a table's meaning as it is. Those marked text suit a study file too.
var savedForms = map[string]struct {
	save func(string) string
	text bool
}{
	"semicolons":               {save: separated(';', ".")},
	"tabs":                     {save: separated('\t', ".")},
	"decimal commas":           {save: separated(';', ",")},
	"quoted decimal commas":    {save: separated(',', ",")},
	"header in capitals":       {save: inHeader(strings.ToUpper)},
	"header with spaces":       {save: inHeader(strings.NewReplacer("_", " ", ",", " , ").Replace)},
	"title":                    {save: func(s string) string { return "Survey of 2026\n\n" + s }},
	"empty rows":               {save: func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", "\n,,\n \n") }},
	"xlsx":                     {save: asWorkbook},
	"byte-order mark and CRLF": {func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") }, true},
	"UTF-16":                   {inUTF16, true},
	"split accents":            {norm.NFD.String, true},
	"no-break spaces":          {strings.NewReplacer(" ", "\u00a0").Replace, true},
}

// refusedForms are tried on one table at a time, whose name the message must give.
var refusedForms = map[string]func(string) string{
	"save the file as UTF-8":      func(s string) string { return s + "caf\xe9\n" },
	"looks like a row of totals":  func(s string) string { return s + "Total" + strings.Repeat(",1", len(cellsOf(s)[0])-1) },
	"does not end at its closing": func(s string) string { return s + "\"open\n" + s },
	"cannot read it as Stata":     func(string) string { return "<stata_dta><header>" },
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, s := range savedStudies {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			asGiven := func(_, text string) string { return text }
			clean, err := s.outcome(t, asGiven)
			if err != nil {
				t.Fatal(err)
			}
			for name, form := range savedForms {
				if got, err := s.outcome(t, func(_, text string) string { return form.save(text) }); got != clean {
					t.Errorf("tables with %s: %v\n got: %s\nwant: %s", name, err, got, clean)
				}
				if resaved := s; form.text && s.tables["people.csv"] != "" {
					resaved.yaml = form.save(s.yaml)
					if got, err := resaved.outcome(t, asGiven); got != clean {
						t.Errorf("a study with %s: %v\n got: %s\nwant: %s", name, err, got, clean)
					}
				}
			}
			for _, file := range slices.Sorted(maps.Keys(s.tables)) {
				with := func(save func(string) string) (string, error) {
					return s.outcome(t, func(name, text string) string {
						if name == file {
							return save(text)
						}
						return text
					})
				}
				withoutLastRow := func(s string) string { return s[:strings.LastIndex(s[:len(s)-1], "\n")] }
				if got, _ := with(withoutLastRow); got == clean {
					t.Errorf("the outcome does not show what %s holds", file)
				}
				for want, save := range refusedForms {
					if _, err := with(save); !strings.Contains(fmt.Sprint(err), want) || !strings.Contains(fmt.Sprint(err), file+":") {
						t.Errorf("%s: got %v, want %s", file, err, want)
					}
				}
			}
		})
	}
}

func TestWordsAndNumbersInYAML(t *testing.T) {
	results := studytest.Run(t, studytest.Write(t, `
steps: 1
seed: 1e9
population: {add: [{country: NO, voted: yes, wealth: 1e9, zip: 02134}]}
probes:
  q: {ask: Well?, choices: [yes, no, 1e9], shuffle: no}
`), runner.Options{})
	results.Want("SELECT seed FROM runs", "1000000000")
	results.Want("SELECT data FROM profiles", `{"country":"NO","voted":"yes","wealth":1000000000,"zip":"02134"}`)
	results.Want("SELECT name FROM metrics WHERE name LIKE 'q.%' ORDER BY 1", "q.1e9; q.no; q.yes")
}

func TestHumansAsPandasWritesThem(t *testing.T) {
	results := studytest.Run(t, studytest.Write(t, `
steps: 1
population: {file: people.csv}
probes:
  q: {ask: How many?, choices: [1, 2]}
humans: [{probe: q, file: humans.csv, match: id}]
`, "people.csv", "id\n0001\n0002\n0003\n0004\n", "humans.csv", "Pilot\nid,q\n0001,1.0\n0002,2.0\n"), runner.Options{})
	found := results.Analyse()
	if c := found.Humans[0]; c.People != 2 || c.Rows[0].Corrected == nil {
		t.Errorf("people were not matched to agents: %+v", c)
	}
	if !strings.Contains(fmt.Sprint(found.Warnings), "humans.csv: the table starts on line 2") {
		t.Errorf("the skipped title is not told: %q", found.Warnings)
	}
}
