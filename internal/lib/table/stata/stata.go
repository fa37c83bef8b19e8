// Package stata reads .dta files of releases 113 to 119, which Stata 8 and later write.
// It follows the description that Stata gives under "help dta".
package stata

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/throng/throng/internal/lib/table/dataset"
)

// A layout has the sizes, in bytes, of the fields that differ between releases.
type layout struct {
	tagged                       bool // sections are marked as in XML
	columns, rows, kind, title   int  // of numbers; title is that of the length of the file's label
	name, format, label          int  // of texts
	referenceColumn, longTextRow int  // of the column in a cell that points to a strL, and of the row where that is stored
}

var layouts = map[string]layout{
	"113": {columns: 2, rows: 4, kind: 1, name: 33, format: 12, label: 81},
	"114": {columns: 2, rows: 4, kind: 1, name: 33, format: 49, label: 81},
	"115": {columns: 2, rows: 4, kind: 1, name: 33, format: 49, label: 81},
	"117": {tagged: true, columns: 2, rows: 4, kind: 2, title: 1, name: 33, format: 49, label: 81, referenceColumn: 4, longTextRow: 4},
	"118": {tagged: true, columns: 2, rows: 8, kind: 2, title: 2, name: 129, format: 57, label: 321, referenceColumn: 2, longTextRow: 8},
	"119": {tagged: true, columns: 4, rows: 8, kind: 2, title: 2, name: 129, format: 57, label: 321, referenceColumn: 3, longTextRow: 8},
}

const start = "<stata_dta>"

// Is reports whether data start as a Stata file does, of any release.
func Is(data []byte) bool {
	return bytes.HasPrefix(data, []byte(start)) || len(data) > 3 && data[0] >= 102 && data[0] <= 115 && data[1] <= 2 && data[2] == 1
}

type reader struct {
	dataset.Cursor
	dataset.Decoder
	layout
	variables []variable
	rowCount  int
	rowSize   int
	cells     []byte
	longTexts map[reference]string
}

// Open reads all but the cells. The file that it returns keeps data.
func Open(data []byte) (*dataset.File, error) {
	r := &reader{Cursor: dataset.Cursor{Data: data, Order: binary.LittleEndian}}
	columns, labelNames := r.descriptors(r.header())
	r.skipCharacteristics()
	r.section("data", func() { r.cells = r.Items(r.rowCount, r.rowSize) })
	r.section("strls", r.readLongTexts)
	labels := r.valueLabels()
	if r.tag("</stata_dta>"); r.Err != nil {
		return nil, r.Err
	}
	for i, v := range r.variables {
		if v.isNumber() && v.secondsPerUnit == 0 {
			columns[i].Values = labels[labelNames[i]]
		}
	}
	return &dataset.File{Columns: columns, Rows: r.rowCount, Scan: r.scan, Notes: r.Notes}, nil
}

// tag passes over a mark, in the releases that have them.
func (r *reader) tag(mark string) {
	if r.tagged && !r.Skip(mark) {
		r.Fail("%s is absent", mark)
	}
}

func (r *reader) section(name string, read func()) {
	r.tag("<" + name + ">")
	read()
	r.tag("</" + name + ">")
}

// header returns the number of columns.
func (r *reader) header() (columns int) {
	var release string
	tagged := r.Skip(start + "<header><release>")
	if tagged {
		release = string(r.Bytes(3))
	} else {
		release = fmt.Sprint(r.Uint(1))
	}
	r.layout = layouts[release]
	switch {
	case !Is(r.Data) || r.Err != nil || !tagged && r.Data[0] == '<':
		r.Fail("its header is absent")
	case r.layout == layout{} || r.tagged != tagged:
		r.Err = fmt.Errorf(`it is of release %q, and only 113 to 119 are read, which Stata writes with "saveold"`, release)
	case tagged:
		r.tag("</release><byteorder>")
		if r.Skip("MSF") {
			r.Order = binary.BigEndian
		} else {
			r.tag("LSF")
		}
		r.tag("</byteorder>")
	case r.Bytes(3)[0] == 1:
		r.Order = binary.BigEndian
	}
	r.section("K", func() { columns = r.Uint(r.columns) })
	r.section("N", func() { r.rowCount = r.Uint(r.rows) })
	if columns == 0 {
		r.Fail("no variable is declared")
	}
	if !tagged {
		r.Bytes(81 + 18) // the file's label and date
		return columns
	}
	r.section("label", func() { r.Bytes(r.Uint(r.title)) })
	r.section("timestamp", func() { r.Bytes(r.Uint(1)) })
	r.tag("</header>")
	r.section("map", func() { r.Items(14, 8) }) // of the sections, which some programs get wrong
	return columns
}

