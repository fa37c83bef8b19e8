package sim

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"
)

// Status says whether a decision has an answer, and if not, why.
type Status uint8

// Anything but OK is missing data, and never a choice to do nothing.
const (
	Unasked   Status = iota
	OK               // answered
	Refused          // the model declined
	Filtered         // the provider's content filter stopped it
	Truncated        // the reply was cut off
	Empty            // the reply held no text
	Malformed        // the reply did not fit the fields
	TooLong          // the prompt did not fit the model's window
	statuses
)

func (s Status) String() string {
	return [statuses]string{"unasked", "ok", "refused", "filtered", "truncated", "empty", "malformed", "too_long"}[s]
}

// Call identifies the recorded model call behind an answer; 0 if there was
// none. A run's hash leaves it out, since it depends on the order of replies.
type Call int64

// Learned closes a decision that a surrogate has answered whole, or has failed to.
const Learned Call = -1

// A Kind is one sort of decision: from a view V to an answer A.
//
// A view is plain data, which JSON can hold whole: exported fields, and no pointer
// into a running world. The kind's functions read only the view and what is constant
// through the run. So any decision can be recorded, shown or learned later.
type Kind[V, A any] struct {
	Name string
	// About says when it is asked, and how the world goes on when an answer is missing.
	About string
	// Prompt is the instruction that all such decisions share. A study can
	// override it.
	Prompt string
	// Setting is whatever all views have in common and answers depend on, such as a question. A saved
	// surrogate is refused in any other. The default is that of Choice.
	Setting string
	// Show words a view for a model, in a length that does not grow with the
	// run. Things to choose among get small numbers, never ids.
	Show func(*V) string
	// Cue, if set, gives the part of those words that brings memories to mind. The default is all of them.
	Cue func(*V) string
	// Others, if set, lists the people in a view, so that a prompt can say what
	// they are to the agent.
	Others func(*V) []Agent
	// Image, if set, gives a view's picture: a PNG or JPEG, at most 512 pixels
	// each way. A model without vision leaves such decisions to Rule.
	Image func(*V) []byte
	// At, if set, gives the time of a decision that is taken within a step. A personal prompt
	// gives that time, or else the step's, so a view gives no date or time of day of its own.
	At func(*V) time.Time
	// Timeless says that the date and time have no bearing on the decision, as in a laboratory game. Its prompts
	// leave them out, so that a cache or a surrogate can stand for a model at any step.
	Timeless bool
	// Life says that the agent is asked to look back, as in a survey, so its prompt also tells its life so far.
	Life bool
	// Rule is the baseline that needs no model. It must be pure.
	Rule func(*V, Rand) A
	// Fields describes A's JSON to a model. The default is FieldsOf[A]().
	Fields []Field
	// AnswerTokens, if set, is the room that an answer needs, where that is more than usual.
	AnswerTokens int
	// Choices, if set, names a Text field, at any depth, and gives those of its choices that a view allows.
	// A model is offered no others. With none, it is offered all.
	Choices func(*V) (field string, allowed []string)
	// Impersonal decisions are put to a model without the agent's persona and
	// psyche, as a judge's are.
	Impersonal bool
	// Check, if set, rejects a model's answer that fits the fields but not the
	// view. The model is then asked again.
	Check func(*V, *A) error
	// Weigh, if set, asks a model's server for the chances of each top-level field's choices, and is given
	// those that come with an answer, in the order of the choices. Other minds give none.
	Weigh func(answer *A, field string, chances []float64)
	// Choice, if set, lets a small network answer the kind, which is far faster than any other surrogate.
	Choice *Choice[V, A]
	// LedBy, if set, gives the call of the agent's earlier answer without which a decision
	// would not have come up, or 0. Counts are then scaled up for what is missing at both stages.
	LedBy func(*V) Call
}

// A Decision is one question to one agent.
type Decision[V, A any] struct {
	Agent  Agent  // or [Nobody], if the kind is impersonal and concerns no one agent
	N      uint32 // which of the agent's decisions of this kind in this step; never a row index
	View   V
	Answer A // valid only if Status is OK
	Status Status
	// Learned says that a surrogate gave the whole answer, as a model would have. It then has no Call.
	Learned bool
	Call    Call
}

// Stated reports whether a model gave the answer, or a surrogate in its place. Its texts and feelings are then no rule's.
func (d *Decision[V, A]) Stated() bool { return d.Call != 0 || d.Learned }

