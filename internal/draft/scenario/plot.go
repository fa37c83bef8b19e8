package scenario

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/internal/draft/knowledge"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/llm/task"
	"github.com/throng/throng/sim"
)

// A Plot is what is at issue, what is asked, and what happens.
type Plot struct {
	Topic
	Source string // of the topic
	Posts  []Post // the opening ones, then the turning points
}

// A Topic is the question, as agents can hold a view on it.
type Topic struct {
	Statement string   `json:"statement" about:"one short claim at the heart of the question, which people could accept or reject"`
	For       []string `json:"for" about:"three short posts by people who accept it"`
	Against   []string `json:"against" about:"three short posts by people who reject it"`
	Polls     []string `json:"polls" about:"two yes-or-no questions to put to each person, whose answers would settle the question"`
}

// A Post is scripted, and goes on both platforms.
type Post struct {
	Hour   int // since the start; 0 for an opening post
	Voice  string
	Author string
	Text   string
	Stance float64
	Source string

	brief  string
	author int
}

const postLength = 280

// A postSpec describes a post that every scenario has. Its lead and stance are what rules assume.
type postSpec struct {
	hour        int
	voice       string
	roles       []*role // that suit it, the best first
	brief, lead string
	stance      float64
}

var postSpecs = []postSpec{
	{0, "news", []*role{media, journalist}, "Break the news.", "Just in.", -0.3},
	{0, "institutional", []*role{institution, official}, "Give your official position.", "We have taken note of this.", 0.5},
	{0, "grassroots", []*role{student, person, public}, "Say what it means for people like you, and what they should do.", "People need to see this.", -0.8},
	{0, "expert", []*role{expert, journalist, official, person, public}, "Explain what others are missing.", "Some context.", 0.3},
	{0, "emotional", []*role{person, student, figure, public}, "Say how it makes you feel.", "I can hardly believe it!", 0.3},
	{24, "turning point", []*role{media, journalist},
		"It is a day later. Invent and report fresh evidence or a disclosure that changes the picture.",
		"New evidence has come out, and it counts against", -0.8},
	{48, "turning point", []*role{media, journalist},
		"It is two days later. Invent and report an official reply or decision that changes the picture.",
		"An official reply is out, and it takes the side of", 0.8},
}

// plainPlot cannot turn a question into a claim, so it has agents be for or against
// the most central person or institution.
func (s *Scenario) plainPlot() Plot {
	subject := "the one behind this"
	central := slices.IndexFunc(s.Cast[:s.drawn], func(a Account) bool { return s.Graph.Entities[a.entity].Kind != knowledge.Group })
	if central >= 0 {
		subject = s.Cast[central].Name
	}
	plot := Plot{Source: byRules, Topic: Topic{
		Statement: "In this matter, " + subject + " is in the right",
		For:       []string{"I stand with " + subject + ".", "People are being unfair to " + subject + "."},
		Against:   []string{"I cannot side with " + subject + ".", "We deserve better from " + subject + "."},
	}}
	var taken []int
	for _, b := range postSpecs {
		if b.hour > 0 {
			taken = nil
		}
		author := s.fittest(taken, b.roles...)
		text := b.lead + " " + s.reported(author)
		if taken = append(taken, author); b.hour > 0 {
			text = b.lead + " " + subject + "."
		} else if author == central {
			b.stance = 0.8
		}
		plot.Posts = append(plot.Posts, Post{b.hour, b.voice, s.Cast[author].Name, sim.Line(text, postLength), b.stance, byRules, b.brief, author})
	}
	return plot
}

// reported is a sentence from the documents about an account, or else their first.
func (s *Scenario) reported(account int) string {
	quote := s.Graph.Passages[0].Text
	for _, f := range s.Graph.Facts {
		if entity := s.Cast[account].entity; account < s.drawn && (f.From == entity || f.To == entity) {
			quote = f.Quote
			break
		}
	}
	return "“" + sim.Line(quote, postLength-40) + "”"
}

// background is what the documents say that bears most on the question.
func (s *Scenario) background(ctx context.Context, index *knowledge.Index) (string, error) {
	const hits, length = 6, 300
	found, err := index.Search(ctx, s.Graph.Question, hits)
	lines := []string{"What the documents say:", sim.Line(s.Graph.Passages[0].Text, 2*length)}
	for _, hit := range found {
		lines = append(lines, sim.Line(hit.Text, length))
	}
	return strings.Join(lines, "\n- ") + "\nThe question: " + sim.Line(s.Graph.Question, 1000), err
}

var topicForm = newForm[Topic]("topic", "A researcher wants to simulate how people would react to the events below. Frame the debate.",
	task.Bounded(sim.FieldsOf[Topic](), 1, 4)...)

func (s *Scenario) topicTasks(model, background string) []task.Task {
	return []task.Task{topicForm.Task(s.inLanguage(background), func(t *Topic) error {
		t.For, t.Against, t.Polls = few(t.For, 4, postLength), few(t.Against, 4, postLength), few(t.Polls, 3, postLength)
		if len(t.For) == 0 || len(t.Against) == 0 {
			return errors.New("give posts for both sides")
		}
		return tidy(postLength, &t.Statement)
	}, func(written Topic, status string) {
		if s.Plot.Source = sourceOf(model, status); status == llm.OK {
			s.Plot.Topic = written
		}
	})}
}

type saidPost struct {
	Text   string `json:"post" about:"under 40 words"`
	Stance string `json:"stance" oneof:"rejects doubts neutral leans_for accepts" about:"the post's, on the statement"`
}

var postForm = newForm[saidPost]("post", "Write one social media post, as the account below would.")

func (s *Scenario) postTasks(model, background string) []task.Task {
	tasks := make([]task.Task, len(s.Plot.Posts))
	for i := range tasks {
		post := &s.Plot.Posts[i]
		a := &s.Cast[post.author]
		view := fmt.Sprintf("%s\nThe statement: %s\n\nYou are %s. %s %s %s\n%s", background, s.Plot.Statement, a.Name, a.Story, a.PriorStance, a.Style, post.brief)
		tasks[i] = postForm.Task(s.inLanguage(view), func(p *saidPost) error { return tidy(postLength, &p.Text) }, func(written saidPost, status string) {
			if post.Source = sourceOf(model, status); status == llm.OK {
				post.Text, post.Stance = written.Text, stanceLevels[written.Stance]
			}
		})
	}
	return tasks
}
