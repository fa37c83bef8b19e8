package surrogate

import (
	"fmt"
	"slices"
	"sync"

	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/lib/vec"
	"github.com/throng/throng/sim"
)

// A Bound is a network made ready for one pool of profiles. It never changes,
// and is safe for concurrent use.
type Bound struct {
	network    *Network
	profiles   [][]feature
	perceptron vec.Perceptron
	buffers    sync.Pool // of *[]float32
}

// block is how many decisions are answered at once. They stay in the nearest cache.
const block = 256

// Bind works out the first layer for each profile. Its notes say where the study
// goes beyond what the network was taught.
func (n *Network) Bind(pool *people.Pool) (*Bound, []string, error) {
	var rare []string
	var known Acquaintance
	var traits []people.Trait
	starts := n.starts()
	for i, input := range n.Inputs {
		if input.Person && known.Seen == nil {
			known, traits = Acquaintance{n.Columns, make([]int, sizeOf(n.Columns))}, pool.Traits()
		}
		for f, count := range n.Seen[starts[i]:starts[i+1]] {
			if input.Person {
				known.Seen[f] += count
			} else if len(input.Levels) > 0 && count < familiar {
				rare = append(rare, input.Name+" = "+input.Levels[f])
			}
		}
	}
	name := "the surrogate for " + n.Purpose
	traits, notes, err := known.meet(name, n.Population, traits, pool.Profiles(), rare)
	if err != nil {
		return nil, nil, err
	}
	if len(n.unread) > 0 {
		notes = append(notes, fmt.Sprintf("%s is from an earlier release, and takes no account of the inputs %s", name, brief(n.unread)))
	}
	return n.bind(encodeAll(known.Columns, traits, pool.Profiles()), &n.Weights), notes, nil
}

func (n *Network) bind(profiles [][]feature, w *Weights) *Bound {
	p := vec.Perceptron{Width: w.Width, Rows: slices.Clone(w.row(0)), Out: w.Out, Bias: w.Bias}
	starts := n.starts()
	for i, input := range n.Inputs {
		slot := vec.Slot{First: len(p.Rows) / w.Width, Levels: len(input.Levels)}
		own := w.Rows[starts[i]*w.Width : starts[i+1]*w.Width]
		if input.Person {
			slot.Levels = len(profiles)
			rows := make([]float32, len(profiles)*w.Width)
			for profile, features := range profiles {
				for _, f := range features {
					addScaled(rows[profile*w.Width:][:w.Width], f.value, own[int(f.index)*w.Width:])
				}
			}
			own = rows
		}
		p.Slots, p.Rows = append(p.Slots, slot), append(p.Rows, own...)
	}
	b := &Bound{network: n, profiles: profiles, perceptron: p}
	b.buffers.New = func() any {
		buffer := make([]float32, block*(len(p.Slots)+len(p.Bias)))
		return &buffer
	}
	return b
}

// Answer draws an answer to each of the decisions in [from, to).
func (b *Bound) Answer(batch sim.ChoiceBatch, from, to int) {
	buffer := b.buffers.Get().(*[]float32)
	defer b.buffers.Put(buffer)
	width := len(b.perceptron.Slots)
	inputs, probabilities := (*buffer)[:block*width], (*buffer)[block*width:]
	for ; from < to; from += block {
		n := min(block, to-from)
		padded := inGroups(n)
		batch.Read(from, from+n, inputs)
		clear(inputs[n*width : padded*width])
		b.perceptron.Chances(inputs, probabilities, padded)
		batch.Choose(from, from+n, probabilities, padded)
	}
}

// Chances is a [sim.Chances].
func (b *Bound) Chances(inputs, chances []float32, n int) { b.perceptron.Chances(inputs, chances, n) }

func inGroups(n int) int { return (n + vec.Group - 1) / vec.Group * vec.Group }

// Probabilities returns the chance of each label, case after case, for inputs that
// are also case after case.
func (b *Bound) Probabilities(inputs []float32) []float32 {
	width, labels := len(b.perceptron.Slots), len(b.perceptron.Bias)
	n := len(inputs) / width
	padded := inGroups(n)
	filled, byLabel := make([]float32, padded*width), make([]float32, padded*labels)
	copy(filled, inputs)
	b.perceptron.Chances(filled, byLabel, padded)
	probabilities := make([]float32, n*labels)
	for i := range probabilities {
		probabilities[i] = byLabel[i%labels*padded+i/labels]
	}
	return probabilities
}
