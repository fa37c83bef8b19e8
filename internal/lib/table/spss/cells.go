package spss

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/throng/throng/internal/lib/table/dataset"
)

// The kinds of compression.
const (
	uncompressed = iota
	bytecode
	zlibBlocks // of bytecode
)

// The bytecodes that do not stand for a small number.
const (
	codePadding = 0
	codeEnd     = 252
	codeLiteral = 253
	codeSpaces  = 254
	codeMissing = 255
)

const (
	systemMissing = -math.MaxFloat64
	// epoch is 14 October 1582, in seconds from the start of 1970.
	epoch = -141_428 * dataset.Day
)

// decoder returns a function that spells a variable's fields.
func (r *reader) decoder(v *variable) func(field []byte) string {
	spell := func(field []byte) string {
		switch x := math.Float64frombits(r.Order.Uint64(field)); {
		case x == systemMissing || x >= v.low && x <= v.high:
			return ""
		case v.date:
			return dataset.Date(epoch + x)
		default:
			return dataset.Number(x, 64)
		}
	}
	if v.width > 0 {
		spell = r.Text
	}
	var missing []string
	for _, field := range v.missing {
		missing = append(missing, spell(field))
	}
	return func(field []byte) string {
		if cell := spell(field); !slices.Contains(missing, cell) {
			return cell
		}
		return ""
	}
}

// field finds a variable in a row.
func (v *variable) field(row []byte) []byte {
	switch {
	case v.width == 0:
		return row[v.offset:][:slot]
	case v.segments == 0:
		return row[v.offset:][:v.width]
	}
	var joined []byte
	for segment := range slices.Chunk(row[v.offset:][:v.width], segmentWidth+1) {
		joined = append(joined, segment[:min(len(segment), segmentWidth)]...)
	}
	return joined
}

func (r *reader) scan(columns []int, visit func(cells []string) error) error {
	next, row, cells := r.rowReader(), make([]byte, slot*len(r.slots)), make([]string, len(columns))
	var decoders []func([]byte) string
	for _, column := range columns {
		decoders = append(decoders, r.decoder(r.variables[column]))
	}
	for n := 0; n != r.rows; n++ {
		switch err := next(row); {
		case errors.Is(err, io.EOF) && r.rows < 0:
			return nil
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return fmt.Errorf("it is cut short in row %d", n+1)
		case err != nil:
			return err
		}
		for i, column := range columns {
			cells[i] = decoders[i](r.variables[column].field(row))
		}
		if err := visit(cells); err != nil {
			return err
		}
	}
	if r.compression == zlibBlocks { // whose last checksum is yet to be read
		if err := next(row); !errors.Is(err, io.EOF) {
			return err
		}
	}
	return nil
}

// rowReader returns a function that fills in the next row, with the errors of [io.ReadFull].
func (r *reader) rowReader() func(row []byte) error {
	c := r.Cursor
	switch r.compression {
	case bytecode:
		return r.expander(bytes.NewReader(c.Data[c.At:]))
	case zlibBlocks:
		c.Uint(8) // where this header is
		end := c.Uint(8)
		c.Uint(8) // the size of the list of blocks that is there
		packed := c.Bytes(end - c.At)
		if c.Err != nil {
			return func([]byte) error { return c.Err }
		}
		return r.expander(&blocks{packed: bytes.NewReader(packed), left: dataset.MostUnpacked(len(c.Data))})
	}
	rows := bytes.NewReader(c.Data[c.At:])
	return func(row []byte) error {
		_, err := io.ReadFull(rows, row)
		return err
	}
}

// expander undoes bytecode, in which each eight codes are followed by the slots that they could not stand for.
func (r *reader) expander(source io.Reader) func(row []byte) error {
	var meanings [256][slot]byte
	for code := range meanings {
		r.Order.PutUint64(meanings[code][:], math.Float64bits(float64(code)-r.bias))
	}
	copy(meanings[codeSpaces][:], "        ")
	r.Order.PutUint64(meanings[codeMissing][:], math.Float64bits(systemMissing))
	in, group := bufio.NewReaderSize(source, 1<<16), make([]byte, slot)
	var codes []byte
	return func(row []byte) (err error) {
		at := 0
		for at < len(row) && err == nil {
			if len(codes) == 0 {
				_, err = io.ReadFull(in, group)
				codes = group
				continue
			}
			switch code := codes[0]; code {
			case codePadding:
			case codeEnd:
				err = io.EOF
			case codeLiteral:
				_, err = io.ReadFull(in, row[at:at+slot])
				at += slot
			default:
				*(*[slot]byte)(row[at:]) = meanings[code]
				at += slot
			}
			codes = codes[1:]
		}
		if at > 0 && errors.Is(err, io.EOF) {
			return io.ErrUnexpectedEOF
		}
		return err
	}
}

// blocks reads zlib streams that follow one another.
type blocks struct {
	packed *bytes.Reader
	block  io.Reader
	left   int // bytes that may still be unpacked
}

func (b *blocks) Read(p []byte) (n int, err error) {
	for n == 0 && err == nil {
		if b.block == nil && b.packed.Len() == 0 {
			return 0, io.EOF
		} else if b.block == nil {
			if b.block, err = zlib.NewReader(b.packed); err != nil {
				return 0, err
			}
		}
		if n, err = b.block.Read(p); errors.Is(err, io.EOF) {
			b.block, err = nil, nil
		}
	}
	if b.left -= n; b.left < 0 {
		return 0, dataset.ErrUnpacked
	}
	return n, err
}
