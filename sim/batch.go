package sim

import "encoding/json"

// Mind answers decisions. Decide leaves none unasked, or returns an error,
// which pauses or ends the run.
type Mind interface {
	Decide(*Step, Batch) error
}

// A LocalMind is a mind that answers some forms with no call, state or failure.
type LocalMind interface {
	Instant(*Step, Form) bool
}

// ByRules is the mind that the table decisions credits with the answers of rules.
const ByRules = "rules"

// Batch is decisions of one kind with their types erased. Different indexes may
// be used concurrently.
type Batch interface {
	Form() Form
	Len() int
	// Who returns decision i's agent and number.
	Who(i int) (Agent, uint32)
	// Show words decision i's view.
	Show(i int) Focus
	// Follow answers the decisions in [from, to) by the kind's rule.
	Follow(from, to int)
	// Answer decodes and checks JSON that fits the form's fields.
	Answer(i int, object []byte) error
	// Close sets how decision i ended. OK must follow a successful Answer.
	Close(i int, status Status, call Call)
	// Credit names who answered the decisions at some indexes or, given nil,
	// all the others. It is not for concurrent use.
	Credit(mind string, indexes []int)
}

// A WeighedBatch takes the chances behind an answer. Every batch whose form is Weighed is one.
type WeighedBatch interface {
	// Weigh follows a successful Answer to decision i.
	Weigh(i int, field string, chances []float64)
}

// A Recordable is a batch whose decisions can be kept. Every batch that [Kind.Ask] makes is one.
type Recordable interface {
	Batch
	// Decision returns a pointer to the ith [Decision], whose view JSON can hold.
	Decision(i int) any
	// Detach copies decision i into a batch of its own, which can be shown and
	// answered at any later time. Its answer reaches no world.
	Detach(i int) Recordable
}

type batch[V, A any] struct {
	kind      *Kind[V, A]
	world     string
	draws     Draws
	decisions []Decision[V, A]
	credits   []credit
	others    string // the mind of the decisions that are in no credit
}

type credit struct {
	mind    string
	indexes []int
}

func (b *batch[V, A]) Form() Form                { return b.kind.form(b.world) }
func (b *batch[V, A]) Len() int                  { return len(b.decisions) }
func (b *batch[V, A]) Who(i int) (Agent, uint32) { return b.decisions[i].Agent, b.decisions[i].N }

func (b *batch[V, A]) Show(i int) Focus {
	view := &b.decisions[i].View
	focus := Focus{Text: b.kind.Show(view)}
	if b.kind.Cue != nil {
		focus.Cue = b.kind.Cue(view)
	}
	if b.kind.Others != nil {
		focus.People = b.kind.Others(view)
	}
	if b.kind.Image != nil {
		focus.Image = b.kind.Image(view)
	}
	if b.kind.At != nil {
		focus.At = b.kind.At(view)
	}
	if b.kind.Choices != nil {
		focus.Field, focus.Allowed = b.kind.Choices(view)
	}
	return focus
}

func (b *batch[V, A]) Follow(from, to int) {
	for i := from; i < to; i++ {
		d := &b.decisions[i]
		d.Answer, d.Status, d.Call = b.kind.Rule(&d.View, b.draws.For(d.Agent, d.N)), OK, 0
	}
}

func (b *batch[V, A]) Answer(i int, object []byte) error {
	var answer A
	if err := json.Unmarshal(object, &answer); err != nil {
		return err
	}
	if b.kind.Check != nil {
		if err := b.kind.Check(&b.decisions[i].View, &answer); err != nil {
			return err
		}
	}
	b.decisions[i].Answer = answer
	return nil
}

func (b *batch[V, A]) Weigh(i int, field string, chances []float64) {
	b.kind.Weigh(&b.decisions[i].Answer, field, chances)
}

func (b *batch[V, A]) Close(i int, status Status, call Call) {
	d := &b.decisions[i]
	d.Status, d.Call, d.Learned = status, max(call, 0), call == Learned
	if status != OK {
		var none A
		d.Answer = none
	}
}

func (b *batch[V, A]) Credit(mind string, indexes []int) {
	if indexes == nil {
		b.others = mind
	} else {
		b.credits = append(b.credits, credit{mind, indexes})
	}
}

func (b *batch[V, A]) Decision(i int) any { return &b.decisions[i] }

func (b *batch[V, A]) Detach(i int) Recordable {
	return &batch[V, A]{kind: b.kind, world: b.world, draws: b.draws, decisions: []Decision[V, A]{b.decisions[i]}}
}
