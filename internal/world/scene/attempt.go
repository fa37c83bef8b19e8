package scene

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/throng/throng/sim"
)

// A situation is what an agent has before it.
type situation struct {
	agent   sim.Agent
	now     time.Time
	company []sim.Agent // numbered from 1 in prompts
	weights []float64   // of the moves, for rules
}

type attempt struct {
	Reason    string        `json:"reason"`
	Text      string        `json:"attempt"`
	Toward    int           `json:"toward"` // a number in the company, or 0
	Private   bool          `json:"private"`
	Next      string        `json:"next"` // a place
	Attitudes sim.Attitudes `json:"attitudes"`

	// Only rules set these.
	move     *Move
	claim    *sim.Claim     // nil if it is to be read from the text
	withheld *sim.Utterance // what the agent kept to itself
}

// attemptKind asks what an agent tries. Without an answer there is nothing to
// judge, and the agent stays where it is.
func (w *World) attemptKind() *sim.Kind[situation, attempt] {
	fields := []sim.Field{
		{Name: "reason", Type: sim.Text, About: "what you want just now, in one short sentence"},
		{Name: "attempt", Type: sim.Text, About: "the one thing that you try to do or say, in one sentence that starts with I"},
		{Name: "toward", Type: sim.Integer, Max: float64(w.Company), About: "the number of the person you aim it at, or 0 for nobody"},
		{Name: "private", Type: sim.Boolean, About: "true if you do it where nobody else can see or hear"},
	}
	if len(w.Places) > 1 {
		fields = append(fields, sim.Field{Name: "next", Type: sim.Text, Choices: w.placeNames(), About: "where you will be afterwards"})
	}
	return &sim.Kind[situation, attempt]{
		Name:   "attempt",
		Prompt: "You are the person described below, in the scene described below. Say what this person would really try next. Do not say how it turns out.",
		Fields: append(fields, w.psyche.Question()...),
		Show:   w.showSituation, Rule: w.attemptByRule,
		Others: func(v *situation) []sim.Agent { return v.company },
		Check: func(v *situation, a *attempt) error {
			if strings.TrimSpace(a.Text) == "" {
				return errors.New("the attempt is blank")
			}
			return v.check("toward", a.Toward)
		},
	}
}

// check refuses a number that points at nobody who is there. 0 is for nobody at all.
func (v *situation) check(field string, numbers ...int) error {
	for _, number := range numbers {
		if number > len(v.company) {
			return fmt.Errorf("%q can be at most %d, since nobody else is here", field, len(v.company))
		}
	}
	return nil
}

const timeLayout = "It is Monday, 15:04.\n"

func (w *World) showSituation(v *situation) string {
	var b strings.Builder
	w.brief(&b)
	var places []string
	for _, p := range w.Places {
		places = append(places, p.String())
	}
	list(&b, "Places:", places)
	b.WriteString(v.now.Format(timeLayout))
	if len(places) > 0 {
		fmt.Fprintf(&b, "You are at: %s.\n", w.placeOf(v.agent))
	}
	if len(w.Quantities) > 0 {
		fmt.Fprintf(&b, "You have: %s.\n", w.inventory(v.agent))
	}
	w.showCompany(&b, v, w.label)
	b.WriteString("What do you try?")
	return b.String()
}

func (w *World) showCompany(b *strings.Builder, v *situation, word func(sim.Agent) string) {
	if len(v.company) == 0 {
		b.WriteString("Nobody else is here.\n")
		return
	}
	b.WriteString("Nearby:\n")
	for i, other := range v.company {
		fmt.Fprintf(b, "%d. %s\n", i+1, word(other))
	}
}

// label is what anyone can tell of a person: its name, and any role.
func (w *World) label(a sim.Agent) string {
	if role, _ := w.people.Value(a, "role").(string); role != "" {
		return w.name(a) + " (" + sim.Line(role, 40) + ")"
	}
	return w.name(a)
}
