package opinion

import (
	"math"
	"math/bits"
	"slices"

	"github.com/throng/throng/sim"
)

// pages are a list of words that grows without being copied.
type pages []*[pageSize]sim.Agent

const pageSize = 1 << 13

func (p pages) at(i int) *sim.Agent { return &p[uint(i)/pageSize][uint(i)%pageSize] }

// run returns the words in [from, to) that are on the first one's page.
func (p pages) run(from, to int) []sim.Agent {
	rest := p[uint(from)/pageSize][uint(from)%pageSize:]
	return rest[:min(len(rest), to-from)]
}

func (p *pages) grow(words int) {
	for len(*p)*pageSize < words {
		*p = append(*p, new([pageSize]sim.Agent))
	}
}

// A section holds the audiences of the speakers in one bucket of ids.
//
// Their sizes are not known until the whole network has passed, so ties are first listed as they come, and then
// sorted in the same pages. A listed tie is one word: the speaker's number in the section, and above it the gap
// from the last listener. Most networks come in order of followers, so that nearly all gaps fit. The largest
// gap stands for one that does not, and the listener is then the next word.
//
// Once sorted, the words are where each audience begins, where the last one ends, and the listeners.
type section struct {
	first    uint32 // speakers in earlier sections
	speakers int
	words    pages
	listed   int       // words
	last     sim.Agent // listener
}

// layout gives the bits of a listed tie that number its speaker, and the largest gap.
func (c *section) layout() (low uint, largest sim.Agent) {
	low = uint(bits.Len(uint(c.speakers))) % 32
	return low, math.MaxUint32 >> low
}

// add lists ties, each a speaker and a listener.
func (c *section) add(ties []update, speakers set) {
	c.words.grow(c.listed + 2*len(ties))
	low, largest := c.layout()
	words, n, last, first := c.words, c.listed, c.last, c.first
	for _, tie := range ties {
		gap := min(tie[1]-last, largest)
		*words.at(n) = gap<<low | sim.Agent(speakers.rank(tie[0])-first)
		if n, last = n+1, tie[1]; gap == largest {
			*words.at(n) = last
			n++
		}
	}
	c.listed, c.last = n, last
}

// sort groups the listeners by speaker, in the order that they came. It returns room, which it may have grown.
func (c *section) sort(room []sim.Agent) []sim.Agent {
	low, largest := c.layout()
	words, listed, mask := c.words, c.listed, sim.Agent(1)<<low-1
	// The size of audience i goes at i+2. Summing then leaves its start at i+1, and filling
	// the audience advances that to the start of audience i+1, where it belongs.
	room = resize(room[:0], c.speakers+2+listed)
	starts, listeners := room[:c.speakers+2], room[c.speakers+1:]
	clear(starts)
	for i := 0; i < listed; i++ {
		word := *words.at(i)
		if starts[word&mask+2]++; word>>low == largest {
			i++
		}
	}
	for i := range c.speakers {
		starts[i+2] += starts[i+1]
	}
	size, listener := c.speakers+1+int(starts[c.speakers+1]), sim.Agent(0)
	for i := 0; i < listed; i++ {
		word := *words.at(i)
		if listener += word >> low; word>>low == largest {
			i++
			listener = *words.at(i)
		}
		next := &starts[word&mask+1]
		listeners[*next] = listener
		*next++
	}
	c.words = slices.Clone(words[:min(len(words), (size+pageSize-1)/pageSize)])
	c.words.grow(size)
	for i, page := range c.words {
		copy(page[:], room[i*pageSize:size])
	}
	return room
}

// audience returns where in the sorted words the ith speaker's audience lies.
func (c *section) audience(i int) (from, to int) {
	return c.speakers + 1 + int(*c.words.at(i)), c.speakers + 1 + int(*c.words.at(i + 1))
}
