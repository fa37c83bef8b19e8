package knowledge

import (
	"slices"
	"strings"

	"github.com/throng/throng/internal/draft/document"
)

var mentionedWith = Type{Name: "mentioned_with", About: "the two are named in one sentence"}

// Plain drafts a graph with no model: its entities are names, and its facts say which share a sentence.
func Plain(question string, passages []document.Passage) *Graph {
	g := &Graph{Question: question, Source: PlainSource, Language: languageOfScript(passages), Passages: passages}
	g.assemble(readPlainly(passages))
	return g
}

// readPlainly reads each passage, judging its words by their use in all of them.
func readPlainly(passages []document.Passage) []reading {
	words := usage{map[string]int{}, map[string]int{}}
	readings, prose := make([]reading, len(passages)), make([][]phrasing, len(passages))
	var uncased []stretch
	counts := map[string]int{}
	for i, passage := range passages {
		for _, sentence := range sentences(passage.Text) {
			if tokens := tokenise(sentence); !isHeading(sentence, tokens) {
				words.note(tokens)
				for _, t := range tokens {
					counts[t.lower]++
				}
				prose[i] = append(prose[i], phrasing{words, sentence, tokens})
				uncased = append(uncased, stretches(sentence)...)
			} else if strings.Contains(sentence, "(") { // even a heading may spell out an acronym
				names := phrasing{words, sentence, tokens}.names()
				readings[i].addSentence(sentence, slices.DeleteFunc(names, func(m mention) bool { return m.alias == "" }))
			}
		}
	}
	phrases := repeatedPhrases(uncased)
	rare := func(m mention) bool {
		const fewest = 2 // times that a class of people must be named
		return classes[m.name] != "" && counts[m.name] < fewest
	}
	for i := range prose {
		for _, sentence := range prose[i] {
			found := slices.DeleteFunc(sentence.names(), rare)
			for _, s := range stretches(sentence.text) {
				found = append(found, s.phrases(phrases)...)
			}
			readings[i].addSentence(sentence.text, found)
		}
	}
	return readings
}

// addSentence links each mention to the next few, so that a long list does not link all to all.
func (r *reading) addSentence(sentence string, found []mention) {
	const reach = 4
	first := len(r.mentions)
	r.mentions = append(r.mentions, found...)
	for to := first; to < len(r.mentions); to++ {
		for from := max(first, to-reach); from < to; from++ {
			r.links = append(r.links, link{from, to, mentionedWith.Name, sentence})
		}
	}
}
