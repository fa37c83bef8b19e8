package table

import (
	"encoding/binary"
	"hash/maphash"
	"slices"
)

// A dictionary numbers texts from 0 as they first come. A map would take four times the memory for a column of ids.
type dictionary struct {
	texts []string
	slots []uint32 // a hash table of codes plus 1, at most half full
	// recent answers for most cells of a survey, which are a few short codes.
	recent *[256]shortText
}

var seed = maphash.MakeSeed()

func (d *dictionary) code(text string) uint32 { return codeIn(d, text, maphash.String(seed, text)) }

// A shortText has its bytes and their number in its key, which is never 0.
type shortText struct {
	key  uint64
	code uint32
}

func (d *dictionary) codeOfBytes(text []byte) uint32 {
	if len(text) >= wordBytes || cap(text) < wordBytes {
		return codeIn(d, text, maphash.Bytes(seed, text))
	} else if d.recent == nil {
		d.recent = new([256]shortText)
	}
	end := uint64(1) << (8 * len(text) & 63)
	key := binary.LittleEndian.Uint64(text[:wordBytes])&(end-1) | end
	known := &d.recent[key*0x9e3779b97f4a7c15>>56]
	if known.key != key {
		*known = shortText{key, codeIn(d, text, maphash.Bytes(seed, text))}
	}
	return known.code
}

func codeIn[T string | []byte](d *dictionary, text T, hash uint64) uint32 {
	if 2*len(d.texts) >= len(d.slots) {
		d.widen()
	}
	for ; ; hash++ {
		slot := &d.slots[hash&uint64(len(d.slots)-1)]
		if *slot == 0 {
			d.texts = append(d.texts, string(text))
			*slot = uint32(len(d.texts))
		} else if d.texts[*slot-1] != string(text) {
			continue
		}
		return *slot - 1
	}
}

func (d *dictionary) widen() {
	d.slots = make([]uint32, max(64, 2*len(d.slots)))
	d.texts = slices.Grow(d.texts, len(d.slots)/2-len(d.texts))
	for code, text := range d.texts {
		hash, mask := maphash.String(seed, text), uint64(len(d.slots)-1)
		for d.slots[hash&mask] != 0 {
			hash++
		}
		d.slots[hash&mask] = uint32(code + 1)
	}
}
