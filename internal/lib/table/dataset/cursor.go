package dataset

import (
	"encoding/binary"
	"fmt"
	"math"
)

// A Cursor reads a file's fields in turn. After its first failure it returns only
// nil and 0, so a reader can look at Err once for many fields. It allocates nothing.
type Cursor struct {
	Data  []byte
	At    int
	Order binary.ByteOrder
	Err   error
}

// Fail records what is wrong at the current place, unless something was before.
func (c *Cursor) Fail(format string, args ...any) {
	if c.Err == nil {
		c.Err = fmt.Errorf("%s at byte %d", fmt.Sprintf(format, args...), c.At)
	}
}

// More reports whether there is anything left to read.
func (c *Cursor) More() bool { return c.Err == nil && c.At < len(c.Data) }

// Items takes count items of some size, if the file has that many.
func (c *Cursor) Items(count, size int) []byte {
	if count < 0 || size < 0 || size > 0 && count > (len(c.Data)-c.At)/size {
		c.Fail("more is declared than it holds")
	}
	if c.Err != nil {
		return nil
	}
	c.At += count * size
	return c.Data[c.At-count*size : c.At : c.At]
}

// Bytes takes n bytes.
func (c *Cursor) Bytes(n int) []byte { return c.Items(n, 1) }

// Uint takes an unsigned number of up to 8 bytes. One that overflows is negative, which no count can be.
func (c *Cursor) Uint(size int) int { return int(Uint(c.Bytes(size), c.Order)) }

// Int32 takes a signed number.
func (c *Cursor) Int32() int { return int(int32(c.Uint(4))) }

// Float takes a number of 8 bytes.
func (c *Cursor) Float() float64 { return math.Float64frombits(Uint(c.Bytes(8), c.Order)) }

// Skip passes over a text if it comes next, and reports whether it did.
func (c *Cursor) Skip(text string) bool {
	found := c.Err == nil && len(c.Data)-c.At >= len(text) && string(c.Data[c.At:c.At+len(text)]) == text
	if found {
		c.At += len(text)
	}
	return found
}

// Uint reads an unsigned number of up to 8 bytes.
func Uint(field []byte, order binary.ByteOrder) (x uint64) {
	big := order == binary.BigEndian
	for i, b := range field {
		if big {
			x = x<<8 | uint64(b)
		} else {
			x |= uint64(b) << (8 * i)
		}
	}
	return x
}
