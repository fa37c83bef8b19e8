package people

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/lib/suggest"
	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/sim"
)

// Placeholders are the names that a study's text can put in braces.
type Placeholders struct {
	names, keys []string // keys are the names' table.Key
	values      []placeholderValue
	notes       []string
}

type placeholderValue struct {
	name    string
	of      func(sim.Agent) string // "" if it is missing
	lacking func() bool            // whether it may be missing for someone
	column  bool                   // agents of one profile share it
	use     func() error           // if set, is called when a text names it
	offered bool                   // it can change during a run
}

func namePlaceholder(of func(sim.Agent) string, profiled bool) placeholderValue {
	return placeholderValue{name: "name", of: of, lacking: func() bool { return false }, column: profiled}
}

// Placeholders gives {name} and each column, generated ones included.
func (p *Population) Placeholders() *Placeholders {
	all := &Placeholders{}
	all.add(namePlaceholder(p.Name, !p.Drawn() || p.Generates() || p.name != nil && !p.name.some(0, p.rows, absent)))
	for i, c := range p.columns {
		first := 0
		if i >= len(p.columns)-p.generated {
			first = p.rows // only the added people get no life
		}
		blank := func(cell any) bool { list, isList := cell.([]any); return cell == nil || isList && len(list) == 0 }
		of := func(a sim.Agent) string { return c.words(p.cell(a, c)) }
		all.add(placeholderValue{name: c.Name, of: of, lacking: func() bool { return c.some(first, p.Profiles(), blank) }, column: true, use: c.use})
	}
	return all
}

// PlaceholdersOf rebuilds [Population.Placeholders] from a stored run.
func PlaceholdersOf(names []string, scope formula.Scope) *Placeholders {
	all := &Placeholders{}
	all.add(namePlaceholder(func(a sim.Agent) string { return names[a] }, false))
	for _, v := range slices.Backward(scope) {
		all.Define(v, false)
	}
	return all
}

// Define adds a variable, such as a treatment. lacking says that some agents have no value of it.
func (all *Placeholders) Define(v formula.Variable, lacking bool) {
	of := func(a sim.Agent) string { return spell(Column{Labels: v.Labels}.shown(v.Get(int(a)))) }
	all.add(placeholderValue{name: v.Name, of: of, lacking: func() bool { return lacking }})
}

// Copy returns placeholders that can be added to, with no notes yet.
func (all *Placeholders) Copy() *Placeholders {
	return &Placeholders{names: slices.Clone(all.names), keys: slices.Clone(all.keys), values: slices.Clone(all.values)}
}

// Offer adds a value that changes during a run, unless its name is taken. use is called when a text names it.
func (all *Placeholders) Offer(name string, of func(sim.Agent) string, use func() error) {
	if !slices.Contains(all.keys, table.Key(name)) {
		all.add(placeholderValue{name: name, of: of, lacking: func() bool { return false }, use: use, offered: true})
	}
}

// Hide frees a name.
func (all *Placeholders) Hide(name string) {
	for i := table.Find(all.names, name); i >= 0; i = table.Find(all.names, name) {
		all.names, all.keys, all.values = slices.Delete(all.names, i, i+1), slices.Delete(all.keys, i, i+1), slices.Delete(all.values, i, i+1)
	}
}

func (all *Placeholders) add(value placeholderValue) {
	if !slices.Contains(all.names, value.name) {
		all.names, all.keys, all.values = append(all.names, value.name), append(all.keys, table.Key(value.name)), append(all.values, value)
	}
}

// Notes returns what a user should be told about the texts compiled so far.
func (all *Placeholders) Notes() []string { return all.notes }

func (all *Placeholders) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(all.notes, note) {
		all.notes = append(all.notes, note)
	}
}

// Template implements [sim.Society.Template].
func (all *Placeholders) Template(source string) (func(sim.Agent) string, error) {
	text, err := all.Parse(source)
	if err != nil || text.Fixed() {
		return func(sim.Agent) string { return text.fixed }, err
	}
	var lacking []string
	certain := false
	for _, s := range text.sentences {
		missing := s.lacking()
		lacking = append(lacking, missing...)
		certain = certain || len(missing) == 0 && (len(s.slots) > 0 || strings.TrimSpace(s.between[0]) != "")
	}
	if !certain {
		return nil, fmt.Errorf("some agents have no %s, and would be left with none of this text; give a default, as in {%[1]s ?? unknown}",
			lacking[0])
	}
	for _, name := range lacking {
		all.note("a sentence with {%s} is left out for agents who have no value there; {%[1]s ?? WORDS} gives a default", name)
	}
	return text.Fill, nil
}

// A Text is a study's text with places for an agent's values. It is safe for concurrent use.
type Text struct {
	fixed     string         // the whole text, if it has no such place
	sentences []textSentence // or else these
}

// A textSentence has a slot between each two pieces of fixed text.
type textSentence struct {
	between []string
	slots   []slot
}

