package scenario_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/throng/throng/internal/draft/document"
	"github.com/throng/throng/internal/draft/scenario"
	"github.com/throng/throng/internal/draft/scenario/scenariotest"
	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/test/studytest"
)

// A linguist is a scripted model that knows one language besides English, and writes in it only when told to.
type linguist struct {
	language, passage, words string
	extraction               string
	spellings                map[string]string // by the name that it is asked about
}

var (
	chinese = linguist{
		"Chinese", "白河医院院长周文静宣布，急诊室将在五月关闭。护士何大勇反对周文静的决定。", "急诊室不能关闭",
		`{"entities": [{"who": "Zhou Wenjing", "type": "Person", "role": "院长"}, {"who": "何大勇", "type": "Person"}, {"who": "John Doe", "type": "Person"}],
		"facts": [{"from": "何大勇", "relation": "knows", "to": "Zhou Wenjing", "quote": "何大勇反对周文静的决定"}]}`,
		map[string]string{"Zhou Wenjing": "周文静"},
	}
	german = linguist{
		"German", "Die Ärztin Maren Vogt will die Notaufnahme im Mai schließen.", "Die Notaufnahme muss bleiben",
		`{"entities": [{"who": "Maren Vogt", "type": "Person"}], "facts": []}`, nil,
	}
	freeText = regexp.MustCompile(`"(\w+ of [^"]+|A post: by the model|The data should be sold)"`)
)

func (l linguist) answer(r llmtest.Request) string {
	switch asks := func(field string) bool { return strings.Contains(string(r.Schema), `"`+field+`"`) }; {
	case asks("entity_types") && asks("language") && strings.Contains(r.User, l.passage):
		return fmt.Sprintf(`{"language": %q, `, l.language) + scenariotest.Answer(r)[1:]
	case asks("entities"):
		return l.extraction
	case asks("written"):
		_, name, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(r.User), "”?"), "“")
		return fmt.Sprintf(`{"written": %q}`, l.spellings[name])
	case strings.Contains(r.User, "Write in "+l.language):
		return freeText.ReplaceAllString(scenariotest.Answer(r), `"`+l.words+`"`)
	}
	return scenariotest.Answer(r)
}

func (l linguist) draft(t *testing.T, pseudonyms bool) (*scenario.Scenario, error) {
	brief := scenario.Brief{Question: "What now?", Passages: []document.Passage{{Text: l.passage}}, Pseudonyms: pseudonyms}
	return scenario.Make(t.Context(), brief, authorOn(t, llmtest.New(t, llmtest.Options{Answer: l.answer}), nil))
}

func TestAgentsAreWrittenAndPromptedInTheDocumentsLanguage(t *testing.T) {
	for name, l := range map[string]linguist{"周文静": chinese, "Maren Vogt": german} {
		s, err := l.draft(t, false)
		check(t, err)
		r := studytest.Run(t, saved(t, s), studytest.On(llmtest.New(t, llmtest.Options{}), "steps=97", "worlds.twitter.activation=0.1", "worlds.reddit.activation=0"))
		r.Want("SELECT DISTINCT content FROM posts WHERE step = 0", l.words)
		told := "Write all your own words in " + l.language
		r.Want(`SELECT count(*) > 2, min(instr(request, ?) > 0), min(instr(request, ?) > 0) FROM calls JOIN agents USING (run, agent)
			WHERE name = ? AND instr(request, 'You are ' || name)`, "1|1|1", told, "How you write: "+l.words, name)
	}
}

func TestEnglishIsNotStated(t *testing.T) {
	english := linguist{"English", "Doctor Maren Vogt will close the ward.", "Keep the ward", german.extraction, nil}
	if s, err := english.draft(t, false); err != nil || s.Graph.Language != "" {
		t.Error(s, err)
	}
}

func TestAPlainDraftTakesItsLanguageFromTheScript(t *testing.T) {
	s := made(t, scenario.Brief{Question: "What now?", Passages: []document.Passage{{Text: chinese.passage + chinese.passage}}}, scenario.Author{})
	files, err := s.Files("case")
	if check(t, err); !strings.Contains(string(files[len(files)-1].Content), "\nlanguage: \"Chinese\"") {
		t.Errorf("%s", files[len(files)-1].Content)
	}
}

func TestARomanisedPersonIsKept(t *testing.T) {
	stubborn := chinese
	stubborn.spellings = map[string]string{"Zhou Wenjing": "Zhou Wenjing"}
	for name, l := range map[string]linguist{"周文静": chinese, "Zhou Wenjing": stubborn} {
		s, err := l.draft(t, false)
		check(t, err)
		// John Doe is dropped, since the model says that the passage does not name him.
		g, unverified := s.Graph, strings.Count(name, "Zhou")
		if s.Drawn() != 2 || len(g.Facts) != 1 || g.Facts[0].Text != "何大勇 knows "+name || g.Dropped != 1 || g.Romanised != unverified {
			t.Errorf("%s: %+v", name, g)
		}
	}
	stubborn.extraction = strings.Replace(stubborn.extraction, "John Doe", "何大勇", 1)
	if _, err := stubborn.draft(t, true); !errors.Is(err, scenario.ErrUnrenamed) {
		t.Errorf("a real name that was never found would stay: %v", err)
	}
	stubborn.spellings = chinese.spellings
	s, err := stubborn.draft(t, true)
	if check(t, err); regexp.MustCompile(`周文静|何大勇|[A-Z]`).MatchString(s.Graph.Passages[0].Text) {
		t.Errorf("the pseudonyms should be Chinese: %s", s.Graph.Passages[0].Text)
	}
}
