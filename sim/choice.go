package sim

// A Choice lets a surrogate learn a kind of decision, as a pick among a few
// labels in a situation that is a few numbers.
type Choice[V, A any] struct {
	Menu
	// Read writes the value of each of the menu's inputs.
	Read func(v *V, inputs []float32)
	// Label is the index of the label that an answer amounts to.
	Label func(*V, *A) int
	// Answer makes a whole answer of a label. It must be pure.
	Answer func(v *V, label int, r Rand) A
	// Unchanged, if set, is the label that leaves things as they are. How often
	// another is picked is the change rate.
	Unchanged func(*V) int
}

// A Menu is the part of a [Choice] that a surrogate is trained for.
type Menu struct {
	// Setting is whatever else answers depend on, and is the same for all: the
	// question, say. A surrogate is only used in the setting it was trained in.
	Setting string
	Labels  []string
	Inputs  []Input
	// Assumed says which parts of an answer Choice.Answer supplies by rule, if any.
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

// NoLabel is what [Batch.Label] gives for a label that there is none of.
const NoLabel = -1

func (b *batch[V, A]) Read(from, to int, inputs []float32) {
	read, width, decisions := b.kind.Choice.Read, len(b.kind.Choice.Inputs), b.decisions[from:to]
	for i := range decisions {
		read(&decisions[i].View, inputs[:width:width])
		inputs = inputs[width:]
	}
}

func (b *batch[V, A]) Choose(from, to int, chances []float32, stride int) {
	choice, decisions := b.kind.Choice, b.decisions[from:to]
	draws, answer, end := b.draws, choice.Answer, (len(choice.Labels)-1)*stride
	for i := range decisions {
		d := &decisions[i]
		r := draws.For(d.Agent, d.N)
		// A stream's state is random already, and its draws are left for Answer.
		left, label := float32(int32(r.state>>40))/(1<<24), 0
		for at := i; at < end; at += stride {
			left -= chances[at]
			label += count(left >= 0)
		}
		d.Answer, d.Status, d.Call = answer(&d.View, label, r), OK, 0
	}
}

// count is 1 for true. It compiles to no branch, which chance would defeat.
func count(truth bool) int {
	if truth {
		return 1
	}
	return 0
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