type slot struct {
	placeholderValue
	fallback string
}

var (
	braces = regexp.MustCompile(`\{\{\{[^{}\n]*\}\}\}|\{\{[^{}\n]*\}\}|\{[^{}\n]*\}`)
	// nameLike tells a misspelt placeholder from braces that hold something else, such as JSON.
	nameLike = regexp.MustCompile(`^[\pL_][\pL\pM\pN_ .-]*$`)
)

// Parse reads {column} and {column ?? default}. {{column}} stands for the name in braces, and other braces stay as they are.
func (all *Placeholders) Parse(source string) (Text, error) {
	if !braces.MatchString(source) {
		return Text{fixed: source}, nil
	}
	var text Text
	for _, sentence := range sentences(source) {
		s, err := all.parseSentence(sentence)
		if err != nil {
			return Text{}, err
		}
		text.sentences = append(text.sentences, s)
	}
	if !text.any(func(slot) bool { return true }) {
		return Text{fixed: text.Fill(0)}, nil
	}
	return text, nil
}

func (all *Placeholders) parseSentence(sentence string) (s textSentence, _ error) {
	var piece strings.Builder
	done := 0
	for _, at := range braces.FindAllStringIndex(sentence, -1) {
		written := sentence[at[0]:at[1]]
		name, fallback, _ := strings.Cut(strings.Trim(written, "{}"), "??")
		name = strings.TrimSpace(name)
		i := table.Find(all.names, name)
		if i < 0 && !nameLike.MatchString(name) {
			continue
		}
		piece.WriteString(sentence[done:at[0]])
		switch done = at[1]; {
		case strings.HasPrefix(written, "{{"):
			if piece.WriteString(written[1 : len(written)-1]); i >= 0 {
				all.note("{{%s}} is shown as {%[1]s}; for the agent's value, write single braces", name)
			}
		case i < 0:
			return s, fmt.Errorf("%s names no column, treatment or group; %s To show the braces themselves, write {%[1]s}",
				written, endSentence(suggest.Hint(name, all.names)))
		default:
			if use := all.values[i].use; use != nil {
				if err := use(); err != nil {
					return s, err
				}
			}
			s.between = append(s.between, piece.String())
			s.slots = append(s.slots, slot{all.values[i], strings.Trim(fallback, ` "'`)})
			piece.Reset()
		}
	}
	s.between = append(s.between, piece.String()+sentence[done:])
	return s, nil
}

func endSentence(text string) string {
	if strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}

// lacking lists the names that may leave the sentence incomplete.
func (s textSentence) lacking() (names []string) {
	for _, slot := range s.slots {
		if slot.fallback == "" && slot.lacking() {
			names = append(names, slot.name)
		}
	}
	return names
}

func (s slot) fill(a sim.Agent) string { return cmp.Or(sim.Line(s.of(a), personaLimit), s.fallback) }

func (s textSentence) fill(a sim.Agent) (text string, whole bool) {
	text = s.between[0]
	for i, slot := range s.slots {
		value := slot.fill(a)
		if value == "" {
			return "", false
		}
		if strings.HasPrefix(s.between[i+1], ".") {
			value = strings.TrimSuffix(value, ".")
		}
		text += value + s.between[i+1]
	}
	return text, true
}

// Fill words the text for an agent. As in a persona, a sentence with a missing value is left out.
func (t Text) Fill(a sim.Agent) string {
	text := t.fixed
	for _, s := range t.sentences {
		sentence, whole := s.fill(a)
		text += sentence
		if last := s.between[len(s.between)-1]; !whole && text != "" && !strings.HasSuffix(text, "\n") {
			if gap := last[len(strings.TrimRightFunc(last, unicode.IsSpace)):]; gap == "" || strings.Contains(gap, "\n") {
				text = strings.TrimRight(text, " ") + gap // the line still ends here
			}
		}
	}
	return text
}

// Fixed reports whether the text is the same for everyone.
func (t Text) Fixed() bool { return t.sentences == nil }

// Whole reports whether an agent has every value that the text needs.
func (t Text) Whole(a sim.Agent) bool { return !t.any(func(s slot) bool { return s.fill(a) == "" }) }

// Profiled reports whether the text is the same for all agents of one profile.
func (t Text) Profiled() bool { return !t.any(func(s slot) bool { return !s.column }) }

// Offered reports whether the text holds a value that changes during a run.
func (t Text) Offered() bool { return t.any(func(s slot) bool { return s.offered }) }

// Lacking lists the names in the text that have no default, and that some agent has no value of.
func (t Text) Lacking() (names []string) {
	for _, s := range t.sentences {
		names = append(names, s.lacking()...)
	}
	return names
}

func (t Text) any(holds func(slot) bool) bool {
	return slices.ContainsFunc(t.sentences, func(s textSentence) bool { return slices.ContainsFunc(s.slots, holds) })
}
