package document

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/sentences"
)

const (
	maxWeight = 1200 // of a passage: about 300 tokens
	pageTurn  = "\f"
)

// weight counts characters, and counts three for those that take a token each.
func weight(text string) (sum int) {
	for _, r := range text {
		if sum++; isDense(r) || r >= 0xac00 && unicode.Is(unicode.Hangul, r) {
			sum += 2
		}
	}
	return sum
}

// cut packs paragraphs into passages. Only a paragraph that is too long for a
// passage is divided, and a heading stays with what follows it.
func cut(document string, found extract) (passages []Passage) {
	var text strings.Builder
	page, filled := 1, 0
	flush := func() {
		whole := text.String()
		blank := len(whole) - len(strings.TrimLeft(whole, "\n "+pageTurn))
		passage := Passage{Document: document, Text: strings.TrimSpace(strings.ReplaceAll(whole, pageTurn, ""))}
		if found.paged {
			passage.Page = page + strings.Count(whole[:blank], pageTurn)
		}
		if passage.Text != "" {
			passages = append(passages, passage)
		}
		page += strings.Count(whole, pageTurn)
		text.Reset()
		filled = 0
	}
	for _, section := range withHeadings(found.paragraphs) {
		for _, piece := range pieces(section+"\n\n", 0) {
			if filled+weight(piece) > maxWeight {
				flush()
			}
			text.WriteString(piece)
			filled += weight(piece)
		}
	}
	flush()
	return passages
}

// withHeadings puts each short paragraph that is no sentence before the next.
func withHeadings(paragraphs []string) (sections []string) {
	from := 0
	for i, paragraph := range paragraphs {
		if i+1 == len(paragraphs) || i-from == 3 || weight(paragraph) > 100 || endsSentence(paragraph) {
			sections = append(sections, strings.Join(paragraphs[from:i+1], "\n\n"))
			from = i + 1
		}
	}
	return sections
}

func endsSentence(text string) bool {
	return unicode.Is(unicode.Sentence_Terminal, last(strings.TrimRight(text, `"'”’»)]」』）`)))
}

// splitters divide a text ever more finely, and lose none of it.
var splitters = []func(string) []string{
	splitSentences,
	func(text string) []string { return strings.SplitAfter(text, "\n\n") },
	func(text string) []string { return strings.SplitAfter(text, " ") },
	func(text string) []string { return strings.Split(text, "") },
}

// pieces divides a text until each piece fits in a passage.
func pieces(text string, level int) (all []string) {
	if weight(text) <= maxWeight {
		return []string{text}
	}
	for _, part := range splitters[level](text) {
		all = append(all, pieces(part, level+1)...)
	}
	return all
}

// abbreviation matches the likes of "Mr. ", "Gov. " and "U.S. ", after which
// Unicode's rules would end a sentence.
var abbreviation = regexp.MustCompile(`(^|\PL)(\p{Lu}\p{Ll}{0,3}|vs?|e\.g|i\.e)\. $`)

func splitSentences(text string) (all []string) {
	from := 0
	for sentence := sentences.FromString(text); sentence.Next(); {
		end := sentence.End()
		heading := last(sentence.Value()) == '\n' && !endsSentence(strings.TrimSpace(text[from:end]))
		if end == len(text) || !heading && !abbreviation.MatchString(sentence.Value()) {
			all, from = append(all, text[from:end]), end
		}
	}
	return all
}
