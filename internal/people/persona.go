package people

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/iancoleman/strcase"

	"github.com/throng/throng/internal/formula"
	"github.com/throng/throng/sim"
)

// personaLimit is the most characters of a persona that reach a prompt.
const personaLimit = 2000

// A template words a profile, sentence by sentence. A sentence is "" if a value
// that it needs is missing.
type template []func(profile int) string

func (t template) render(profile int) string {
	var out strings.Builder
	for _, sentence := range t {
		if text := sentence(profile); text != "" {
			out.WriteString(text)
			out.WriteByte(' ')
		}
	}
	return strings.TrimSpace(out.String())
}

// persona is the first of a profile's templates that has anything to say.
func (p *Pool) persona(profile int) string {
	templates := p.rowPersona
	if profile >= p.rows {
		templates = p.addedPersona
	}
	for _, t := range templates {
		if text := t.render(profile); text != "" {
			return text
		}
	}
	return "You are an ordinary person."
}

// word chooses the templates.
func (p *Pool) word(c Config) error {
	for _, name := range storyColumns {
		if story := p.find(name); story != nil {
			p.stories = append(p.stories, story)
		}
	}
	plain := p.plainTemplate()
	p.rowPersona, p.addedPersona = []template{plain}, []template{plain}
	first := 0 // the first profile whose persona can be too long
	switch {
	case c.Persona != "":
		own, err := p.parseTemplate(c.Persona, nil)
		if err != nil {
			return sim.BadSetting("persona", "%w", err)
		}
		// Values that the template leaves out must stay out of the sample's prompts.
		p.rowPersona, p.addedPersona = []template{own}, []template{{p.story}, own, plain}
		p.wording = c.Persona
	case p.isANES():
		anes, err := p.parseTemplate(anesPersona, anesWords)
		if err != nil {
			return err
		}
		p.rowPersona, p.wording, first = []template{anes}, anesPersona, p.rows
	case c.File != "" && c.Codebook == "" && slices.ContainsFunc(p.columns, looksCoded):
		p.note("%s: personas give values as the file has them; if its numbers are codes, add a codebook or a persona template", c.File)
	}
	cut := 0
	for profile := first; profile < p.Profiles(); profile++ {
		if utf8.RuneCountInString(p.persona(profile)) > personaLimit {
			cut++
		}
	}
	if cut > 0 {
		p.note("personas over %d characters were cut (%d); choose what they say with a persona template", personaLimit, cut)
	}
	return nil
}

// looksCoded reports whether a column holds only a few small whole numbers.
func looksCoded(c *column) bool {
	return c.Labels == nil && !c.hidden() && slices.Contains(c.cells, any(1.0)) && !slices.ContainsFunc(c.cells, func(cell any) bool {
		x, _ := cell.(float64)
		return x > 9 || x != float64(int(x))
	})
}

var (
	placeholder  = regexp.MustCompile(`\{([^{}]*)\}`)
	sentenceEnd  = regexp.MustCompile(`[.!?]["'”’)]*\s+|[。！？\n]\s*`)
	abbreviation = regexp.MustCompile(`\b([A-Z]|Mrs?|Ms|Dr|St|e\.g|i\.e|vs)$`)
)

// sentences cuts a template after full stops and at line ends.
func sentences(text string) []string {
	var found []string
	start := 0
	for _, end := range sentenceEnd.FindAllStringIndex(text, -1) {
		before := text[start:end[0]]
		next, _ := utf8.DecodeRuneInString(text[end[1]:])
		goesOn := unicode.IsLower(next) || text[end[0]] == '.' && abbreviation.MatchString(before) && !strings.HasPrefix(text[end[1]:], "You")
		if !goesOn && strings.Count(before, "{") <= strings.Count(before, "}") {
			found, start = append(found, text[start:end[1]]), end[1]
		}
	}
	return append(found, text[start:])
}

