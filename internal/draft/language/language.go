// Package language names the language of a draft's sources, in English.
package language

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

// Stated is what a study says of a language: nothing for English, which its prompts are in.
func Stated(name string) string {
	if strings.Contains(name, "English") {
		return ""
	}
	return name
}

// names gives a language's English name by that name, its own name or its two-letter code, all in lower case.
var names = sync.OnceValue(func() map[string]string {
	names := map[string]string{"mandarin": "Chinese", "cantonese": "Cantonese", "farsi": "Persian", "bengali": "Bengali", "tagalog": "Filipino"}
	for i := range 26 * 26 {
		code := string([]rune{'a' + rune(i/26), 'a' + rune(i%26)})
		if tag, err := language.Parse(code); err == nil {
			name := display.English.Languages().Name(tag)
			names[code], names[strings.ToLower(name)], names[strings.ToLower(display.Self.Name(tag))] = name, name, name
		}
	}
	delete(names, "")
	names["filipino"], names["norwegian"] = "Filipino", "Norwegian"
	return names
})

var (
	regional  = regexp.MustCompile(`^([a-z]{2})[-_]\w+$`)
	varieties = []string{"Simplified", "Traditional", "Brazilian", "European", "Swiss"}
)

// Named reads a model's answer, such as "German", "de-AT" or "Chinese (Traditional)". It is empty if that names no language.
func Named(answer string) string {
	const mostWords, codeLength = 4, 2
	answer = strings.ToLower(strings.TrimSpace(answer))
	if name := names()[regional.ReplaceAllString(answer, "$1")]; name != "" {
		return name
	}
	words := strings.FieldsFunc(answer, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
	i := slices.IndexFunc(words, func(word string) bool { return len(word) > codeLength && names()[word] != "" })
	if i < 0 || len(words) > mostWords {
		return ""
	}
	for _, variety := range varieties {
		if slices.Contains(words, strings.ToLower(variety)) {
			return variety + " " + names()[words[i]]
		}
	}
	return names()[words[i]]
}

// ownScripts are those that all but settle a language. Latin, Cyrillic, Arabic and Devanagari do not.
var ownScripts = []struct {
	name   string
	tables []*unicode.RangeTable
}{
	{"Chinese", []*unicode.RangeTable{unicode.Han}}, {"Japanese", []*unicode.RangeTable{unicode.Hiragana, unicode.Katakana}},
	{"Korean", []*unicode.RangeTable{unicode.Hangul}}, {"Thai", []*unicode.RangeTable{unicode.Thai}},
	{"Greek", []*unicode.RangeTable{unicode.Greek}}, {"Hebrew", []*unicode.RangeTable{unicode.Hebrew}},
	{"Georgian", []*unicode.RangeTable{unicode.Georgian}}, {"Armenian", []*unicode.RangeTable{unicode.Armenian}},
}

// OfScript names the language of texts if most of their letters are in a script that tells it, and is otherwise empty.
func OfScript(texts ...string) string {
	const han, kana = 0, 1
	counts, letters := make([]int, len(ownScripts)), 0
	for _, text := range texts {
		for _, r := range text {
			if !unicode.IsLetter(r) {
				continue
			}
			letters++
			for i := 0; r > unicode.MaxLatin1 && i < len(counts); i++ {
				if unicode.In(r, ownScripts[i].tables...) {
					counts[i]++
				}
			}
		}
	}
	if 10*counts[kana] > counts[han] { // Japanese is written in both
		counts[han], counts[kana] = 0, counts[han]+counts[kana]
	}
	if most := slices.Max(counts); 2*most > letters {
		return ownScripts[slices.Index(counts, most)].name
	}
	return ""
}
