package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/throng/throng/internal/lib/input"
	"github.com/throng/throng/internal/lib/table/dataset/datasettest"
)

func zipOf(t *testing.T, namesAndContents ...string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for file := range slices.Chunk(namesAndContents, 2) {
		w, err := archive.Create(file[0])
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(w, file[1])
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestLabelsOutliveAnExtract(t *testing.T) {
	for _, s := range datasettest.Samples(t, `
import pyreadstat
frame = pandas.DataFrame({"pay": [45.125, 1, 2, 3], "vote": [1, 2, -9, 3]})
options = {"column_labels": ["pay", "How did you vote?"], "variable_value_labels": {"vote": {1: "1. Left", 2: "Right", -9: "Refused", 3: "Other"}}}
pyreadstat.write_dta(frame, "a.dta", **options)
pyreadstat.write_sav(frame, "a.zsav", compress=True, **options)
for name in "a.dta", "a.zsav": save(name, frame)
`, "pyreadstat") {
		for name, data := range map[string][]byte{s.Name: s.Data, "renamed.csv": s.Data, "a.zip": zipOf(t, "codebook.pdf", "%PDF", s.Name, string(s.Data))} {
			whole, err := Read(name, data)
			if err != nil {
				t.Fatal(err)
			}
			part, err := Read(name, whole.Extract([]int{0, 1, 2, 3}, []int{1}))
			if err != nil {
				t.Fatal(err)
			}
			part.UseLabels(0, func(cell string) bool { return cell == "Left" || cell == "3" })
			pay, _ := whole.Number(0, 0)
			got := fmt.Sprintf("%v %q %q %v %d %v", pay, whole.Question(0), whole.Question(1), part.Rows, whole.Line(3), whole.Notes)
			if want := `45.125 "" "How did you vote?" [[Left] [Right] [] [3]] 4 []`; got != want {
				t.Errorf("%s as %s: got %s", s.Name, name, got)
			}
		}
	}
}

func TestABinaryColumnIsDecodedWhenItIsLoaded(t *testing.T) {
	type person struct{ Age, Pay int }
	people := make([]person, 3*headRows)
	people[len(people)-1] = person{41, 900}
	var data bytes.Buffer
	if err := parquet.Write(&data, people); err != nil {
		t.Fatal(err)
	}
	table, err := Open("p.parquet", input.Of(data.Bytes()))
	if err != nil {
		t.Fatal(err)
	}
	if err := table.Load(1); err != nil || table.Rows != nil || len(table.loaded) != 1 || table.Cell(table.Len()-1, 1) != "900" || table.Format() != "Parquet" {
		t.Errorf("%s has %d rows and %d columns at hand: %v", table.Format(), len(table.Rows), len(table.loaded), err)
	}
	if some, err := Read("p", data.Bytes(), "pay"); err != nil || !slices.Equal(some.Rows[len(people)-1], []string{"900"}) {
		t.Error(err)
	}
	if _, err := Read("p.parquet", data.Bytes()[:100]); !strings.HasPrefix(fmt.Sprint(err), "p.parquet: cannot read it as Parquet") {
		t.Error(err)
	}
}

func TestAZipFileIsItsOneTable(t *testing.T) {
	const people = "age,town\n30,Ely\n"
	table, err := Read("f.zip", zipOf(t, "Survey/answers.csv", people, "__MACOSX/._answers.csv", "x", "readme.html", "x"))
	if err != nil || table.Format() != "delimited text (Survey/answers.csv)" || table.Rows[0][1] != "Ely" {
		t.Fatal(table, err)
	}
	for want, data := range map[string][]byte{
		`it holds 2 tables: "a.csv, b.csv"`: zipOf(t, "a.csv", people, "b.csv", people),
		"it holds no file that ends in":     zipOf(t, "a.pdf", people),
		"not a valid zip file":              []byte(people),
		"cannot read it as a workbook":      zipOf(t, "a.csv", string(zipOf(t, "a.csv", people))),
	} {
		if _, err := Read("f.zip", data); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
