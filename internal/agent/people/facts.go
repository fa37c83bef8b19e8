package people

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	wording "github.com/dustin/go-humanize/english"
	"github.com/iancoleman/strcase"

	"github.com/throng/throng/internal/lib/formula"
)

// This file words a profile's columns for a persona that has no template.

// phrasings word common columns better than "Your column is".
var phrasings = map[string]string{
	"age":               "You are {} years old.",
	"mbti":              "Your personality type is {}.",
	"interested topics": "You are interested in {}.",
	"interests":         "You are interested in {}.",
}

// titles are the words for the built-in columns, which other sources and added people can have too.
var titles = map[string]string{
	"race_ethnicity": "race or ethnicity", "educ_5cat": "education", "hh_income": "household income", "marital": "marital status",
	"rural_urban": "kind of neighbourhood", "religion_group": "religion", "libcon7": "political outlook", "partyid7": "party",
	"trust_people": "trust in other people", "trust_media": "trust in the media", "trust_experts": "trust in experts",
}

// facts has a sentence for each column that is neither a name, free text nor the role, which is the study's own label.
// The parts of one question share a sentence.
func (p *Pool) facts(leftOut func(*column) bool) (t template) {
	stated := slices.DeleteFunc(slices.Clone(p.columns), func(c *column) bool {
		return !c.plain() || c == p.name || isOneOf(c.Name, "role") || leftOut(c)
	})
	slices.SortStableFunc(stated, func(a, b *column) int { return cmp.Compare(b.lead, a.lead) })
	for len(stated) > 0 {
		question, _ := splitTitle(stated[0].title())
		parts := 1
		for parts < len(stated) && strings.HasPrefix(stated[parts].title(), question+partMark) {
			parts++
		}
		if parts > 1 {
			t = append(t, gridSentence(question, stated[:parts]))
		} else {
			t = append(t, stated[0].sentence())
		}
		stated = stated[parts:]
	}
	return t
}

// title is the best words that there are for what a column holds.
func (c *column) title() string { return cmp.Or(c.question, titles[c.Name], c.Name) }

// partMark is what survey platforms put between a question and one of its rows or boxes.
const partMark = " - "

// splitTitle returns a question and its part, which may be "".
func splitTitle(title string) (question, part string) {
	asked := strings.Index(title, "?"+partMark) + 1
	question, part, _ = strings.Cut(title[asked:], partMark)
	return title[:asked] + question, part
}

// gridSentence words the answers to the rows of a grid, or the boxes that were ticked.
func gridSentence(question string, columns []*column) func(profile int) string {
	return func(profile int) string {
		var answers []string
		for _, c := range columns {
			cell, part := c.at(profile), strings.TrimPrefix(c.title()[len(question):], partMark)
			switch words := c.words(cell); {
			case words == "":
			case words == part || part == "":
				answers = append(answers, `"`+words+`"`)
			default:
				answers = append(answers, `"`+words+`"`+c.scale(cell)+` for "`+strings.TrimSuffix(part, partMark+"Text")+`"`)
			}
		}
		if answers == nil {
			return ""
		}
		return `Asked "` + question + `", you answered ` + wording.WordSeries(answers, "and") + "."
	}
}

// sentence words the column by itself.
func (c *column) sentence() func(profile int) string {
	say := fill(c.phrasing(), c)
	if c.Labels == nil {
		return say
	}
	return func(profile int) string {
		if scale := c.scale(c.at(profile)); scale != "" {
			return strings.TrimSuffix(say(profile), ".") + scale + "."
		}
		return say(profile)
	}
}

// scale explains a bare number that lies between two labelled ends. It is "" for any other cell.
func (c *column) scale(cell any) string {
	const longest = 100
	x, ok := cell.(float64)
	if !ok || len(c.Labels) < 2 {
		return ""
	}
	isBare := func(code float64) bool { _, err := strconv.ParseFloat(c.words(code), 64); return err == nil }
	low, high := c.Labels[0].Code, c.Labels[len(c.Labels)-1].Code
	if x <= low || x >= high || high-low > longest || !isBare(x) || isBare(low) || isBare(high) {
		return ""
	}
	return fmt.Sprintf(" on a scale from %v (%s) to %v (%s)", low, c.words(low), high, c.words(high))
}

var (
	// respondent matches how archives' labels name the person: Age of respondent, Respondent's sex, and the General Social Survey's R's.
	respondent = regexp.MustCompile(`(?i)^(respondent|r)(['’]?s)? +| +of (the )?respondent(, calculated)?$`)
	// notAThing matches wording that cannot follow "Your".
	notAThing = regexp.MustCompile(`(?i)^(how|what|wh(ich|o|y|ere|en|ether)|is|are|do|does|did|has|have|should|can|ever|in|please) |` +
		`\b(you|your|i|my|r) | you$|[,:;(]`)
)

// phrasing gives the words before and after a column's value.
func (c *column) phrasing() []string {
	const longestName = 4 // words
	title := c.title()
	thing := respondent.ReplaceAllString(strings.TrimSuffix(title, ":"), "")
	answersYes := c.question != "" && slices.ContainsFunc(c.Labels, func(l formula.Label) bool { return strings.EqualFold(c.words(l.Code), "yes") })
	if strings.ContainsAny(title, "?？") || len(strings.Fields(thing)) > longestName || strings.Contains(title, partMark) ||
		answersYes || strings.Contains(thing, " ") && notAThing.MatchString(thing) {
		return []string{`Asked "` + title + `", you answered "`, `".`}
	}
	words := strcase.ToDelimited(thing, ' ')
	phrasing, known := phrasings[words]
	if c.Type == formula.List && !known && !c.ticked || slices.Equal(c.Labels, truthLabels) {
		phrasing = `For you, "` + words + `" is {}.`
	} else if !known || c.Labels != nil {
		phrasing = "Your " + words + " is {}."
	}
	return strings.SplitN(phrasing, "{}", 2)
}
