// Package parquet reads Parquet files as tables of text.
package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/throng/throng/internal/lib/table/dataset"
)

// Is reports whether data start as a Parquet file does.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte("PAR1\x15")) }

// pandasIndex is what pandas calls a frame's row numbers.
const pandasIndex = "__index_level_0__"

type reader struct {
	data    []byte
	file    *parquet.File
	leaves  []leaf
	skipped []string
}

// A leaf is a column of single values, or of lists of them.
type leaf struct {
	*parquet.Column
	name string
	// listed is the definition level of a list that is there but empty, or -1 for single values.
	listed int
}

// Open reads all but the cells. The fields of a record become columns named record.field, and a list is written as JSON.
func Open(data []byte) (_ *dataset.File, err error) {
	defer recoverInto(&err)
	r := &reader{data: data}
	if r.file, err = parquet.OpenFile(bytes.NewReader(data), int64(len(data)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)); err != nil {
		return nil, err
	}
	r.addLeaves(r.file.Root(), "")
	file := &dataset.File{Scan: r.scan, Notes: r.notes}
	for _, group := range r.file.RowGroups() {
		if file.Rows += int(group.NumRows()); group.NumRows() < 0 || file.Rows < 0 {
			return nil, errors.New("its number of rows is out of range")
		}
	}
	for _, l := range r.leaves {
		file.Columns = append(file.Columns, dataset.Column{Name: l.name})
	}
	if file.Columns == nil {
		return nil, errors.New("it has no column of single values or plain lists")
	}
	return file, nil
}

// recoverInto turns the library's panic at a damaged file into an error.
func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("it is damaged (%v)", cause)
	}
}

func (r *reader) notes() []string {
	if r.skipped == nil {
		return nil
	}
	return []string{fmt.Sprintf("columns of maps, or of lists that are nested, were not read: %.120s", strings.Join(r.skipped, ", "))}
}

func (r *reader) addLeaves(group *parquet.Column, prefix string) {
	for _, c := range group.Columns() {
		name, only := prefix+new(dataset.Decoder).Text([]byte(c.Name())), c
		for len(only.Columns()) == 1 {
			only = only.Columns()[0]
		}
		isList := c.Repeated() || len(c.Columns()) == 1 && c.Columns()[0].Repeated()
		switch {
		case name == pandasIndex && len(group.Columns()) > 1:
		case !isList && c.Leaf():
			r.leaves = append(r.leaves, leaf{c, name, -1})
		case !isList:
			r.addLeaves(c, name+".")
		case only.Leaf() && only.MaxRepetitionLevel() == 1:
			r.leaves = append(r.leaves, leaf{only, name, c.MaxDefinitionLevel() - c.MaxRepetitionLevel()})
		default:
			r.skipped = append(r.skipped, name)
		}
	}
}

func (r *reader) scan(columns []int, visit func(cells []string) error) (err error) {
	defer recoverInto(&err)
	cells, streams, left := make([]string, len(columns)), make([]*stream, len(columns)), int64(dataset.MostUnpacked(len(r.data)))
	for g, group := range r.file.RowGroups() {
		if group.NumRows() == 0 {
			continue
		}
		for i, column := range columns {
			l := r.leaves[column]
			chunk := &r.file.Metadata().RowGroups[g].Columns[l.Index()].MetaData
			if left -= max(0, chunk.TotalUncompressedSize); left < 0 {
				return dataset.ErrUnpacked
			} else if !r.pagesFit(chunk) {
				return fmt.Errorf("column %q is damaged", l.name)
			}
			streams[i] = &stream{leaf: l, pages: group.ColumnChunks()[l.Index()].Pages(), spell: speller(l.Type())}
		}
		if err := scanGroup(group.NumRows(), streams, cells, visit); err != nil {
			return err
		}
	}
	return nil
}

func scanGroup(rows int64, streams []*stream, cells []string, visit func(cells []string) error) (err error) {
	for _, s := range streams {
		defer s.pages.Close()
	}
	for range rows {
		for i, s := range streams {
			if cells[i], err = s.cell(); err != nil {
				return fmt.Errorf("column %q is damaged (%w)", s.name, err)
			}
		}
		if err := visit(cells); err != nil {
			return err
		}
	}
	return nil
}

// pagesFit reports whether a chunk's pages are no larger than it is, since the library allocates whatever they declare.
func (r *reader) pagesFit(chunk *format.ColumnMetaData) bool {
	c := dataset.Cursor{Data: r.data}
	if chunk.DictionaryPageOffset > 0 {
		c.Bytes(int(min(chunk.DictionaryPageOffset, chunk.DataPageOffset)))
	} else {
		c.Bytes(int(chunk.DataPageOffset))
	}
	c = dataset.Cursor{Data: c.Bytes(int(chunk.TotalCompressedSize)), Err: c.Err}
	for c.More() {
		var header format.PageHeader
		fields := new(thrift.CompactProtocol).NewReaderFromBytes(c.Data[c.At:])
		if thrift.NewDecoder(fields).Decode(&header) != nil {
			return false
		}
		values := max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues, header.DictionaryPageHeader.V.NumValues)
		if int64(header.UncompressedPageSize) > chunk.TotalUncompressedSize || int(values) > dataset.MostUnpacked(len(r.data)) {
			return false
		}
		c.Bytes(fields.BytesRead())
		c.Bytes(int(header.CompressedPageSize))
	}
	return c.Err == nil
}

// A stream gives one column's cells in one group of rows.
type stream struct {
	leaf
	spell  func(parquet.Value) string
	pages  parquet.Pages
	page   parquet.Page
	values parquet.ValueReader
	buffer [128]parquet.Value
	ahead  []parquet.Value
}

// peek returns the next value, which lasts until the one after is asked for.
func (s *stream) peek() (_ parquet.Value, err error) {
	for len(s.ahead) == 0 {
		if s.values == nil {
			parquet.Release(s.page)
			if s.page, err = s.pages.ReadPage(); err != nil {
				return parquet.Value{}, err
			}
			s.values = s.page.Values()
		}
		n, err := s.values.ReadValues(s.buffer[:])
		if err != nil && !errors.Is(err, io.EOF) {
			return parquet.Value{}, err
		} else if s.ahead = s.buffer[:n]; err != nil || n == 0 {
			s.values = nil
		}
	}
	return s.ahead[0], nil
}

func (s *stream) cell() (string, error) {
	v, err := s.peek()
	if err != nil {
		return "", err
	}
	if s.ahead = s.ahead[1:]; s.listed < 0 && !v.IsNull() {
		return s.spell(v), nil
	} else if s.listed < 0 || v.DefinitionLevel() < s.listed {
		return "", nil
	}
	var items []string
	for {
		if !v.IsNull() {
			items = append(items, asJSON(s.spell(v), s.Type()))
		}
		if v, err = s.peek(); errors.Is(err, io.EOF) || err == nil && v.RepetitionLevel() == 0 {
			return "[" + strings.Join(slices.DeleteFunc(items, func(item string) bool { return item == "" }), ",") + "]", nil
		} else if err != nil {
			return "", err
		}
		s.ahead = s.ahead[1:]
	}
}
