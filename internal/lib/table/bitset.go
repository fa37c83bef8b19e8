package table

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A bitset marks places in a text. It finds them eight bytes at a time, and the nth of them without
// visiting the others, so that the cells of a wide row that nobody asks for cost almost nothing.
type bitset struct {
	words  []uint64
	before []int32 // how many marks there are before each word, and in all
}

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// mark extends the set over a text, of which it has seen the start, with the places that hold a byte.
func (s *bitset) mark(text []byte, seen int, b byte) {
	var padded [64]byte
	known := len(s.words)
	s.words = slices.Grow(s.words, len(text)/64+1-known)[:len(text)/64+1]
	clear(s.words[known:])
	for w := seen / 64; w < len(s.words); w++ {
		stretch := &padded
		if rest := text[64*w:]; len(rest) >= 64 {
			stretch = (*[64]byte)(rest)
		} else {
			copy(padded[:], rest)
		}
		s.words[w] |= placesOf(stretch, uint64(b)*eachByte) &^ (1<<max(seen-64*w, 0) - 1)
	}
}

// placesOf has a bit for each byte that equals those of a pattern.
func placesOf(stretch *[64]byte, pattern uint64) uint64 {
	eighth := func(at int) uint64 {
		x := binary.LittleEndian.Uint64(stretch[at:]) ^ pattern
		zeros := ^(x&^highBits + (0x7f * eachByte) | x) & highBits
		return zeros * 0x0002040810204081 >> 56 << at // the product gathers the high bits
	}
	return eighth(0) | eighth(8) | eighth(16) | eighth(24) | eighth(32) | eighth(40) | eighth(48) | eighth(56)
}

// unmark clears the places from one up to another.
func (s *bitset) unmark(from, to int) {
	for w := from / 64; w <= to/64; w++ {
		s.words[w] &= 1<<max(from-64*w, 0) - 1 | ^(1<<(to-64*w) - 1)
	}
}

// count readies the set for questions, once it is complete.
func (s *bitset) count() {
	s.before = append(s.before[:0], 0)
	for w, word := range s.words {
		s.before = append(s.before, s.before[w]+int32(bits.OnesCount64(word)))
	}
}

func (s *bitset) len() int { return int(s.before[len(s.words)]) }

// rank is the number of marks before a place.
func (s *bitset) rank(place int) int {
	return int(s.before[place/64]) + bits.OnesCount64(s.words[place/64]&(1<<(place%64)-1))
}

// next is the first mark from a place on. There must be one.
func (s *bitset) next(place int) int {
	w := place / 64
	word := s.words[w] &^ (1<<(place%64) - 1)
	for ; word == 0; word = s.words[w] {
		w++
	}
	return 64*w + bits.TrailingZeros64(word)
}

// nth is the place of a mark, counting from 0. Rows differ too much for a branch to be predicted, so it has none.
func (s *bitset) nth(n int) int {
	w := 0
	for left := len(s.words); left > 1; left -= left / 2 {
		w += left / 2 &^ ((n - int(s.before[w+left/2])) >> 63)
	}
	word, within := s.words[w], uint64(n-int(s.before[w]))
	// Each byte of sums counts the marks up to its end (Vigna 2008).
	sums := word - word>>1&(0x55*eachByte)
	sums = sums&(0x33*eachByte) + sums>>2&(0x33*eachByte)
	sums = (sums + sums>>4) & (0x0f * eachByte) * eachByte
	shift := ((within*eachByte | highBits) - sums) & highBits >> 7 * eachByte >> 56 * 8 & 63
	return 64*w + int(shift) + int(nthBit[byte(word>>shift)][(within-sums<<8>>shift)&7])
}

// nthBit lists the places of the bits of each byte.
var nthBit = func() (places [256][8]uint8) {
	for b := range places {
		for n, left := 0, uint8(b); left != 0; n, left = n+1, left&(left-1) {
			places[b][n] = uint8(bits.TrailingZeros8(left))
		}
	}
	return places
}()
