package people

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/sim"
)

// Name is the name under which lives are generated, as a world's decisions are made.
const Name = "population"

// The columns that generating adds to a profile.
const (
	storyColumn  = "life_story"
	sourceColumn = "life_source"
)

// The most characters of a generated name, which leaves a feed room to show what
// makes it distinct, and of each sentence of a story.
const nameLimit, sentenceLimit = 30, 250

// A life is what was generated for one agent. Without an answer it has only its source.
type life struct {
	Agent  sim.Agent
	Name   string `table:"null"`
	Story  string `table:"null"`
	Source string // model, rules, or why it is missing
	Call   sim.Call
}

// prepareLives adds the columns that lives fill.
func (p *Pool) prepareLives(c Config) error {
	if taken := p.find(storyColumn, sourceColumn); taken != nil {
		return sim.BadSetting("generate", "it fills the column %s, which the profiles have already; rename that", taken.Name)
	}
	if p.name != nil && p.picker != nil && p.name.some(0, p.rows, func(cell any) bool { return cell != nil }) {
		return sim.BadSetting("generate", "agents drawn from one row would share its %s; remove that column from the file, or remove size", p.name.Name)
	}
	add := func(name string) *column {
		p.columns = append(p.columns, &column{Column: Column{Name: name, Type: formula.Text}, private: true})
		p.generated++
		return p.columns[len(p.columns)-1]
	}
	if p.name == nil {
		p.name = add("name")
	}
	p.lifeStory, p.lifeSource, p.setting = add(storyColumn), add(sourceColumn), sim.Line(c.Setting, factsLimit)
	p.words = c.Words
	return nil
}

// TokensFor is room for a reply that holds a persona of about so many words, or 0 for none.
func TokensFor(words int) int { return min(words, 1)*200 + 5*words/2 }

// Generates reports whether agents get names and stories of their own. Each is
// then a profile to itself.
func (p *Pool) Generates() bool { return p.lifeStory != nil }

// cell is an agent's value in a column, drawn or generated.
func (p *Population) cell(a sim.Agent, c *column) any {
	drawn := c.at(p.Row(a))
	if drawn != nil || int(a) >= len(p.lives) {
		return drawn
	}
	var text string
	switch c {
	case p.name:
		text = p.lives[a].Name
	case p.lifeStory:
		text = p.lives[a].Story
	case p.lifeSource:
		text = p.lives[a].Source
	}
	if text == "" {
		return nil
	}
	return text
}

// around puts a life's name before a persona, and its story after.
func (l *life) around(persona string) string {
	if l.Name != "" {
		persona = "Your name is " + l.Name + ". " + persona
	}
	if l.Story == "" {
		return persona
	}
	if secondPerson.MatchString(l.Story) {
		return persona + " " + l.Story
	}
	return persona + ` Your story: "` + l.Story + `"`
}

// LivesDigest is equal for populations that were given the same lives.
func (p *Population) LivesDigest() string {
	h := sha256.New()
	for _, l := range p.lives {
		fmt.Fprintf(h, "%q%q%q", l.Name, l.Story, l.Source)
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:16])
}

// A Biographer gives the sampled agents their lives, before any world's first step.
// An agent whose answer is missing keeps its drawn persona and has no story.
type Biographer struct {
	People *Population
	// Language and Culture are the study's, and may be empty.
	Language, Culture string

	table   sim.Table[life]
	setting func(sim.Agent) string // the background, with the agent's values
}

type subject struct {
	Agent   sim.Agent
	Initial byte // of the family name; a model left to itself gives most people the same few names
}

type biography struct {
	Name    string `json:"name" about:"their full name: first name, then surname"`
	Past    string `json:"past" about:"one full sentence that tells them where and how they grew up"`
	Present string `json:"present" about:"one full sentence that tells them how they spend their days"`
	Hope    string `json:"hope" about:"one full sentence that tells them what they hope for"`
	ruled   bool
}

