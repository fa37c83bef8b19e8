package table

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A field is a cell that an object gives.
type field struct {
	column int
	text   string
}

// objects reads an array of objects, or objects one after another. Columns come
// in the order first seen; a list or object in a cell stays JSON.
func (t *Table) objects(text string) (*Table, error) {
	t.headerLine, t.mark = 1, point
	decoder := json.NewDecoder(strings.NewReader(text))
	line, counted := 1, 0
	lineAt := func(offset int) int {
		offset = len(text) - len(strings.TrimLeft(text[offset:], ", \t\n"))
		line += strings.Count(text[counted:offset], "\n")
		counted = offset
		return line
	}
	invalid := func(err error) error {
		return t.errorAt(lineAt(int(decoder.InputOffset())), `the JSON is not a list of objects (%w); write it like [{"age": 40}, {"age": 31}]`, err)
	}
	array := strings.HasPrefix(strings.TrimSpace(text), "[")
	if array {
		_, _ = decoder.Token()
	}
	columns := map[string]int{}
	var rows [][]field
	for decoder.More() {
		start := lineAt(int(decoder.InputOffset()))
		fields, longest, err := t.object(decoder, columns)
		if err != nil {
			return nil, invalid(err)
		}
		if slices.ContainsFunc(fields, func(f field) bool { return f.text != "" }) {
			rows, t.lines = append(rows, fields), append(t.lines, start)
		}
		if err := t.check(start, size{rows: len(rows), columns: len(t.Header), cells: len(rows) * len(t.Header), cell: longest}, maxSparseCells); err != nil {
			return nil, err
		} else if err := t.grow(cap(fields) * (wordBytes + textBytes)); err != nil {
			return nil, err
		}
	}
	if array {
		if _, err := decoder.Token(); err != nil {
			return nil, invalid(errors.New("the closing ] is absent"))
		}
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, invalid(errors.New("text follows its end"))
	}
	if len(t.Header) == 0 {
		return nil, t.errorAt(1, "the file is empty; save or export it again")
	}
	for i, fields := range rows {
		if err := t.grow(len(t.Header) * textBytes); err != nil {
			return nil, err
		}
		row := make([]string, len(t.Header))
		for _, f := range fields {
			row[f.column] = f.text
		}
		t.Rows, rows[i] = append(t.Rows, row), nil
	}
	if len(t.Rows) == 1 && !array && strings.Contains(strings.Join(t.Rows[0], ""), `{"`) {
		return nil, t.errorAt(1, "the rows are wrapped in an object; keep only the list of objects")
	}
	return t, t.checkHeader()
}

// object reads one row, adding any new keys to the header. It stops once there are too many.
func (t *Table) object(decoder *json.Decoder, columns map[string]int) (fields []field, longest int, err error) {
	if open, err := decoder.Token(); err != nil {
		return nil, 0, err
	} else if open != json.Delim('{') {
		return nil, 0, errors.New("this item is not an object")
	}
	given := map[string]bool{}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return nil, 0, err
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return nil, 0, err
		}
		name, _ := key.(string)
		if name = Plain(strings.TrimSpace(name)); given[name] {
			return nil, 0, fmt.Errorf("this one gives %s twice", brief(name))
		}
		if _, known := columns[name]; !known {
			columns[name], t.Header = len(t.Header), append(t.Header, name)
		}
		if longest = max(longest, len(value)); longest > maxCellBytes || len(t.Header) > maxColumns {
			return fields, longest, nil
		}
		given[name], fields = true, append(fields, field{columns[name], cellOf(value)})
	}
	_, err = decoder.Token()
	return fields, longest, err
}

func cellOf(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil { // a string, or null
		return Plain(strings.TrimSpace(text))
	}
	var compacted bytes.Buffer
	_ = json.Compact(&compacted, value) // the decoder has checked it
	return compacted.String()
}
