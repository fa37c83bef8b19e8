package people

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/iancoleman/strcase"

	"github.com/throng/throng/sim"
)

const (
	// personaLimit is the most characters of a persona that reach a prompt: some 8,000 words.
	personaLimit = 50_000
	// factsLimit is the most that a default persona spends on a profile's columns, since a survey can have hundreds.
	factsLimit = 2000
)

// templates are those to try in turn, for the source's rows and for added people.
type templates struct{ rows, added []template }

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
func (p *Pool) persona(profile int, settled bool) string {
	all := p.anywhere
	if settled {
		all = p.placed
	}
	tried := all.rows
	if profile >= p.rows {
		tried = all.added
	}
	for _, t := range tried {
		if text := t.render(profile); text != "" {
			return text
		}
	}
	return ordinary
}

// ordinary is the persona of someone of whom nothing is known.
const ordinary = "You are an ordinary person."

// word chooses the templates.
func (p *Pool) word(c Config, tested []string) error {
	for _, name := range tested {
		if column := p.tested(c, name); column != nil {
			column.tested = true
		}
	}
	for _, name := range storyColumns {
		if story := p.find(name); story != nil && !story.tested {
			p.stories = append(p.stories, story)
		}
	}
	p.wvs = c.Codebook == wvs7
	if err := p.chooseTemplates(c); err != nil {
		return err
	}
	if p.untold != nil {
		p.note("personas leave out %s, which the comparison with humans reads", strings.Join(p.untold, ", "))
	}
	p.noteCuts(c)
	p.noteRoles()
	return nil
}

func (p *Pool) chooseTemplates(c Config) error {
	plain, unplaced := p.plainTemplate(func(*column) bool { return false }), p.plainTemplate(p.locates)
	p.anywhere, p.placed = templates{[]template{plain}, []template{plain}}, templates{[]template{unplaced}, []template{unplaced}}
	var words map[string][]string
	placed := c.Persona
	switch p.wording = c.Persona; {
	case c.Persona != "":
	case p.wvs:
		p.wording = cmp.Or(p.without(p.wvsPersona(), p.untell), ordinary)
		placed = p.without(p.wording, p.unplaced)
	case p.anes:
		apart := p.without(anesApart.Replace(anesPersona), p.untell)
		if p.wording, words, placed = anesPersona, anesWords, p.without(apart, p.unplaced); p.untold != nil {
			p.wording = apart
		}
	default:
		p.usePlain(c)
		return nil
	}
	for into, text := range map[*templates]string{&p.anywhere: p.wording, &p.placed: placed} {
		own, err := p.parseTemplate(text, words)
		if err != nil {
			return sim.BadSetting("persona", "%w", err)
		}
		// Values that the template leaves out must stay out of the sample's prompts.
		if into.rows = []template{own}; words == nil {
			into.added = append([]template{{p.story}, own}, into.added...)
		}
	}
	return nil
}

// noteRoles tells of someone who has a role, and a default persona with no story that could say what that means.
func (p *Pool) noteRoles() {
	role, first := p.find("role"), p.rows
	if role == nil || slices.Contains(p.columnsIn(p.wording), role) {
		return
	} else if p.wording == "" {
		first = 0
	}
	for profile := first; profile < p.Profiles(); profile++ {
		if role.at(profile) != nil && p.storyOf(profile) == nil {
			p.note("a role such as %s is a label of the study's, which agents are not told; for one that a model should play, give a persona",
				sim.Line(role.words(role.at(profile)), 40))
			return
		}
	}
}

