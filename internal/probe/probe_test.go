package probe_test

import (
	"strings"
	"testing"

	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/studytest"
)

const everyKind = `
population: {builtin: us-adults, size: 90}
topics: {t: {statement: Tea is best, initial: "agent < 45 ? 1 : -1", for: [Lovely], against: [Vile]}}
probes:
  pick: {ask: Which?, choices: [tea, milk, coffee], topic: t}
  many: {ask: Which ones?, choices: [hot, iced], multiple: true, topic: t, with: pick}
  rate: {ask: How good?, scale: [1, 3], topic: t, with: pick}
  cups: {ask: How much?, number: [0, 10], topic: t}
  why: {ask: Why?, topic: t}
`

func TestRulesAnswerEveryKindFromTheAttitude(t *testing.T) {
	r := studytest.Run(t, studytest.Write(t, everyKind), studytest.Sets())
	r.Want("SELECT DISTINCT agent < 45, value FROM answers WHERE probe IN ('pick', 'rate', 'why') ORDER BY 1, 2", "0|1; 0|Vile; 0|coffee; 1|3; 1|Lovely; 1|tea")
	r.Want("SELECT name, round(value, 1) FROM metrics WHERE name NOT GLOB 't.*' AND name != 'cups.mean'", "pick.tea|0.5; pick.milk|0; pick.coffee|0.5; many.hot|0.5; many.iced|0.5; rate.mean|2")
	r.Want("SELECT round(avg(number)) FROM answers WHERE probe = 'cups' GROUP BY agent < 45", "0; 10")
}

func TestAModelAnswersSeveralQuestionsInOneCall(t *testing.T) {
	r := studytest.Run(t, studytest.Write(t, everyKind), studytest.On(llmtest.New(t, llmtest.Options{})))
	r.Want("SELECT purpose, count(*) FROM calls WHERE run = 1 GROUP BY 1", "probes.cups|90; probes.pick|90; probes.why|90")
	r.Want(`SELECT count(*) FROM answers a JOIN calls USING (call) WHERE probe != 'many' AND a.status = 'ok'
		AND (value = reply ->> probe OR number = reply ->> probe)`, "360")
	r.Want("SELECT abs(avg(value LIKE '%iced%') - (SELECT value FROM metrics WHERE name = 'many.iced')) < 1e-9 FROM answers WHERE probe = 'many'", "1")
}

func TestEachAgentKeepsItsOwnOrderOfChoices(t *testing.T) {
	study := studytest.Write(t, "population: {builtin: us-adults, size: 90}\nsteps: 2\nprobes: {q: {ask: Which?, choices: [tea, milk, rum], every: 1}}")
	const orders = `SELECT count(DISTINCT shown), count(DISTINCT agent || shown) FROM
		(SELECT agent, substr(text, instr(text, 'Which?')) AS shown FROM (SELECT agent, request ->> '$.messages[1].content' AS text FROM calls WHERE run = 1))`
	server := llmtest.New(t, llmtest.Options{})
	studytest.Run(t, study, studytest.On(server)).Want(orders, "6|90")
	studytest.Run(t, study, studytest.On(server, "probes.q.shuffle=false")).Want(orders, "1|90")
}

func TestWhoIsAskedAndWhen(t *testing.T) {
	r := studytest.Run(t, studytest.Write(t, `population: {builtin: us-adults, size: 200}
steps: 8
probes:
  panel: {ask: A?, every: 3, steps: [0], sample: 20}
  old: {ask: B?, where: age >= 70}
  tenth: {ask: C?, sample: 0.1, where: agent < 100}`), studytest.Sets())
	r.Want("SELECT group_concat(DISTINCT step), count(DISTINCT agent), count(*) FROM answers WHERE probe = 'panel'", "0,2,5,7|20|80")
	r.Want("SELECT agent FROM answers WHERE probe = 'old'", r.Text("SELECT agent FROM agents WHERE profile ->> 'age' >= 70"))
	r.Want("SELECT count(*), max(agent) BETWEEN 20 AND 99 FROM answers WHERE probe = 'tenth'", "10|1")
}

func TestAddingAProbeLeavesEventsAndOtherAnswersAlone(t *testing.T) {
	base := []string{"population.size=40", "steps=12", "worlds.twitter.activation=0.5"}
	server := llmtest.New(t, llmtest.Options{})
	for _, options := range []func(...string) runner.Options{studytest.Sets, func(sets ...string) runner.Options { return studytest.On(server, sets...) }} {
		without := studytest.Run(t, "rumour", options(base...))
		with := studytest.Run(t, "rumour", options(append(base, "probes.mood={ask: How are you?, every: 1}")...))
		for _, query := range []string{"SELECT step, seq, agent, action, target, ok, reason, data FROM events", "SELECT step, agent, value FROM answers WHERE probe = 'belief'"} {
			if with.Text(query) != without.Text(query) || with.Hashes() == without.Hashes() {
				t.Errorf("a probe changed %s", query)
			}
		}
	}
}

func TestFaultyProbes(t *testing.T) {
	unasked := studytest.Write(t, "population: {builtin: us-adults, size: 10}\nprobes: {q: {choices: [a, b]}}")
	if _, err := studytest.Try(t, unasked, studytest.Sets()); err == nil || !strings.Contains(err.Error(), "the question is missing") {
		t.Errorf("a probe with no question gave %v", err)
	}
	for probe, want := range map[string]string{
		"choices: [a, A]": "two different choices", "scale: [5, 1]": "lowest and highest", "scale: [1, 5], choices: [a, b]": "one of choices, scale and number",
		"multiple: true": "apply to choices", "with: nobody": `"nobody"`, "sample: 11": "only 10 agents", "where: agee > 3": `did you mean "age"?`, "steps: [4]": "never comes",
	} {
		study := studytest.Write(t, "population: {builtin: us-adults, size: 10}\nprobes: {q: {ask: Why?, "+probe+"}}")
		if _, err := studytest.Try(t, study, studytest.Sets()); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "study.yaml:2") {
			t.Errorf("%s gave %v", probe, err)
		}
	}
}
