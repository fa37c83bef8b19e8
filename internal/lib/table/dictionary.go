package table

import (
	"encoding/binary"
	"hash/maphash"
	"slices"
)

// A dictionary numbers texts from 0 as they first come. Most cells of a survey are a few bytes
// long, and it finds those without reading any text, which a map cannot.
type dictionary struct {
	texts []string
	slots []slot // a hash table, at most half full
}

// A slot's key holds a short text and its length, or else has its top bit set and holds a hash. It is 0 if the slot is free.
type slot struct {
	key  uint64
	code uint32
}

const hashed = 1 << 63

var seed = maphash.MakeSeed()

func (d *dictionary) code(text string) uint32 {
	if len(text) >= wordBytes {
		return codeIn(d, text, maphash.String(seed, text)|hashed)
	}
	var padded [wordBytes]byte
	return codeIn(d, text, shortKey(padded[:copy(padded[:], text)]))
}

func (d *dictionary) codeOfBytes(text []byte) uint32 {
	if len(text) >= wordBytes {
		return codeIn(d, text, maphash.Bytes(seed, text)|hashed)
	} else if cap(text) < wordBytes {
		return d.code(string(text))
	}
	return codeIn(d, text, shortKey(text))
}

// shortKey takes a text that has room for a word.
func shortKey(text []byte) uint64 {
	end := uint64(1) << (8 * len(text) & 63)
	return binary.LittleEndian.Uint64(text[:wordBytes])&(end-1) | end
}

func codeIn[T string | []byte](d *dictionary, text T, key uint64) uint32 {
	if 2*len(d.texts) >= len(d.slots) {
		d.widen()
	}
	for at := spread(key); ; at++ {
		s := &d.slots[at&uint64(len(d.slots)-1)]
		if s.key == key && (key < hashed || d.texts[s.code] == string(text)) {
			return s.code
		} else if s.key == 0 {
			*s, d.texts = slot{key, uint32(len(d.texts))}, append(d.texts, string(text))
			return s.code
		}
	}
}

// spread mixes all of a key's bytes into its low bits.
func spread(key uint64) uint64 { return (key ^ key>>32) * 0x9e3779b97f4a7c15 >> 32 }

func (d *dictionary) widen() {
	old := d.slots
	d.slots = make([]slot, max(64, 2*len(old)))
	d.texts = slices.Grow(d.texts, len(d.slots)/2-len(d.texts))
	for _, s := range old {
		at, mask := spread(s.key), uint64(len(d.slots)-1)
		for s.key != 0 && d.slots[at&mask].key != 0 {
			at++
		}
		if s.key != 0 {
			d.slots[at&mask] = s
		}
	}
}
