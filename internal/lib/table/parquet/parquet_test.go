package parquet

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/throng/throng/internal/lib/table/dataset/datasettest"
)

const script = `
import decimal, pyarrow, pyarrow.parquet
frame = pandas.DataFrame({
    "id": pandas.array([2**62 + 1, -3, None], "Int64"), "u": numpy.array([2**32 - 1, 0, 7], "uint32"), "small": numpy.array([-5, 0, 7], "int8"),
    "x": [0.1, -2.5, None], "f": numpy.array([0.5, 1, numpy.nan], "float32"), "h": numpy.array([-0.25, 3, numpy.nan], "float16"),
    "town": ["Zoë", "李明", None], "kind": pandas.Categorical(["a", None, "b"]), "rents": [True, False, None],
    "day": [datetime.date(1950, 1, 2), datetime.date(2024, 2, 29), None], "at": pandas.to_datetime(["2024-03-15 14:04:05", "1969-12-31 23:59:59", None]),
    "time": [datetime.time(9, 30), None, None], "pay": [decimal.Decimal("12.25"), decimal.Decimal("-0.5"), None],
    "pets": [["Cat", "7"], [], None], "follows": [[1], [2, 3], [4]]}, index=[5, 9, 2])
for name, options in {"snappy": {}, "zstd": {"compression": "zstd", "row_group_size": 2, "data_page_version": "2.0"},
                      "spark": {"compression": "gzip", "use_dictionary": False, "use_deprecated_int96_timestamps": True}}.items():
    frame.to_parquet(name, **options)
    save(name, frame)
frame = pandas.DataFrame({"n": range(3000), "list": [list(range(i % 5)) for i in range(3000)], "text": [f"t{i}" for i in range(3000)]})
frame.to_parquet("pages", data_page_size=500, write_batch_size=50)
save("pages", frame)
`

func TestAgreesWithPandas(t *testing.T) {
	for _, s := range datasettest.Samples(t, script, "pyarrow") {
		datasettest.Agree(t, Open, s)
		if !Is(s.Data) {
			t.Errorf("%s is not recognised", s.Name)
		}
	}
}

func FuzzOpen(f *testing.F) { datasettest.Fuzz(f, Open, datasettest.Samples(f, script, "pyarrow")) }

func TestRecordsAndMaps(t *testing.T) {
	type home struct{ Town string }
	type person struct {
		Home   home
		Scores map[string]int
		Age    int
	}
	var data bytes.Buffer
	if err := parquet.Write(&data, []person{{home{"Ely"}, map[string]int{"a": 1}, 30}}); err != nil {
		t.Fatal(err)
	}
	columns, err := datasettest.Read(Open, data.Bytes())
	if got := fmt.Sprint(columns, err); got != "[{{Home.Town  map[]} [Ely]} {{Age  map[]} [30]}] <nil>" {
		t.Fatal(got)
	}
	if file, _ := Open(data.Bytes()); !strings.HasSuffix(fmt.Sprint(file.Notes()), "were not read: Scores]") {
		t.Error(file.Notes())
	}
	datasettest.Damage(t, Open, data.Bytes())
}
