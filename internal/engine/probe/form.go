package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/internal/agent/cohort"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// prompt is the instruction shared by all probes.
const prompt = "You are the person described below, answering a private survey. Answer honestly, as this person really would."

// A form is the questions that go in one call. Without an answer, each is
// recorded as missing and left out of its metrics.
type form struct {
	questions   []*question
	respondents *cohort.Cohort
	size        int         // about the most respondents that it can have
	reads       []*question // whose answers its filter and its wording read
	design      *design     // nil unless it has attributes
	mood        *mood       // nil unless a question is the CES-D
	recalls     bool        // its prompts recall the sitting
	paged       bool        // it holds probes that the study did not put together
	kind        sim.Kind[view, answers]
}

// A view is a respondent at the time of asking.
type view struct {
	Agent     sim.Agent // whose values fill in the questions
	At        time.Time // zero if the study is not dated
	Attitudes []float64 // by topic
	Heard     []bool    // the same
	Distress  float64   // the log odds with which rules report each symptom of depression

	Recalled string `json:",omitempty"` // the sitting's earlier questions and answers
	Posed    string `json:",omitempty"` // the questions, if answers or attributes fill them in
	// Profiles are those of the task. As a list of items, they let a surrogate learn to choose by comparing them.
	Profiles []shown `json:",omitempty"`
}

// shown is a profile as a view holds it: each attribute's name and level, as a member of a JSON object.
type shown struct{ Levels []string }

type answers = map[string]any

func (w *World) newForm(env *sim.Env, p study.Probe) (f *form, err error) {
	f = &form{recalls: *cmp.Or(p.Recall, w.Survey.Recall, new(true))}
	f.kind = sim.Kind[view, answers]{
		Name: p.Name, Prompt: prompt, Show: f.show, Cue: f.ask, Rule: f.rule, Check: f.check,
		Life: true, Timeless: !w.Dated, At: func(v *view) time.Time { return v.At },
		About: "A probe, asked at the end of each step in which it is due. A missing answer is recorded as such, and left out of its metrics.",
	}
	if f.respondents, err = cohort.New(env.Society, env.Draws(p.Name+".sample"), "probes."+p.Name, "where", p.Where, p.Sample); err != nil {
		return nil, w.explain(p, err)
	}
	if p.Attributes != nil {
		f.design, err = w.newDesign(env, p)
	}
	return f, err
}

// narrow leaves out bots, unless the filter asks for them, and whoever lacks a value that a question needs.
func (f *form) narrow(env *sim.Env) error {
	if len(env.Bots()) > 0 && !cohort.AsksForBots(f.questions[0].Where) {
		bots, err := f.respondents.Exclude(env.IsBot)
		if err != nil {
			return err
		}
		if bots > 0 && f.respondents.Passing() == 0 {
			env.Note("probe %s asks nobody, since only bots pass its filter; to ask them, add `and bot` to it", f.kind.Name)
		}
	}
	for _, q := range f.questions {
		for _, text := range q.texts {
			lacking := text.Lacking()
			if len(lacking) == 0 && f.reads == nil {
				continue
			}
			left, err := f.respondents.Exclude(func(a sim.Agent) bool { return !text.Whole(a) })
			if err != nil {
				return err
			}
			if len(lacking) > 0 && (left > 0 || f.reads != nil) {
				env.Note("probe %s is not asked of agents who have no %s; to ask them, give a default, as in {%s ?? WORDS}",
					f.kind.Name, strings.Join(lacking, " or no "), lacking[0])
			}
		}
	}
	if f.size = f.respondents.Size(); f.reads != nil { // nobody has answered yet
		f.size = f.reads[0].most
	}
	for _, q := range f.questions {
		q.most = f.size
	}
	return nil
}

// declare makes the form and its metrics known. A model gets no probe's name, since one such as gullibility tells it what is being measured.
func (f *form) declare(env *sim.Env, probes []study.Probe) {
	for i, q := range f.questions {
		field := q.field()
		if field.Label = "answer"; len(f.questions) > 1 {
			field.Label = fmt.Sprint("question_", i+1)
		}
		f.kind.Fields, f.kind.Setting = append(f.kind.Fields, field), strings.TrimSpace(f.kind.Setting+" "+q.Ask+" "+q.Row)
		if q.Distribution == study.Logprobs {
			f.kind.Weigh = weigh
		}
		q.declare(env, f.kind.Name, probes)
	}
	if q := f.questions[0]; q.Conjoint() {
		f.kind.Choices = func(*view) (string, []string) { return q.Name, q.Choices } // one for each of the view's profiles
	}
	f.kind.AnswerTokens = answerTokens(f.kind.Fields)
	f.kind.Choice = f.choice(env.People)
	f.kind.Declare(env)
}

// varies reports whether the wording turns on more than who the respondent is.
func (f *form) varies() bool {
	return f.design != nil || slices.ContainsFunc(f.questions, func(q *question) bool { return q.quotes })
}

// pose puts one of a respondent's tasks in its view.
func (f *form) pose(v *view, task int) {
	if v.Profiles = f.design.turnTo(v.Agent, task); f.varies() {
		v.Posed = f.word(v.Agent)
	}
}

func (f *form) show(v *view) string { return v.Recalled + f.ask(v) }

// ask words what is asked now, without what was asked before.
func (f *form) ask(v *view) string {
	if f.varies() {
		return v.Posed
	}
	return f.word(v.Agent)
}

// word lists once what a grid's rows share, and on a page, the options that questions in a row do.
func (f *form) word(a sim.Agent) string {
	var b strings.Builder
	f.design.show(&b, a)
	previous := ""
	for i, q := range f.questions {
		heading := "Question: "
		if len(f.questions) > 1 {
			heading = fmt.Sprintf("Question %d: ", i+1)
		}
		stem, options := q.word(a)
		repeated := f.paged && q.Choices != nil && options == previous
		if previous = options; repeated {
			options = "Same options.\n"
		}
		switch {
		case q.Row == "":
			b.WriteString(heading + stem + options)
		case i == 0 || f.questions[i-1].Of != q.Of:
			b.WriteString("For " + between(i+1, i+len(q.Rows)) + ": " + stem + options + heading + q.row(a) + "\n")
		default:
			b.WriteString(heading + q.row(a) + "\n")
		}
	}
	return b.String()
}

func between(first, last int) string {
	if first == last {
		return "the next question"
	}
	return fmt.Sprintf("each of questions %d to %d", first, last)
}

func (f *form) rule(v *view, r sim.Rand) answers {
	given := make(answers, len(f.questions))
	for _, q := range f.questions {
		given[q.Name] = q.rule(v, &r)
	}
	return given
}

func (f *form) check(v *view, given *answers) (err error) {
	for i, q := range f.questions {
		if (*given)[q.Name], err = q.read(v.Agent, (*given)[q.Name]); err != nil {
			return fmt.Errorf("%q %w", f.kind.Fields[i].Label, err)
		}
	}
	return nil
}
