package sim

import "math"

// A Choice describes a kind of decision as a pick among a few labels, in a situation that is a few numbers.
// A surrogate needs none. With one, distilling also trains a small network, unless the choice assumes something.
type Choice[V, A any] struct {
	Features
	// Read writes the value of each of Inputs.
	Read func(v *V, inputs []float32)
	// Label is the index of the label that an answer amounts to.
	Label func(*V, *A) int
	// Answer makes a whole answer of a label. It must be pure.
	Answer func(v *V, label int, r Rand) A
	// Unchanged, if set, is the label that leaves things as they are. How often
	// another is picked is the change rate.
	Unchanged func(*V) int
}

// Features are the part of a [Choice] that a surrogate is trained for.
type Features struct {
	// Setting is whatever else answers depend on, and is the same for all: the
	// question, say. A surrogate is only used in the setting it was trained in.
	Setting string
	Labels  []string
	Inputs  []Input
	// Assumed says what of the decision the inputs and labels leave out, if anything.
	Assumed string
}

// An Input is one part of a situation. Unless it is a person or has levels, it
// is a number, best kept within a few units of 0.
type Input struct {
	Name string
	// Person inputs hold a number from [People.Profile].
	Person bool
	// Levels make it a category, which holds a level's index.
	Levels []string
}

// A ChoiceBatch is what a surrogate needs of a batch. Every batch whose form has [Features] is one.
type ChoiceBatch interface {
	Batch
	// Read writes the inputs of the decisions in [from, to), one after another.
	Read(from, to int, inputs []float32)
	// Choose answers the decisions in [from, to), each with a label that it draws.
	// For decision from+i, the probability of label l is probabilities[l*stride+i].
	Choose(from, to int, probabilities []float32, stride int)
	// Label returns decision i's label, and the one that would change nothing. Either may be NoLabel.
	Label(i int) (picked, unchanged int)
}

// NoLabel stands for an answer that is missing or that no label describes.
const NoLabel = -1

func (b *batch[V, A]) Read(from, to int, inputs []float32) {
	read, width, decisions := b.kind.Choice.Read, len(b.kind.Choice.Inputs), b.decisions[from:to]
	for i := range decisions {
		read(&decisions[i].View, inputs[:width:width])
		inputs = inputs[width:]
	}
}

// Choose keeps the drawing in loops that make no calls, which are twice as fast.
func (b *batch[V, A]) Choose(from, to int, probabilities []float32, stride int) {
	var streams [256]Rand
	var labels [len(streams)]int32
	choice, draws := b.kind.Choice, b.draws
	for first := from; first < to; first += len(streams) {
		decisions := b.decisions[first:min(first+len(streams), to)]
		for i := range decisions {
			d := &decisions[i]
			streams[i], d.Status, d.Call = draws.For(d.Agent, d.N), OK, 0
			labels[i] = fraction(streams[i])
		}
		drawLabels(labels[:len(decisions)], probabilities[first-from:], stride, len(choice.Labels))
		for i := range decisions {
			decisions[i].Answer = choice.Answer(&decisions[i].View, int(labels[i]), streams[i])
		}
	}
}

// fraction is a draw in units of 2^-24. It is of the stream's state, which is random already, and leaves its draws for the answer.
func fraction(r Rand) int32 { return int32(r.state >> 40) }

// drawLabels replaces each fraction by the label that it falls on.
func drawLabels(labels []int32, probabilities []float32, stride, choices int) {
	end := (choices - 1) * stride
	for i := range labels {
		left, label := float32(labels[i])/(1<<24), int32(choices-1)
		for at := i; at < end; at += stride {
			left -= probabilities[at]
			label -= int32(math.Float32bits(left) >> 31) // a branch would be mispredicted
		}
		labels[i] = label
	}
}

func (b *batch[V, A]) Label(i int) (picked, unchanged int) {
	choice, d := b.kind.Choice, &b.decisions[i]
	picked, unchanged = NoLabel, NoLabel
	if d.Status == OK {
		picked = choice.Label(&d.View, &d.Answer)
	}
	if choice.Unchanged != nil {
		unchanged = choice.Unchanged(&d.View)
	}
	return picked, unchanged
}
