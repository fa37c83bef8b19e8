package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/draft/document"
	"github.com/throng/throng/internal/draft/knowledge"
	"github.com/throng/throng/sim"
)

// ambiguous stands for a name that several people share.
const ambiguous = "[a name]"

// address matches a link, an email address or a handle. Each may spell a name in any way, so none is kept.
var address = regexp.MustCompile(`(?:https?://|www\.)[!-~]*[\w/]|[\w.+-]*@[\w.-]*\w`)

// rename gives each person in a graph a pseudonym, wherever they are named, and
// counts them. Those among spotted whom the graph lacks are renamed too. Pseudonyms
// are not computed from names, and no key to them is kept.
func rename(g *knowledge.Graph, spotted []knowledge.Entity) int {
	r := renamer{to: map[string]string{}, names: people.Register{}, passages: g.Passages, language: g.Language}
	persons := slices.DeleteFunc(slices.Concat(g.Entities, spotted), func(e knowledge.Entity) bool { return e.Kind != knowledge.Person })
	r.assign(append(persons, speakers(g)...), g.Entities)
	for i := range g.Entities {
		e := &g.Entities[i]
		for j := range e.Aliases {
			e.Aliases[j] = r.replace(e.Aliases[j])
		}
		for key, value := range e.Attributes {
			e.Attributes[key] = r.replace(value)
		}
		if e.Name = r.replace(e.Name); e.Kind == knowledge.Person {
			e.Aliases = nil
		}
	}
	g.Passages = slices.Clone(g.Passages) // which are the caller's
	documents := map[string]string{}      // whose names may hold a person's
	for i := range g.Passages {
		p := &g.Passages[i]
		documents[p.Document] = cmp.Or(documents[p.Document], fmt.Sprint("document ", len(documents)+1))
		p.Document, p.Text = documents[p.Document], r.replace(p.Text)
	}
	for i := range g.Facts {
		f := &g.Facts[i]
		if f.Text, f.Quote = r.replace(f.Text), r.replace(f.Quote); !strings.Contains(g.Passages[f.Passage].Text, f.Quote) {
			f.Quote = g.Passages[f.Passage].Text // it began or ended inside a name
		}
	}
	for _, types := range [][]knowledge.Type{g.EntityTypes, g.RelationTypes} {
		for i := range types {
			types[i].About = r.replace(types[i].About)
		}
	}
	g.Question = r.replace(g.Question)
	return r.count
}

var titledName = regexp.MustCompile(`\S (\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+)$`)

// speakers finds those whom a long title hid, as in "Hall of Famer Ana Ruiz said": a thing does not speak.
func speakers(g *knowledge.Graph) (persons []knowledge.Entity) {
	for _, e := range g.Entities {
		name := titledName.FindStringSubmatch(e.Name)
		if e.Kind == knowledge.Thing && name != nil && slices.ContainsFunc(e.Passages, func(i int) bool { return knowledge.Speaks(e.Name, g.Passages[i].Text) }) {
			persons = append(persons, knowledge.Entity{Name: name[1]})
		}
	}
	return persons
}

type renamer struct {
	passages []document.Passage
	language string
	names    people.Register
	count    int
	to       map[string]string
	byRune   map[rune][]string // the keys of to by their first letter, longest first
}

// assign covers each person's name, aliases and last word, and their first word
// unless something else's name starts with it.
func (r *renamer) assign(persons, all []knowledge.Entity) {
	words, shared := map[string]string{}, map[string]bool{}
	for _, e := range all {
		if first, _, longer := strings.Cut(e.Name, " "); longer && !slices.ContainsFunc(persons, func(p knowledge.Entity) bool { return p.Name == e.Name }) {
			shared[first] = true
		}
	}
	for _, e := range persons {
		pseudonym := r.to[e.Name]
		if pseudonym == "" {
			pseudonym = r.invent()
		}
		for _, name := range append([]string{e.Name}, e.Aliases...) {
			r.to[name] = cmp.Or(r.to[name], pseudonym)
		}
		parts := strings.Fields(e.Name)
		for i, word := range []string{parts[0], parts[len(parts)-1]} {
			if first, _ := utf8.DecodeRuneInString(word); i == 0 && shared[word] || unicode.IsLower(first) || utf8.RuneCountInString(word) < 3 {
				continue
			}
			if other, taken := words[word]; taken && other != pseudonym {
				words[word] = ambiguous
			} else {
				words[word] = pseudonym
			}
		}
	}
	maps.Copy(words, r.to)
	maps.Copy(words, r.inflections(words, all))
	for _, name := range slices.Sorted(maps.Keys(words)) {
		forms := []string{name, strings.ToUpper(name), "#" + strings.ToLower(strings.ReplaceAll(name, " ", ""))}
		if strings.Contains(name, " ") { // one word in small letters may be an ordinary one
			forms = append(forms, strings.ToLower(name))
		}
		for _, form := range forms {
			r.to[form] = words[name]
		}
	}
	r.byRune = map[rune][]string{}
	for _, name := range slices.SortedFunc(maps.Keys(r.to), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }) {
		first, _ := utf8.DecodeRuneInString(name)
		r.byRune[first] = append(r.byRune[first], name)
	}
}

// inflections finds the words that are a name with a short ending, as "Müllers" and
// "Петрова" are, but for those in an institution's name.
func (r *renamer) inflections(names map[string]string, all []knowledge.Entity) map[string]string {
	const shortestStem, longestEnding = 5, 2 // letters
	found := map[string]string{}
	for _, p := range r.passages {
		for word := range strings.FieldsFuncSeq(p.Text, func(c rune) bool { return !unicode.IsLetter(c) }) {
			letters := []rune(word)
			for n := max(shortestStem, len(letters)-longestEnding); n < len(letters) && names[word] == ""; n++ {
				if pseudonym := names[string(letters[:n])]; pseudonym != "" {
					found[word] = pseudonym
				}
			}
		}
	}
	for _, e := range all {
		if words := strings.Fields(e.Name); e.Kind == knowledge.Institution && len(words) > 1 {
			for _, word := range words {
				delete(found, word)
			}
		}
	}
	return found
}

// invent returns a name that is not in the documents.
func (r *renamer) invent() string {
	r.count++
	for random := sim.NewDraws(0, "pseudonyms").For(sim.Agent(r.count), 0); ; {
		name := r.names.Claim(people.NameIn(r.language, "", &random))
		if !slices.ContainsFunc(r.passages, func(p document.Passage) bool { return strings.Contains(p.Text, name) }) {
			return name
		}
	}
}

// replace takes whole words only, where the script has spaces between them.
func (r *renamer) replace(text string) string {
	// In a hashtag, a capital after a small letter starts a word.
	joined := func(a, b rune) bool {
		return unicode.IsLower(a) && unicode.IsLower(b) || unicode.IsUpper(a) && (unicode.IsLower(b) || unicode.IsUpper(b))
	}
	text = address.ReplaceAllString(text, "[an address]")
	var out strings.Builder
	for previous := ' '; text != ""; {
		first, size := utf8.DecodeRuneInString(text)
		i := slices.IndexFunc(r.byRune[first], func(name string) bool {
			rest, found := strings.CutPrefix(text, name)
			last, _ := utf8.DecodeLastRuneInString(name)
			next, _ := utf8.DecodeRuneInString(rest)
			return found && !joined(previous, first) && !joined(last, next)
		})
		if i < 0 {
			out.WriteString(text[:size])
		} else {
			size = len(r.byRune[first][i])
			out.WriteString(r.to[text[:size]])
		}
		previous, text = first, text[size:]
	}
	return out.String()
}
