package stata

import (
	"fmt"
	"strings"
	"testing"

	"github.com/throng/throng/internal/lib/table/dataset"
	"github.com/throng/throng/internal/lib/table/dataset/datasettest"
)

const script = `
import pyreadstat
for version in 114, 117, 118, 119:
    far = "李明" if version > 117 else "Søren"
    frame = pandas.DataFrame({
        "b": pandas.array([-127, 100, None], "Int8"), "i": pandas.array([-32767, 32740, None], "Int16"),
        "l": pandas.array([-2147483647, 2147483620, None], "Int32"), "f": numpy.array([0.5, -2.25, numpy.nan], "float32"),
        "d": [0.1, 123456789012.5, None], "s": ["Zoë", far, ""], "essay": ["é" * (1500 if version > 114 else 100), "", far],
        "day": pandas.to_datetime(["1959-12-31", "2024-02-29", None]), "at": pandas.to_datetime(["2024-03-15 14:04:05", "1960-01-01 00:00:01", None]),
        "sex": numpy.array([1, 2, 1], "int8")})
    for order in "<>":
        name = f"pandas{version}{'be' if order == '>' else 'le'}.dta"
        labels, values = {"sex": "Sexe déclaré"}, {"sex": {1: "Männlich", 2: far, -9: "Refused"}}
        frame.to_stata(name, version=version, byteorder=order, write_index=False, convert_dates={"day": "td", "at": "tc"},
                       variable_labels=labels, value_labels=values, **({"convert_strl": ["essay"]} if version > 114 else {}))
        keep(name, pyreadstat.read_dta)
for version in 8, 10, 12, 13, 14, 15:
    name = f"stata{version}.dta"
    frame = pandas.DataFrame({"trust": pandas.Series([1, 2, "a", "z", None], dtype=object), "pay": [1.5, -100, 0, 3e9, None], "town": list("abcde")})
    pyreadstat.write_dta(frame, name, version=version, column_labels=["Can people be trusted?", None, "Town"],
                         variable_value_labels={"trust": {1: "Yes", 2: "No", "a": "Refused"}}, missing_user_values={"trust": ["a", "z"]})
    keep(name, pyreadstat.read_dta)
`

func TestAgreesWithPyreadstatAndPandas(t *testing.T) {
	for _, s := range datasettest.Samples(t, script, "pyreadstat") {
		datasettest.Agree(t, Open, s)
		if !Is(s.Data) {
			t.Errorf("%s is not recognised", s.Name)
		}
		if s.Name == "stata14.dta" {
			datasettest.Damage(t, Open, s.Data)
			for size := range s.Data {
				if datasettest.Survive(t, Open, s.Data[:size]) == nil {
					t.Fatalf("its first %d bytes were read", size)
				}
			}
		}
	}
}

func FuzzOpen(f *testing.F) { datasettest.Fuzz(f, Open, datasettest.Samples(f, script, "pyreadstat")) }

func padded(text string, size int) string { return text + strings.Repeat("\x00", size-len(text)) }

// old is of release 113 and big-endian, with a note, a label in Windows-1252, and the values 1, . and .d.
var old = "\x71\x01\x01\x00" + "\x00\x01" + "\x00\x00\x00\x03" + padded("", 81+18) +
	"\xfc" + padded("drink", 33) + padded("", 4) + padded("%8.0g", 12) + padded("drinks", 33) + padded("Usual drink", 81) +
	"\x01\x00\x00\x00\x02hi" + padded("", 5) + "\x00\x01\x7f\xe5\x7f\xe9" +
	"\x00\x00\x00\x20" + padded("drinks", 36) + "\x00\x00\x00\x02\x00\x00\x00\x08" + "\x00\x00\x00\x00\x00\x00\x00\x05" + "\x00\x00\x00\x01\x7f\xff\xff\xe9" + "Caf\xe9\x00DK\x00"

func TestAnOldBigEndianFile(t *testing.T) {
	datasettest.Agree(t, Open, datasettest.Sample{Data: []byte(old), Columns: []datasettest.Column{
		{Column: dataset.Column{Name: "drink", Label: "Usual drink", Values: map[string]string{"1": "Café"}}, Cells: []string{"1", "", ""}},
	}})
	datasettest.Damage(t, Open, []byte(old))
}

func TestRefusals(t *testing.T) {
	for data, want := range map[string]string{
		"age,sex\n":                             "header is absent",
		"\x6e" + old[1:]:                        `release "110"`,
		"<stata_dta><header><release>121":       `release "121"`,
		old[:6] + "\x7f\xff\xff\xff" + old[10:]: "more is declared than it holds",
	} {
		if _, err := Open([]byte(data)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