func (b *Biographer) kind() *sim.Kind[subject, biography] {
	p := b.People
	prompt := "Invent a name and a short life story for the fictional person described below. Keep to every fact given, and add concrete, everyday details. " +
		`Address the person as "you", never "I".`
	fields := sim.FieldsOf[biography]()
	if p.words > 0 {
		prompt = strings.Replace(prompt, "a short life story", "a life story", 1)
		for i := range fields[1:] {
			part := &fields[1+i]
			part.Words = p.words / 3
			part.About = strings.Replace(part.About, "one full sentence that tells", fmt.Sprintf("about %d words that tell", p.words/3), 1)
		}
	}
	return &sim.Kind[subject, biography]{
		Name: "generate", Fields: fields, AnswerTokens: TokensFor(p.words), Prompt: prompt, Impersonal: true, Rule: p.plainBiography,
		About: "Once, at the start: a name and a short life story for a sampled agent.",
		Show: func(s *subject) string {
			text := b.setting(s.Agent) + `The person is told: "` + p.Persona(s.Agent) + `"`
			if p.place != nil {
				text += "\nThey live in " + p.place(s.Agent) + "."
			}
			if p.cell(s.Agent, p.name) == nil {
				text += fmt.Sprintf("\nIf it suits them, their surname starts with %c.", s.Initial)
			}
			return text
		},
		Check: func(_ *subject, a *biography) error {
			if slices.ContainsFunc([]string{a.Name, a.Past, a.Present, a.Hope}, func(text string) bool { return !strings.ContainsFunc(text, unicode.IsLetter) }) {
				return errors.New("no field may be empty")
			}
			return nil
		},
	}
}

// background words what all lives have in common, as whole lines.
func (b *Biographer) background() (lines string) {
	add := func(format, given string) {
		if given != "" {
			lines += fmt.Sprintf(format, sim.Line(given, len(given)))
		}
	}
	add("The setting: %s\n", b.People.setting)
	add("The culture that the person lives in: %s\n", b.Culture)
	add("The person speaks %s. Write the story in %[1]s, but keep the keys as they are given.\n", b.Language)
	return lines
}

// Start implements [sim.World].
func (b *Biographer) Start(env *sim.Env) (err error) {
	if b.setting, err = env.Template(b.background()); err != nil {
		return &sim.SettingError{Key: "setting", Err: err}
	}
	b.kind().Declare(env)
	b.table = sim.NewTable[life](env, "lives", sim.RecordEvents)
	agents, story := int64(b.People.sample), 7*int64(b.People.words) // bytes
	if err := env.Reserve((2000+2*story)*agents, map[sim.Level]int64{sim.RecordEvents: (2500 + 4*story) * agents}); err != nil {
		return &sim.SettingError{Key: "generate", Err: err}
	}
	return nil
}

// Prepare implements [sim.Preparer].
func (b *Biographer) Prepare(s *sim.Step) error {
	p, initials := b.People, s.Draws("initial")
	asked := make([]sim.Decision[subject, biography], p.sample)
	for a := range sim.Agent(p.sample) {
		r := initials.For(a, 0)
		asked[a].Agent, asked[a].View = a, subject{a, pick(english.family, &r)[0]}
	}
	if err := b.kind().Ask(s, asked); err != nil {
		return err
	}
	names, lives := Register{}, make([]life, p.sample)
	for a := range sim.Agent(p.Len()) {
		if p.cell(a, p.name) != nil {
			names.Claim(p.Name(a))
		}
	}
	for a, d := range asked {
		l := life{Agent: d.Agent, Source: "missing: " + d.Status.String(), Call: d.Call}
		if d.Status == sim.OK {
			if l.Source, l.Story = "model", d.Answer.story(max(sentenceLimit, 6*p.words)); d.Answer.ruled {
				l.Source = "rules"
			}
			if p.cell(d.Agent, p.name) == nil {
				l.Name = names.Claim(sim.Line(d.Answer.Name, nameLimit))
			}
		}
		lives[a] = l
		b.table.Add(s, l)
	}
	p.lives = lives
	return nil
}

// Step implements [sim.World].
func (*Biographer) Step(*sim.Step) error { return nil }

// story joins the parts, each cut to a number of characters.
func (a *biography) story(limit int) string {
	sentences := []string{a.Past, a.Present, a.Hope}
	for i, text := range sentences {
		text = strings.TrimRight(sim.Line(text, limit), ",;")
		if strings.TrimRightFunc(text, unicode.IsPunct) == text {
			text += "."
		}
		sentences[i] = text
	}
	return strings.Join(sentences, " ")
}

// The parts of a story under rules. They are assumptions, and fit any profile.
var (
	childhoods = []string{"as an only child", "as the eldest child", "as the youngest child", "in a crowded house", "in a family that moved often",
		"close to your grandparents"}
	pastimes = []string{"cooking", "reading", "listening to music", "watching sport", "mending things", "talking with friends", "playing cards", "drawing"}
	hopes    = []string{"to see more of the world", "for a quieter life", "to be of use to others", "to learn something new", "to stay close to those you love"}
)

func pick(words []string, r *sim.Rand) string { return words[r.IntN(len(words))] }

func (p *Population) plainBiography(s *subject, r sim.Rand) biography {
	return biography{
		Name:    p.DefaultName(s.Agent),
		Past:    "You grew up " + pick(childhoods, &r),
		Present: "These days you spend your free time " + pick(pastimes, &r),
		Hope:    "You hope " + pick(hopes, &r),
		ruled:   true,
	}
}
