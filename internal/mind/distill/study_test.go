package distill_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/mind/surrogate"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/test/shareddata"
	"github.com/throng/throng/internal/test/studytest"
)

// surrogateFor makes a study's surrogate, and returns the setting that uses it.
// Without a server the teacher is rules.
func surrogateFor(t *testing.T, study string, server *llmtest.Server, samples int, sets ...string) (*surrogate.File, string) {
	t.Helper()
	options := runner.Options{Sets: sets}
	if server != nil {
		options.BaseURLs = []string{server.URL}
		options.Sets = append(options.Sets, "mind.model=compatible/fake")
	}
	file, path := studytest.Distill(t, study, options, samples, samples/4)
	return file, "mind.surrogate=" + path
}

func teacher(t *testing.T, answer func(age int, user string) string) *llmtest.Server {
	return llmtest.New(t, llmtest.Options{Answer: func(r llmtest.Request) string {
		var age int
		if _, _ = fmt.Sscanf(r.User, "You are %d", &age); r.IsProbe() {
			return llmtest.Valid(r)
		}
		return answer(age, r.User)
	}})
}

const adults = "population: {builtin: us-adults, size: 400, persona: 'You are {age} years old.'}\n"

func TestProbesLearnFromPersonAndAttitude(t *testing.T) {
	t.Parallel()
	study := studytest.Write(t, adults+`
topics: {tax: {statement: Taxes should rise, initial: "agent % 2 == 0 ? 1 : -1"}}
probes:
  vote: {ask: "Will you vote?", choices: ["yes", "no"]}
  mood: {ask: "How are you?", scale: [-2, 2]}
`)
	server := teacher(t, func(age int, user string) string {
		if keen := strings.Contains(user, "”: 10"); !strings.Contains(user, "How are you?") { // the second question recalls the first
			return fmt.Sprintf(`{"vote":%q}`, map[bool]string{true: "yes", false: "no"}[keen != (age > 50)])
		}
		return fmt.Sprintf(`{"mood":%d}`, age/20-2)
	})
	_, use := surrogateFor(t, study, server, 400)
	r := studytest.Run(t, study, studytest.Sets(use, "seed=99"))
	r.Want("SELECT DISTINCT mind LIKE '%surrogate%' FROM decisions", "1")
	const right = "SELECT avg(%s) FROM (SELECT *, profile ->> 'age' AS age FROM answers JOIN agents USING (run, agent)) WHERE probe = ?"
	studytest.Near(t, "votes as the teacher's", r.Number(fmt.Sprintf(right, "(value = 'yes') = ((agent % 2 = 0) != (age > 50))"), "vote"), 1, 0.1)
	studytest.Near(t, "moods as the teacher's", r.Number(fmt.Sprintf(right, "value + 0 = age / 20 - 2"), "mood"), 1, 0.15)

	for _, other := range []string{"probes.vote.ask=Will you march?", "topics.tax.statement=Taxes should fall", "probes.mood.scale=[1, 5]", "population.persona=You earn {hh_income}.", "prompts.probes.vote=Be brief."} {
		if _, err := studytest.Try(t, study, studytest.Sets(use, other)); err == nil || !strings.Contains(err.Error(), "was distilled ") {
			t.Errorf("with %s: %v", other, err)
		}
	}
}

const forum = adults + `
steps: 12
network: {generate: barabasi-albert, m: 3}
topics: {tax: {statement: Taxes should rise, initial: "agent % 2 == 0 ? 0.8 : -0.8"}}
worlds: {twitter: {activation: 0.5}}
`

func TestASurrogateOfRulesVisitsAsTheyDo(t *testing.T) {
	t.Parallel()
	study := studytest.Write(t, forum)
	file, use := surrogateFor(t, study, nil, 1200)
	if s := file.Subjects[0].HeldOut; s.Blind() {
		t.Errorf("the page taught it nothing: %v", s)
	}
	const seeds = "replicates=3" // one run's shares stray by some points
	own, learnt := studytest.Run(t, study, studytest.Sets(seeds)), studytest.Run(t, study, studytest.Sets(use, seeds))
	for _, what := range []string{"action = 'do_nothing'", "action = 'create_post'", "action = 'like_post'", "action = 'repost'", "NOT ok"} {
		query := "SELECT avg(" + what + ") FROM events WHERE world = 'twitter'"
		studytest.Near(t, what, learnt.Number(query), own.Number(query), 0.05)
	}
}

func TestGamesLearnAmounts(t *testing.T) {
	shareddata.Long(t)
	t.Parallel()
	study := studytest.Write(t, adults+"worlds: {game: {type: trust}}")
	server := teacher(t, func(age int, user string) string {
		var sent int
		if _, scene, ok := strings.Cut(user, "stranger sent $"); ok {
			_, _ = fmt.Sscan(strings.ReplaceAll(scene, ",", " "), &sent)
			return fmt.Sprintf(`{"reason":"r","amount":%d}`, sent)
		}
		return fmt.Sprintf(`{"reason":"r","amount":%d}`, 2+6*min(age/50, 1))
	})
	_, use := surrogateFor(t, study, server, 300)
	r := studytest.Run(t, study, studytest.Sets(use))
	studytest.Near(t, "returns of what was sent", r.Number("SELECT avg(data ->> 'profit' = 0) FROM events WHERE action = 'return'"), 1, 0.05)
	studytest.Near(t, "sent by the old", r.Number("SELECT avg(data ->> 'sent') FROM events JOIN agents USING (run, agent) WHERE action = 'send' AND profile ->> 'age' > 55"), 8, 0.5)
}

func TestEachTopicGetsItsOwnNetwork(t *testing.T) {
	t.Parallel()
	study := studytest.Write(t, adults+`
steps: 5
network: {generate: barabasi-albert, m: 3}
worlds: {opinion: {activation: 1}}
arms: {cats: {worlds.opinion.topic: Cats are best}, dogs: {worlds.opinion.topic: Dogs are best}}
`)
	catLover := teacher(t, func(_ int, user string) string {
		return fmt.Sprintf(`{"stance":%q}`, map[bool]string{true: "agree", false: "disagree"}[strings.Contains(user, "Cats")])
	})
	_, use := surrogateFor(t, study, catLover, 100)
	studytest.Run(t, study, studytest.Sets(use)).Want(
		"SELECT arm, value > 0.5 FROM metrics JOIN runs USING (run) WHERE name = 'opinion.listeners.agree' AND step = 4 ORDER BY arm", "cats|1; dogs|0")
}
