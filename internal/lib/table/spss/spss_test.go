package spss

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/throng/throng/internal/lib/table/dataset"
	"github.com/throng/throng/internal/lib/table/dataset/datasettest"
)

const script = `
import pyreadstat
frame = pandas.DataFrame({
    "trust_in_other_people": [1, 2, 8, 99, None], "größe": [1.75, -100, 151, 152, -5], "town": ["Ely", "李明", "", "NK", "Zoë"],
    "county": ["Cambridgeshire", "Kent", "unknown", "", "Fife"], "essay": ["é" * 400 + "end", "x" * 255, "y" * 256, "", "a b " * 126 + "c"],
    "born": [datetime.date(1950, 1, 2)] * 4 + [None], "at": pandas.to_datetime(["2024-03-15 14:04:05"] * 4 + [None]), "last": [0, 1, 2, 3, 4]})
for name, options in {"plain.sav": {}, "bytecode.sav": {"row_compress": True}, "zlib.zsav": {"compress": True}}.items():
    pyreadstat.write_sav(frame, name, note="A note", column_labels={"trust_in_other_people": "Peut-on se fier à autrui?", "essay": "Why?"},
        variable_value_labels={"trust_in_other_people": {1: "Oui", 2: "いいえ", 8: "DK", 99: "Refused"}, "town": {"Ely": "City of Ely", "NK": "Not known"},
                               "county": {"Kent": "The county of Kent"}, "größe": {1.75: "Usual"}},
        missing_ranges={"trust_in_other_people": [{"lo": 7, "hi": 9}, 99], "größe": [-100, -5], "town": ["NK"], "county": ["unknown"]}, **options)
    keep(name, pyreadstat.read_sav)
`

// manyBlocks makes a file that is too large for one block of zlib.
const manyBlocks = `
pyreadstat.write_sav(pandas.DataFrame({"text": [f"{i:0240}" for i in range(20_000)]}), "blocks.zsav", compress=True)
keep("blocks.zsav", pyreadstat.read_sav)
`

func TestAgreesWithPyreadstat(t *testing.T) {
	for _, s := range datasettest.Samples(t, script+manyBlocks, "pyreadstat") {
		datasettest.Agree(t, Open, s)
		if !Is(s.Data) {
			t.Errorf("%s is not recognised", s.Name)
		}
		for size := 0; s.Name == "plain.sav" && size < len(s.Data); size += 7 {
			if datasettest.Survive(t, Open, s.Data[:size]) == nil {
				t.Fatalf("its first %d bytes were read", size)
			}
		}
	}
}

func FuzzOpen(f *testing.F) {
	datasettest.Fuzz(f, Open, append(datasettest.Samples(f, script, "pyreadstat"), datasettest.Sample{Data: russian(-1)}))
}

// russian is big-endian and in Windows-1251, with missing values from LOWEST to -1, and a weight.
func russian(rows int) (data []byte) {
	for _, field := range []any{
		fmt.Sprintf("%-64s", "$FL2@(#)"), 2, 2, bytecode, 1, rows, 100.0, strings.Repeat(" ", 84),
		variableRecord, 0, 1, -2, 0x050800, 0x050800, "POL     ", 3, "\xcf\xee\xeb ", math.Nextafter(systemMissing, 0), -1.0,
		variableRecord, 8, 0, 0, 0x010800, 0x010800, "TOWN    ",
		labelsRecord, 2, 1.0, "\x03\xcc\xf3\xe6    ", -9.0, "\x02DK     ", labelledRecord, 1, 1,
		extensionRecord, machineInfo, 4, 8, 20, 0, 0, -1, 1, 1, 1, 1251, lastRecord, 0,
		"\x65\xfd\x5b\xfe\xff\x00\xfe\xfc", "\xce\xec\xf1\xea    ",
	} {
		switch v := field.(type) {
		case string:
			data = append(data, v...)
		case int:
			data = binary.BigEndian.AppendUint32(data, uint32(v))
		case float64:
			data = binary.BigEndian.AppendUint64(data, math.Float64bits(v))
		}
	}
	return data
}

func TestABigEndianFileInACodePage(t *testing.T) {
	datasettest.Agree(t, Open, datasettest.Sample{Data: russian(-1), Columns: []datasettest.Column{
		{Column: dataset.Column{Name: "POL", Label: "Пол", Values: map[string]string{"1": "Муж"}}, Cells: []string{"1", "", ""}},
		{Column: dataset.Column{Name: "TOWN"}, Cells: []string{"Омск", "", ""}},
	}})
	if file, _ := Open(russian(3)); !strings.Contains(fmt.Sprint(file.Notes()), "weights its rows by POL") {
		t.Error(file.Notes())
	}
	if err := datasettest.Survive(t, Open, russian(math.MaxInt32)); fmt.Sprint(err) != "it is cut short in row 4" {
		t.Error(err)
	}
	datasettest.Damage(t, Open, russian(3))
}
