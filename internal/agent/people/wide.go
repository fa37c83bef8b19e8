package people

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// This file chooses what a default persona says of a survey that has too many columns for it.
// It goes by their headings and labels, so that the others need never be read.

// A topic is one thing about a person that a persona should give first.
type topic struct {
	names []string       // of the columns that hold it in well-known surveys, the best first
	words *regexp.Regexp // in any other column's title, in snake case
}

func topicOf(names, words string) topic {
	return topic{strings.Fields(names), regexp.MustCompile(`(^|_)(` + words + `)(_|$)`)}
}

var background = []topic{
	topicOf("age agea", "age|how_old"),
	topicOf("gender sex gndr", "gender|sex"),
	topicOf("country cntry", "country"),
	topicOf("region", "region"),
	topicOf("domicil", "urban|rural"),
	topicOf("race", "race|ethnicity|ethnic_group"),
	topicOf("marital maritalb", "marital"),
	topicOf("childs", "number_of_children|how_many_children"),
	topicOf("education degree eisced educ", "education(al)?|highest_degree"),
	topicOf("wrkstat mnactic", "employment|(work|labou?r_force)_status|occupation"),
	topicOf("income16 income hinctnta", "income"),
	topicOf("class", "social_class"),
	topicOf("religion relig rlgdnm", "religion|religious"),
	topicOf("polviews lrscale", "ideology|left_right|liberal_(or_)?conservative|political_(scale|views)"),
	topicOf("partyid", "party_(id|identification|affiliation)"),
}

var (
	// ofOthers matches the titles of columns that only touch on a topic.
	ofOthers = regexp.MustCompile(`(^|_)((father|mother|parent|spouse|partner|neighbou?r|friend)s?|child|person|people|when|should|important|` +
		`satisf\w+|agree|same_sex)(_|$)`)
	// fieldwork matches the titles of columns that describe the survey.
	fieldwork = regexp.MustCompile(`(^|_)(interview\w*|questionnaire|sampl(e|ing)|weight|identifi(er|cation_number)|id|version|edition|wave|ballot|` +
		`dataset|consent|flag|check|doi|randomi[sz]\w+|timing)(_|$)`)
)

// chooseFacts says by column which ones the default persona omits, and which it leads with.
func (s *survey) chooseFacts() (omitted []bool, leads []int) {
	omitted, leads = make([]bool, len(s.Header)), make([]int, len(s.Header))
	var headings []heading
	var columns []int
	for i, name := range s.Header {
		omitted[i] = s.Metadata(i)
		c := &column{Column: Column{Name: name}, question: cmp.Or(s.questions[i], s.Question(i)), private: omitted[i] || i == s.ids || i == s.numbers}
		if !c.hidden() && !rowIndex.MatchString(name) {
			headings, columns = append(headings, heading{name, c.title(), s.codebook[i]}), append(columns, i)
		}
	}
	chosen, leading := choose(headings)
	if chosen == nil {
		return omitted, leads
	}
	for _, i := range columns {
		omitted[i] = true
	}
	for n, at := range chosen {
		omitted[columns[at]], leads[columns[at]] = false, max(0, leading-n)
	}
	return omitted, leads
}

// A heading is what is known of a column before its cells are read.
type heading struct {
	name, title string
	labels      map[any]string
}

// length is about how many characters the column's sentence takes.
func (h heading) length() int {
	const wording, unlabelled = 15, 10
	value := unlabelled
	if len(h.labels) > 0 {
		value = 0
		for _, label := range h.labels {
			value += utf8.RuneCountInString(label)
		}
		value /= len(h.labels)
	}
	return wording + utf8.RuneCountInString(h.title) + value
}

// find returns the position of the heading that best gives a topic, or -1. Of several titles, the shortest is the least qualified.
func (t topic) find(headings []heading, titles []string) int {
	for _, name := range t.names {
		if i := slices.IndexFunc(headings, func(h heading) bool { return strings.EqualFold(h.name, name) }); i >= 0 {
			return i
		}
	}
	best := -1
	for i, title := range titles {
		if (best < 0 || len(title) < len(titles[best])) && t.words.MatchString(title) && !ofOthers.MatchString(title) && !fieldwork.MatchString(title) {
			best = i
		}
	}
	return best
}

// choose returns the positions of the headings that a persona has room for: first the background, and then
// those that are put in words, in their order. It is nil if there is room for all.
func choose(headings []heading) (chosen []int, leading int) {
	total := 0
	for _, h := range headings {
		total += h.length()
	}
	if total <= factsLimit {
		return nil, 0
	}
	titles := make([]string, len(headings))
	for i, h := range headings {
		titles[i] = snake(h.title)
	}
	left := factsLimit * 3 / 4 // as some answers are longer than most
	take := func(i int) {
		if i >= 0 && !slices.Contains(chosen, i) && headings[i].length() <= left {
			chosen, left = append(chosen, i), left-headings[i].length()
		}
	}
	for _, t := range background {
		take(t.find(headings, titles))
	}
	leading = len(chosen)
	worded := func(h heading) bool {
		return h.title != h.name || strings.ContainsAny(h.name, " _?？") && !codeLike.MatchString(h.name)
	}
	lacking := leading == 0 && !slices.ContainsFunc(headings, worded)
	for i, h := range headings {
		if (worded(h) || lacking) && !fieldwork.MatchString(titles[i]) {
			if take(i); left < h.length() && len(chosen) > leading {
				break
			}
		}
	}
	return append([]int{}, chosen...), leading
}
