package people

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/throng/throng/sim"
)

// A gender picks a list of given names.
type gender uint8

const (
	unknown gender = iota
	female
	male
)

func genderOf(value string) gender {
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "f", "female", "woman", "women", "girl", "女", "女性", "mujer", "femenino", "femme", "weiblich":
		return female
	case "m", "male", "man", "men", "boy", "男", "男性", "hombre", "masculino", "homme", "männlich":
		return male
	}
	return unknown
}

// A nameBook holds one language's names. No given name is in two lists, and the number of
// family names is a prime that divides no list's length, so that counting through both meets every pair.
type nameBook struct {
	language    *regexp.Regexp // matches a study's language
	given       [3][]string    // by gender
	family      []string
	familyFirst bool // and with no spaces
}

// The strides through the lists, which keep neighbours' names unalike. They are primes that divide no list's length.
const givenStride, familyStride = 37, 59

// name is different for each number. Once the pairs are used up, names gain further family names.
func (b *nameBook) name(g gender, number uint64) string {
	givens, families := uint64(len(b.given[g])), uint64(len(b.family))
	given, own := b.given[g][number*givenStride%givens], number*familyStride%families
	space := " "
	if b.familyFirst {
		space = ""
	}
	family := b.family[own]
	for round := number / (givens * families); round > 0; round = (round - 1) / (families - 1) {
		family = b.family[(own+1+(round-1)%(families-1))%families] + space + family
	}
	if b.familyFirst {
		return family + given
	}
	return given + space + family
}

// bookFor is the book of a study's language, or else the English one.
func bookFor(language string) *nameBook {
	return nameBooks[max(slices.IndexFunc(nameBooks, func(b *nameBook) bool { return b.language.MatchString(language) }), 0)]
}

// PlainName draws an English name. The gender may be "".
func PlainName(gender string, r *sim.Rand) string { return NameIn("", gender, r) }

// NameIn draws a name of a language, or an English one if there are none of that.
func NameIn(language, gender string, r *sim.Rand) string {
	b, g := bookFor(language), genderOf(gender)
	return b.name(g, uint64(r.IntN(len(b.given[g])*len(b.family))))
}

// findGenders notes the gender of each profile whose persona states one, so that a name tells no more than the persona does.
func (p *Pool) findGenders() {
	p.genders = make([]gender, p.Profiles())
	worded := p.columnsIn(p.wording)
	for _, c := range []*column{p.find("sex"), p.find("gender")} {
		if c == nil {
			continue
		}
		first := p.rows
		if slices.Contains(worded, c) || p.wording == "" && c.plain() {
			first = 0
		}
		for profile := first; profile < len(p.genders); profile++ {
			if c.at(profile) != nil {
				p.genders[profile] = genderOf(c.words(c.at(profile)))
			}
		}
	}
}

// nameLength is the most characters of a name.
const nameLength = 80

// Name is the name that the agent's row gives it, on one line, or else its [Population.DefaultName].
func (p *Population) Name(a sim.Agent) string {
	if name := p.GivenName(a); name != "" {
		return name
	}
	return p.DefaultName(a)
}

// GivenName is the name in the agent's profile, or "".
func (p *Population) GivenName(a sim.Agent) string {
	if p.name == nil {
		return ""
	}
	return sim.Line(spell(p.name.shown(p.cell(a, p.name))), nameLength)
}

// DefaultName is computed from the agent's id and gender. No other agent has it, by default or from a row.
func (p *Population) DefaultName(a sim.Agent) string {
	for number := uint64(a); ; number += uint64(p.Len()) {
		if name := p.book.name(p.genders[p.Row(a)], number); p.name == nil || p.names()[name] == nil {
			return name
		}
	}
}

// A Register keeps names distinct, whatever their case. It counts how often each was asked for.
type Register map[string]int

// Claim returns the name if it is free, and otherwise the name with a middle
// initial or, once those run out, a number.
func (r Register) Claim(name string) string {
	key, free := strings.ToLower(name), name
	for r[strings.ToLower(free)] > 0 {
		if given, rest, ok := strings.Cut(name, " "); ok && r[key] <= 26 {
			free = fmt.Sprintf("%s %c. %s", given, 'A'+r[key]-1, rest)
		} else {
			free = fmt.Sprint(name, " ", r[key]+1)
		}
		r[key]++
	}
	r[strings.ToLower(free)] = 1
	return free
}