// descriptors also returns the name of each column's set of value labels.
func (r *reader) descriptors(n int) (columns []dataset.Column, labelNames []string) {
	list := func(name string, count, size int) (fields []byte) {
		r.section(name, func() { fields = r.Items(count, size) })
		return fields
	}
	kinds, names := list("variable_types", n, r.kind), list("varnames", n, r.name)
	list("sortlist", n+1, r.columns)
	formats, sets, labels := list("formats", n, r.format), list("value_label_names", n, r.name), list("variable_labels", n, r.label)
	for i := 0; i < n && r.Err == nil; i++ {
		text := func(fields []byte, size int) string { return r.Text(fields[i*size:][:size]) }
		v := r.variable(int(dataset.Uint(kinds[i*r.kind:][:r.kind], r.Order)), text(formats, r.format))
		r.variables, r.rowSize = append(r.variables, v), r.rowSize+v.size
		columns = append(columns, dataset.Column{Name: text(names, r.name), Label: text(labels, r.label)})
		labelNames = append(labelNames, text(sets, r.name))
	}
	return columns, labelNames
}

func (r *reader) skipCharacteristics() {
	r.tag("<characteristics>")
	for r.tagged && r.Skip("<ch>") {
		r.Bytes(r.Uint(4))
		r.tag("</ch>")
	}
	r.tag("</characteristics>")
	for more := !r.tagged; more; {
		more = r.Uint(1) != 0
		r.Bytes(r.Uint(4))
	}
}

// A reference names a strL by the first cell that holds it, counting from 1.
type reference struct{ column, row int }

func (r *reader) readLongTexts() {
	const text = 130 // the other type is binary, and is left blank
	r.longTexts = map[reference]string{{}: ""}
	for r.tagged && r.Skip("GSO") {
		at, kind := reference{r.Uint(4), r.Uint(r.longTextRow)}, r.Uint(1)
		content := r.Bytes(r.Uint(4))
		if kind != text && slices.Contains(content, 0) {
			content = nil
		}
		r.longTexts[at] = r.Text(content)
	}
}

// valueLabels returns each set by its name.
func (r *reader) valueLabels() map[string]map[string]string {
	sets := map[string]map[string]string{}
	r.tag("<value_labels>")
	for r.Skip("<lbl>") || !r.tagged && r.More() {
		r.Uint(4) // the size of what the next two numbers describe
		name := r.Text(r.Bytes(r.name))
		r.Bytes(3)
		count, size := r.Uint(4), r.Uint(4)
		offsets, codes, texts := r.Items(count, 4), r.Items(count, 4), r.Bytes(size)
		sets[name] = r.labelSet(offsets, codes, texts)
		r.tag("</lbl>")
	}
	r.tag("</value_labels>")
	delete(sets, "")
	return sets
}

func (r *reader) labelSet(offsets, codes, texts []byte) map[string]string {
	set, left := map[string]string{}, len(texts)
	for i := 0; i < len(offsets) && r.Err == nil; i += 4 {
		offset, code := int(r.Order.Uint32(offsets[i:])), int32(r.Order.Uint32(codes[i:]))
		label, _, _ := bytes.Cut(texts[min(offset, len(texts)):], []byte{0})
		if left -= len(label); offset > len(texts) || left < 0 { // labels that overlap could fill the memory
			r.Fail("a value label is out of place")
		} else if text := r.Text(label); code <= largestLong && text != "" {
			set[dataset.Number(float64(code), 64)] = text
		}
	}
	return set
}
