package scenario

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/llm/task"
	"github.com/throng/throng/sim"
)

// A Persona is who an account is. The last three fields are an institution's.
type Persona struct {
	Bio         string   `json:"bio,omitempty"`
	Story       string   `json:"persona"`
	MBTI        string   `json:"mbti,omitempty"`
	PriorStance string   `json:"prior_stance,omitempty"`
	Stakes      string   `json:"personal_stakes,omitempty"`
	Triggers    []string `json:"reaction_triggers,omitempty"`
	Style       string   `json:"communication_style,omitempty"`
	Age         int      `json:"age,omitempty"`
	Gender      string   `json:"gender,omitempty"`
	Country     string   `json:"country,omitempty"`
	Profession  string   `json:"profession,omitempty"`
	Topics      []string `json:"interested_topics,omitempty"`
	Register    string   `json:"register,omitempty"`
	Forbidden   []string `json:"forbidden_topics,omitempty"`
	Controversy string   `json:"controversy,omitempty"`
}

// In characters.
const (
	contextLength  = 3000
	bioLength      = 200
	storyLength    = 600
	sentenceLength = 140
	itemLength     = 40
)

func text(name, about string) sim.Field { return sim.Field{Name: name, Type: sim.Text, About: about} }

func list(name, about string) sim.Field {
	return sim.Field{Name: name, Type: sim.Text, List: true, MinItems: 1, MaxItems: 4, About: about}
}

func personaForm(kind, prompt string, words int, own ...sim.Field) task.Form[Persona] {
	story := "three sentences: who you are, your part in these events, and what you want"
	if words > 0 {
		story = fmt.Sprintf("about %d words: who you are, your history, your character and habits, your part in these events, and what you want", words)
	}
	fields := append([]sim.Field{
		text("bio", "the public line on the account"),
		text("persona", story),
		text("prior_stance", "one sentence: where you stand on the statement, and why"),
		text("personal_stakes", "one sentence: what you could gain or lose"),
		list("reaction_triggers", "three kinds of post that make you react, in at most five words each"),
		text("communication_style", "one sentence: how you write online"),
		text("country", ""),
		list("interested_topics", "three, of a word or two each"),
	}, own...)
	return newForm[Persona](kind, prompt+` Keep to what the documents say, and fill gaps with what is likely. Address the player as "you".`, fields...)
}

func personaForms(words int) (person, institution task.Form[Persona]) {
	person = personaForm("person", "Describe the person below, so that someone could play them on social media.", words,
		sim.Field{Name: "age", Type: sim.Integer, Min: 13, Max: 100},
		sim.Field{Name: "gender", Type: sim.Text, Choices: []string{"female", "male", "other"}}, text("profession", ""))
	institution = personaForm("institution", "Describe the institution below, so that someone could run its official social media account.", words,
		text("profession", "what it does, in a few words"), text("register", "one sentence: how formal its language is"),
		list("forbidden_topics", "two or three that it never discusses"), text("controversy", "one sentence: what it does when it is attacked"))
	return person, institution
}

func (s *Scenario) personaTasks(model string, contexts []string, words int) []task.Task {
	personForm, institutionForm := personaForms(words)
	tasks := make([]task.Task, s.drawn)
	for i := range tasks {
		a, form := &s.Cast[i], institutionForm
		view := fmt.Sprintf("The statement: %s\nWhat the documents say:\n%s\n\nDescribe %s. %s", s.Plot.Statement, contexts[i], a.Name, s.identity(a))
		if !a.role.institutional() {
			form, view = personForm, view+" Your personality type is "+a.MBTI+"."
		}
		tasks[i] = form.Task(s.inLanguage(view), func(p *Persona) error { return p.tidy(a.role.institutional(), words) }, func(written Persona, status string) {
			if a.PersonaSource = sourceOf(model, status); status == llm.OK {
				written.MBTI = a.MBTI
				a.Persona = written
			}
		})
	}
	return tasks
}

func (p *Persona) tidy(institutional bool, words int) error {
	p.Bio, p.Country, p.Profession = sim.Line(p.Bio, bioLength), sim.Line(p.Country, itemLength), sim.Line(p.Profession, itemLength)
	p.Triggers, p.Topics, p.Forbidden = few(p.Triggers, 4, itemLength), few(p.Topics, 4, itemLength), few(p.Forbidden, 3, itemLength)
	p.Register, p.Controversy = sim.Line(p.Register, sentenceLength/2), sim.Line(p.Controversy, sentenceLength)
	if len(p.Triggers) == 0 || len(p.Topics) == 0 || institutional && (len(p.Forbidden) == 0 || p.Register == "" || p.Controversy == "") {
		return errors.New("fill in every field, and leave no list empty")
	}
	return cmp.Or(tidy(max(storyLength, 10*words), &p.Story), tidy(sentenceLength, &p.PriorStance, &p.Stakes, &p.Style))
}