// parseTemplate reads sentences with {column} in them. If words has a column,
// its nth phrase stands for the column's nth label.
func (p *Pool) parseTemplate(text string, words map[string][]string) (template, error) {
	const maxBytes = 10_000
	if len(text) > maxBytes {
		return nil, fmt.Errorf("a persona's template is at most %d bytes; put long text in a column, and name that in braces", maxBytes)
	}
	var t template
	for _, sentence := range sentences(text) {
		between := placeholder.Split(strings.TrimSpace(sentence), -1)
		if strings.ContainsAny(strings.Join(between, ""), "{}") {
			return nil, errors.New("a brace has no partner; write a column as {age}")
		}
		var columns []*column
		for _, match := range placeholder.FindAllStringSubmatch(sentence, -1) {
			name := strings.TrimSpace(match[1])
			c := p.find(name)
			if isOneOf(name, "name") && p.name != nil {
				c = p.name
			}
			if c == nil {
				return nil, noColumn(name, p.names())
			}
			if words[name] != nil {
				c = c.reworded(words[name])
			}
			columns = append(columns, c)
		}
		t = append(t, fill(between, columns...))
	}
	return t, nil
}

func (c column) reworded(words []string) *column {
	c.Labels = slices.Clone(c.Labels)
	for i := range c.Labels {
		c.Labels[i].Text = words[i]
	}
	return &c
}

// fill makes a sentence of texts with a column's value between each two.
func fill(between []string, columns ...*column) func(profile int) string {
	return func(profile int) string {
		text := between[0]
		for i, c := range columns {
			value := spell(c.shown(c.cells[profile]))
			if value == "" {
				return ""
			}
			if strings.HasPrefix(between[i+1], ".") {
				value = strings.TrimSuffix(value, ".")
			}
			text += value + between[i+1]
		}
		return text
	}
}

// storyColumns describe a person in free text, the fullest first.
var storyColumns = []string{"persona", "user_char", "bio", "description"}

// bookkeeping matches the snake-case names of columns that say nothing of a person.
var bookkeeping = regexp.MustCompile(`(^|_)(ids?|uuid|caseid|wt|wgt|psu|strata|stratum|timestamp|email|ip)(_|$)|` +
	`(^|_)(weights?|index)$|^weights?_(\d+|pre|post)$|^(created|updated)_at$|^follow.*_(list|count)$|^activity_level|^previous_tweets$|^is_super_user$`)

// hidden reports whether the default persona states no fact from the column.
func (c *column) hidden() bool {
	return c.bookkeeping || bookkeeping.MatchString(strcase.ToSnake(c.Name)) || isOneOf(c.Name, nameColumns...) || isOneOf(c.Name, storyColumns...)
}

// phrasings word common columns better than "Your column is".
var phrasings = map[string]string{
	"age":               "You are {} years old.",
	"mbti":              "Your personality type is {}.",
	"interested topics": "You are interested in {}.",
	"interests":         "You are interested in {}.",
}

// plainTemplate gives the name, any free text, and a sentence for each other column.
func (p *Pool) plainTemplate() template {
	var t template
	if p.name != nil {
		t = append(t, fill([]string{"Your name is ", "."}, p.name))
	}
	t = append(t, p.story)
	for _, c := range p.columns {
		if c.hidden() || c == p.name {
			continue
		}
		words := strcase.ToDelimited(c.Name, ' ')
		phrasing, known := phrasings[words]
		if c.Type == formula.List && !known || slices.Equal(c.Labels, truthLabels) {
			phrasing = `For you, "` + words + `" is {}.`
		} else if !known || c.Labels != nil {
			phrasing = "Your " + words + " is {}."
		}
		t = append(t, fill(strings.SplitN(phrasing, "{}", 2), c))
	}
	return t
}

var secondPerson = regexp.MustCompile(`^You(r|'re|’re)?\s`)

// story is a profile's free text, framed unless it already addresses the agent.
func (p *Pool) story(profile int) string {
	for _, c := range p.stories {
		text := spell(c.cells[profile])
		switch {
		case text == "":
		case secondPerson.MatchString(text):
			return text
		default:
			return `This describes you: "` + text + `"`
		}
	}
	return ""
}