// A Form is what all decisions of a kind have in common.
type Form struct {
	World, Kind, Prompt string
	About, Setting      string
	View                reflect.Type
	Fields              []Field
	Impersonal          bool
	AnswerTokens        int
	Timeless, Life      bool
	Visual              bool      // each decision has an image
	Weighed             bool      // the kind takes the chances of choices
	Features            *Features // nil unless the kind has a Choice
}

// Purpose is the form's full name, as in "twitter.visit".
func (f Form) Purpose() string { return f.World + "." + f.Kind }

// Declare makes the kind known before the run, so a study can override its prompt.
func (k *Kind[V, A]) Declare(env *Env) {
	env.run.catalog.Forms = append(env.run.catalog.Forms, k.form(env.World))
}

func (k *Kind[V, A]) form(world string) Form {
	form := Form{
		World: world, Kind: k.Name, Prompt: k.Prompt, About: k.About, Setting: k.Setting, View: reflect.TypeFor[V](),
		Fields: k.Fields, Impersonal: k.Impersonal, Timeless: k.Timeless, Life: k.Life, AnswerTokens: k.AnswerTokens, Visual: k.Image != nil,
		Weighed: k.Weigh != nil,
	}
	if k.Choice != nil {
		form.Features, form.Setting = &k.Choice.Features, cmp.Or(k.Setting, k.Choice.Setting)
	}
	if form.Fields == nil {
		form.Fields = FieldsOf[A]()
	}
	return form
}

// Instant reports whether the run's mind answers the kind, in this step, by
// computing alone. Ask may then be called from several of [Step.Tasks] at once.
func (k *Kind[V, A]) Instant(s *Step) bool {
	mind, ok := s.run.config.Mind.(LocalMind)
	return ok && mind.Instant(s, k.form(s.World))
}

// Ask has the run's mind answer the decisions, and blocks until it has.
func (k *Kind[V, A]) Ask(s *Step, decisions []Decision[V, A]) error {
	if !s.run.started {
		return errors.New("sim: a world cannot ask in Start")
	}
	if len(decisions) == 0 {
		return nil
	}
	b := &batch[V, A]{kind: k, world: s.World, draws: s.Draws(k.Name), decisions: decisions}
	if err := s.run.config.Mind.Decide(s, b); err != nil {
		return err
	}
	var others [statuses]int
	missed, learned, unlearned, calls := 0, 0, 0, Call(0)
	for i := range decisions {
		if calls |= decisions[i].Call; decisions[i].Learned {
			learned++
		}
		if status := decisions[i].Status; status != OK {
			others[status]++
			missed, unlearned = missed+1, unlearned+Class(decisions[i].Learned)
		}
	}
	if others[Unasked] > 0 {
		return fmt.Errorf("sim: the mind left %d decisions of %s unasked", others[Unasked], k.Name)
	}
	others[OK] = len(decisions) - missed
	s.run.counting.Lock()
	defer s.run.counting.Unlock()
	if missed > 0 || calls != 0 {
		s.takeResponses(b.Form(), k.responses(decisions))
	}
	s.run.decided, s.run.missed = s.run.decided+len(decisions)-learned, s.run.missed+missed-unlearned
	for _, c := range b.credits {
		var own [statuses]int
		for _, i := range c.indexes {
			own[decisions[i].Status]++
			others[decisions[i].Status]--
		}
		s.countDecisions(k.Name, c.mind, own)
	}
	s.countDecisions(k.Name, b.others, others)
	return nil
}

// A decisionRow counts a step's decisions of one kind that one mind answered, and that ended alike.
type decisionRow struct {
	World, Kind string
	Mind        string // a model's name, a surrogate's, "cache" or "rules"
	Status      string // "ok", or why there is no answer
	Count       int
}

// countDecisions adds to the step's counts, which are stored at its end.
func (s *Step) countDecisions(kind, mind string, counts [statuses]int) {
	for status, count := range counts {
		row := decisionRow{s.World, kind, mind, Status(status).String(), 0}
		i := slices.IndexFunc(s.run.counted, func(other decisionRow) bool { other.Count = 0; return other == row })
		if i >= 0 {
			s.run.counted[i].Count += count
		} else if row.Count = count; count > 0 {
			s.run.counted = append(s.run.counted, row)
		}
	}
}
