// Package spss reads .sav and .zsav files. It follows the description of system
// files in the PSPP Developers Guide.
package spss

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/throng/throng/internal/lib/table/dataset"
)

// slot is the size of a number in bytes. A text fills a whole number of slots.
const slot = 8

// The kinds of record that come before the rows.
const (
	variableRecord  = 2
	labelsRecord    = 3
	labelledRecord  = 4
	documentRecord  = 6
	extensionRecord = 7
	lastRecord      = 999
)

// Is reports whether data start as an SPSS file does.
func Is(data []byte) bool {
	return bytes.HasPrefix(data, []byte("$FL2@(#)")) || bytes.HasPrefix(data, []byte("$FL3@(#)"))
}

// A variable keeps its texts as they are stored, since the encoding is declared after them.
type variable struct {
	name, label []byte
	offset      int // in a row
	width       int // 0 for a number
	segments    int // how many variables a very long text is stored as, or else 0
	date        bool
	labels      *labelSet
	// These are the values that the file's author declared missing.
	missing   [][]byte
	low, high float64
}

// A labelSet may be shared by many variables, and is decoded once.
type labelSet struct {
	values, texts [][]byte
	decoded       map[string]string
}

type reader struct {
	dataset.Cursor
	dataset.Decoder
	compression, rows int
	bias              float64
	weight            int // the slot of the weights, from 1, or 0
	variables         []*variable
	slots             []*variable // nil where a text goes on
	extensions        map[int][]byte
}

// Open reads all but the cells. The file that it returns keeps data.
func Open(data []byte) (*dataset.File, error) {
	r := &reader{Cursor: dataset.Cursor{Data: data, Order: binary.LittleEndian}, extensions: map[int][]byte{}}
	r.header()
	r.records()
	if r.extend(); r.Err != nil {
		return nil, r.Err
	}
	file := &dataset.File{Rows: r.rows, Scan: r.scan, Notes: r.notes}
	for _, v := range r.variables {
		file.Columns = append(file.Columns, dataset.Column{Name: r.Text(v.name), Label: r.Text(v.label), Values: r.valueLabels(v)})
	}
	return file, nil
}

func (r *reader) notes() []string {
	notes := r.Notes()
	if r.weight > 0 && r.weight <= len(r.slots) && r.slots[r.weight-1] != nil {
		notes = append(notes, fmt.Sprintf("SPSS weights its rows by %s, which counts here only where it is named as weight", r.Text(r.slots[r.weight-1].name)))
	}
	return notes
}

func (r *reader) header() {
	if !r.Skip("$FL2") && !r.Skip("$FL3") {
		r.Fail("its header is absent")
	}
	r.Bytes(60) // the program that wrote it
	if layout := r.Uint(4); layout != 2 && layout != 3 {
		r.Order = binary.BigEndian
	}
	r.Int32() // the slots in a row, which some programs get wrong
	r.compression, r.weight, r.rows, r.bias = r.Int32(), r.Int32(), max(r.Int32(), -1), r.Float()
	if r.compression < uncompressed || r.compression > zlibBlocks {
		r.Fail("the compression is of the unknown kind %d", r.compression)
	}
	r.Bytes(9 + 8 + 64 + 3) // its date, time and label
}

func (r *reader) records() {
	for r.Err == nil {
		switch kind := r.Int32(); kind {
		case variableRecord:
			r.variable()
		case labelsRecord:
			r.labels()
		case documentRecord:
			r.Items(r.Int32(), 80)
		case extensionRecord:
			subtype := r.Int32()
			r.extensions[subtype] = append(r.extensions[subtype], r.Items(r.Int32(), r.Int32())...)
		case lastRecord:
			r.Int32()
			beyond := func(v *variable) bool { return v.offset+v.width > slot*len(r.slots) }
			if len(r.variables) == 0 || slices.ContainsFunc(r.variables, beyond) {
				r.Fail("the variables do not fill a row")
			}
			return
		default:
			r.Fail("a record is of the unknown kind %d", kind)
		}
	}
}

// dateFormats are DATE, DATETIME, ADATE, JDATE, MOYR, QYR, WKYR, EDATE, SDATE and YMDHMS.
var dateFormats = []int{20, 22, 23, 24, 28, 29, 30, 38, 39, 41}

func (r *reader) variable() {
	v := &variable{offset: slot * len(r.slots), low: math.Inf(1)}
	width, labelled, missing, format := r.Int32(), r.Int32(), r.Int32(), r.Int32()>>16&0xff
	r.Int32() // the format for writing
	if v.name = r.Bytes(slot); labelled != 0 {
		size := r.Int32()
		v.label = r.Bytes(size)
		r.Bytes(-size & 3)
	}
	last := len(r.variables) - 1
	goesOn := last >= 0 && r.variables[last].offset+r.variables[last].width > v.offset
	if width < -1 || width > segmentWidth || goesOn != (width == -1) || missing < -3 || missing == -1 || missing > 3 {
		r.Fail("a variable is described wrongly")
		return
	}
	if missing < 0 { // a range, and with -3 one value too
		v.low, v.high, missing = r.Float(), r.Float(), -missing-2
		if math.IsNaN(v.low) { // as some programs write LOWEST
			v.low = math.Inf(-1)
		}
	}
	for range missing {
		v.missing = append(v.missing, r.Bytes(slot))
	}
	if goesOn {
		r.slots = append(r.slots, nil)
		return
	}
	v.width, v.date = width, slices.Contains(dateFormats, format)
	r.variables, r.slots = append(r.variables, v), append(r.slots, v)
}

// labels reads a set of value labels, and the record after it that says whose they are.
func (r *reader) labels() {
	set := &labelSet{}
	for n := r.Int32(); n > 0 && r.Err == nil; n-- {
		value, size := r.Bytes(slot), r.Uint(1)
		set.values, set.texts = append(set.values, value), append(set.texts, r.Bytes(size))
		r.Bytes(-(size + 1) & 7)
	}
	if r.Int32() != labelledRecord {
		r.Fail("value labels belong to no variable")
	}
	for n := r.Int32(); n > 0 && r.Err == nil; n-- {
		if i := r.Int32() - 1; i < 0 || i >= len(r.slots) || r.slots[i] == nil {
			r.Fail("value labels belong to no variable")
		} else {
			r.slots[i].labels = set
		}
	}
}

// mostOwnLabels bounds the labels that are copied for each variable that has missing values. A larger set keeps their labels, which no cell has.
const mostOwnLabels = 1000

func (r *reader) valueLabels(v *variable) map[string]string {
	set := v.labels
	if set == nil || v.date {
		return nil
	}
	shared := v.missing == nil && v.low > v.high || len(set.values) > mostOwnLabels
	if shared && set.decoded != nil {
		return set.decoded
	}
	labels, read := map[string]string{}, r.decoder(v)
	if shared {
		set.decoded, read = labels, r.decoder(&variable{width: v.width, low: math.Inf(1)})
	}
	for i, value := range set.values {
		if cell, text := read(value), r.Text(set.texts[i]); cell != "" && text != "" {
			labels[cell] = text
		}
	}
	return labels
}
