package spss

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"

	"github.com/throng/throng/internal/lib/table/dataset"
)

// The subtypes of extension record that bear on what cells mean.
const (
	machineInfo     = 3
	longNames       = 13
	veryLongTexts   = 14
	encodingName    = 20
	longTextLabels  = 21
	longTextMissing = 22
)

// A very long text is stored as one variable for each segmentShare bytes, though all but the last hold segmentWidth.
const (
	segmentWidth = 255
	segmentShare = 252
)

// extend applies the extension records to the variables.
func (r *reader) extend() {
	if r.Err != nil {
		return
	}
	r.Encoding = r.encoding()
	r.joinSegments(r.pairs(veryLongTexts))
	long, byName := r.pairs(longNames), map[string]*variable{}
	for _, v := range r.variables {
		byName[r.key(v.name)] = v
		if name, ok := long[shortKey(v.name)]; ok {
			v.name = name
		}
	}
	for _, v := range r.variables {
		byName[r.key(v.name)] = v
	}
	r.eachText(longTextLabels, byName, func(c *dataset.Cursor, v *variable) {
		c.Int32() // the width
		v.labels = &labelSet{}
		for n := c.Int32(); n > 0 && c.Err == nil; n-- {
			v.labels.values, v.labels.texts = append(v.labels.values, c.Bytes(c.Int32())), append(v.labels.texts, c.Bytes(c.Int32()))
		}
	})
	r.eachText(longTextMissing, byName, func(c *dataset.Cursor, v *variable) {
		n, size := c.Uint(1), c.Bytes(4)
		v.missing = nil
		for range n {
			c.Skip(string(size)) // which some programs repeat for each value
			v.missing = append(v.missing, c.Bytes(int(dataset.Uint(size, c.Order))))
		}
	})
}

func (r *reader) key(name []byte) string { return strings.ToUpper(r.Text(name)) }

// shortKey leaves a short name undecoded, as it may end in half a letter.
func shortKey(name []byte) string { return string(bytes.TrimRight(name, " \x00")) }

// pairs reads a record of the form SHORT=value, with tabs between.
func (r *reader) pairs(subtype int) map[string][]byte {
	values := map[string][]byte{}
	for pair := range bytes.SplitSeq(r.extensions[subtype], []byte("\t")) {
		if name, value, ok := bytes.Cut(pair, []byte("=")); ok {
			values[shortKey(name)] = bytes.TrimRight(value, "\x00")
		}
	}
	return values
}

// eachText reads a record that has an entry for each of some variables of text. An entry for any other is passed over.
func (r *reader) eachText(subtype int, byName map[string]*variable, read func(*dataset.Cursor, *variable)) {
	c := &dataset.Cursor{Data: r.extensions[subtype], Order: r.Order}
	for c.More() {
		v := byName[r.key(c.Bytes(c.Int32()))]
		if v == nil || v.width == 0 {
			v = &variable{}
		}
		read(c, v)
	}
	if c.Err != nil {
		r.Fail("the labels or missing values of long texts are cut short")
	}
}

// joinSegments makes one variable of those that hold a very long text.
func (r *reader) joinSegments(widths map[string][]byte) {
	var joined []*variable
	for rest := r.variables; len(rest) > 0; {
		v := rest[0]
		if width, _ := strconv.ParseInt(string(widths[shortKey(v.name)]), 10, 32); width > segmentWidth {
			v.segments = (int(width) + segmentShare - 1) / segmentShare
			if v.segments > len(rest) || v.width != segmentWidth {
				r.Fail("a very long text lacks some of its parts")
				return
			}
			last := rest[v.segments-1]
			v.width = last.offset + last.width - v.offset
		}
		joined, rest = append(joined, v), rest[max(1, v.segments):]
	}
	r.variables = joined
}

// codePages names those whose name is not windows- and the number.
var codePages = map[int]string{
	932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5", 20866: "koi8-r", 28591: "iso-8859-1", 28592: "iso-8859-2", 28605: "iso-8859-15",
	51949: "euc-kr", 54936: "gb18030", 65001: "utf-8",
}

// encoding is nil if the file declares none that is known. Old files declare ASCII whatever they hold.
func (r *reader) encoding() encoding.Encoding {
	names := []string{string(r.extensions[encodingName])}
	if info := r.extensions[machineInfo]; len(info) == 8*4 {
		page := int(r.Order.Uint32(info[7*4:]))
		names = append(names, codePages[page], fmt.Sprint("windows-", page), fmt.Sprint("ibm", page))
	}
	for _, name := range names {
		if known, err := htmlindex.Get(name); err == nil {
			return known
		} else if known, _ := ianaindex.IANA.Encoding(name); known != nil {
			return known
		}
	}
	return nil
}