// noteCuts tells of personas that do not reach a prompt whole.
func (p *Pool) noteCuts(c Config) {
	first, long, wide := 0, 0, 0
	if p.anes && c.Persona == "" || p.wording != "" && p.longestWorded() <= personaLimit {
		first = p.rows
	}
	facts := p.facts(func(*column) bool { return false })
	for profile := first; profile < p.Profiles(); profile++ {
		if utf8.RuneCountInString(p.persona(profile, false)) > personaLimit {
			long++
		}
		if p.wording == "" && utf8.RuneCountInString(facts.render(profile)) > factsLimit {
			wide++
		}
	}
	if long > 0 {
		p.note("personas over %d characters were cut (%d); shorten them", personaLimit, long)
	}
	if wide > 0 {
		p.note("personas whose columns take over %d characters were cut (%d); choose what they say with a persona template", factsLimit, wide)
	}
}

// longestWorded is a length in bytes that no row's persona from a template is over.
func (p *Pool) longestWorded() int {
	const longestNumber = 350 // as spell writes 5e-324
	length := -len(" ")
	for _, sentence := range sentences(p.wording) {
		length += len(strings.TrimSpace(sentence)) + len(" ")
	}
	for _, match := range placeholder.FindAllStringSubmatch(p.wording, -1) {
		c, longest := p.stated(strings.TrimSpace(match[1])), longestNumber
		for _, value := range c.values {
			if _, number := value.(float64); !number || c.Labels != nil {
				longest = max(longest, len(c.words(value)))
			}
		}
		length += longest
	}
	return length
}

// stated returns the column that a name in a template stands for, or nil.
func (p *Pool) stated(name string) *column {
	if isOneOf(name, "name") && p.name != nil {
		return p.name
	}
	return p.find(name)
}

// tested returns the column that holds the answers of that name, or nil.
func (p *Pool) tested(c Config, name string) *column {
	if i := slices.IndexFunc(wvsColumns, func(w wvsColumn) bool { return isOneOf(name, w.source) }); i >= 0 && c.Codebook == wvs7 {
		name = wvsColumns[i].name
	}
	return p.find(name)
}

// States reports whether a persona template of the study's own gives away the answers of that name.
func (p *Pool) States(c Config, name string) bool {
	column := p.tested(c, name)
	return column != nil && slices.Contains(p.columnsIn(c.Persona), column)
}

// columnsIn lists the columns that a template names.
func (p *Pool) columnsIn(text string) (columns []*column) {
	for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
		columns = append(columns, p.find(strings.TrimSpace(match[1])))
	}
	return columns
}

// without drops the sentences of a built-in template that state a column which is to be left out.
func (p *Pool) without(text string, leftOut func(*column) bool) string {
	return strings.Join(slices.DeleteFunc(sentences(text), func(sentence string) bool {
		return slices.ContainsFunc(p.columnsIn(sentence), leftOut)
	}), "")
}

// untell reports whether a column is tested, and notes it if so.
func (p *Pool) untell(c *column) bool {
	if c.tested {
		p.untold = append(p.untold, c.Name)
	}
	return c.tested
}

// usePlain marks the columns that the plain template states of the source's rows, and says which it leaves out.
func (p *Pool) usePlain(c Config) {
	var private, coded []string
	omitted := 0
	for _, column := range p.columns {
		switch {
		case column.tested && (!column.hidden() || isOneOf(column.Name, storyColumns...)):
			p.untold = append(p.untold, column.Name)
		case column.plain() || slices.Contains(p.stories, column):
			column.used.Store(true)
			if !p.unplaced(column) && column.plain() && codeLike.MatchString(column.title()) {
				coded = append(coded, column.Name)
			}
		case column.omitted:
			if !column.private {
				omitted++
			}
		case column.private && column != p.id && !isOneOf(column.Name, c.Weight) && !bookkeeping.MatchString(strcase.ToSnake(column.Name)):
			private = append(private, column.Name)
		}
	}
	if omitted > 0 {
		p.note("%s has too many columns for a persona, which gives people's background and first answers, and leaves out the rest (%d); "+
			"to choose for yourself, write a persona template", c.File, omitted)
	}
	if private != nil {
		p.note("%s: personas leave out %s, which could identify a person; a persona template can state one",
			c.File, sim.Line(strings.Join(private, ", "), 200))
	}
	if coded != nil {
		p.note("personas name the columns %s as they are headed, which a model may not understand; "+
			"give their wording in a codebook's column question, or write a persona template", sim.Line(strings.Join(coded, ", "), 80))
	}
	if c.File != "" && c.Codebook == "" && slices.ContainsFunc(p.columns, looksCoded) {
		p.note("%s: personas give values as the file has them; if its numbers are codes, add a codebook or a persona template", c.File)
	}
}

