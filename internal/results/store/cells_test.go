package store

import (
	"database/sql"
	"fmt"
	"math"
	"slices"
	"testing"
)

func TestEachRowGivesWhatWasStored(t *testing.T) {
	db := must(sql.Open("sqlite", ":memory:"))(t)
	defer db.Close()
	db.SetMaxOpenConns(1)
	texts, numbers := []any{"", nil, "a,b", "\x00", "é\xff"}, []any{0.1 + 0.2, nil, 3.0, -1e300, math.Pi / 1e9, 5e18, 1e19}
	must(db.Exec("CREATE TABLE t (n INTEGER, text TEXT, number REAL)"))(t)
	var want, got []string
	for n := range 9000 { // more than one batch
		must(db.Exec("INSERT INTO t VALUES (?, ?, ?)", n, texts[n%len(texts)], numbers[n%len(numbers)]))(t)
		text, _ := texts[n%len(texts)].(string)
		if number, _ := numbers[n%len(numbers)].(float64); n != 7 {
			want = append(want, fmt.Sprintf("%d %q %v", n, text, number))
		}
	}
	f := &File{db: db}
	selection := Selection{Table: "t", Span: must(f.Whole("t"))(t), Columns: []string{"n", "text", Exact("number")}, Where: "n != ?", Args: []any{7}}
	err := f.EachRow(selection, func(row []Cell) { got = append(got, fmt.Sprintf("%d %q %v", row[0].Int(), row[1], row[2].Float())) })
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d rows that start %q (%v), want %d that start %q", len(got), got[:min(len(got), 8)], err, len(want), want[:8])
	}
}