// looksCoded reports whether a column holds only a few small whole numbers.
func looksCoded(c *column) bool {
	return c.Labels == nil && c.plain() && slices.Contains(c.values, any(1.0)) && !slices.ContainsFunc(c.values, func(cell any) bool {
		x, _ := cell.(float64)
		return x > 9 || x != float64(int(x))
	})
}

var (
	codeLike     = regexp.MustCompile(`^[A-Za-z_.]+\d\w*$`) // as Q12 and V201507x are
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
		goesOn := unicode.IsLower(next) || text[end[0]] == '.' && abbreviation.MatchString(before[max(0, len(before)-8):]) && !strings.HasPrefix(text[end[1]:], "You")
		if !goesOn && strings.Count(before, "{") <= strings.Count(before, "}") {
			found, start = append(found, text[start:end[1]]), end[1]
		}
	}
	return append(found, text[start:])
}

// parseTemplate reads sentences with {column} in them. If words has a column,
// its nth phrase stands for the column's nth label.
func (p *Pool) parseTemplate(text string, words map[string][]string) (template, error) {
	if utf8.RuneCountInString(text) > personaLimit {
		return nil, fmt.Errorf("a persona is at most %d characters; shorten it", personaLimit)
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
			c := p.stated(name)
			if c == nil {
				return nil, noColumn(name, p.ColumnNames())
			}
			if err := c.use(); err != nil {
				return nil, err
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

func (c *column) reworded(words []string) *column {
	labels := slices.Clone(c.Labels)
	for i := range labels {
		labels[i].Text = words[i]
	}
	return &column{Column: Column{Labels: labels}, cells: c.cells}
}

// fill makes a sentence of texts with a column's value between each two.
func fill(between []string, columns ...*column) func(profile int) string {
	return func(profile int) string {
		text := between[0]
		for i, c := range columns {
			value := c.words(c.at(profile))
			if value == "" {
				return ""
			}
			if strings.HasPrefix(between[i+1], ".") || between[i+1] == `".` {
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

// hidden reports whether a column holds no fact for a persona to state, or one that could identify a person.
func (c *column) hidden() bool {
	return c.private || bookkeeping.MatchString(strcase.ToSnake(c.Name)) && !isOneOf(c.Name, "party_id") ||
		isOneOf(c.Name, nameColumns...) || isOneOf(c.Name, storyColumns...)
}

// plain reports whether the plain template has a sentence for the column.
func (c *column) plain() bool { return !c.hidden() && !c.tested && !c.omitted }

// plainTemplate gives the name, any free text, and the facts.
func (p *Pool) plainTemplate(leftOut func(*column) bool) template {
	var t template
	if p.name != nil {
		t = append(t, fill([]string{"Your name is ", "."}, p.name))
	}
	facts := p.facts(leftOut)
	return append(t, p.story, func(profile int) string { return sim.Line(facts.render(profile), factsLimit) })
}

var secondPerson = regexp.MustCompile(`^You(r|'re|’re)?\s`)

// story is a profile's free text, framed unless it already addresses the agent.
func (p *Pool) story(profile int) string {
	c := p.storyOf(profile)
	if c == nil {
		return ""
	}
	text := spell(c.at(profile))
	if secondPerson.MatchString(text) {
		return text
	}
	return `This describes you: "` + text + `"`
}
