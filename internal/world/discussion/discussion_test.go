package discussion_test

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/test/studytest"
)

const jury = `
steps: 3
topics: {guilt: {statement: The driver is guilty, heard: all, initial: "agent % 2 == 0 ? 0.6 : -0.6"}}
worlds:
  discussion: {question: Did the driver do it?, topic: guilt}
probes:
  verdict: {ask: "What is your verdict?", choices: [guilty, innocent], topic: guilt, steps: [0, 2]}
`

// reply answers whatever a member is asked: it says some words or, given none, passes, and holds the driver guilty or not.
func reply(r llmtest.Request, words string, guilty bool) string {
	answer := map[string]any{"reason": "", "attitudes": r.Attitudes(map[string]int{"driver": map[bool]int{true: 10}[guilty]})}
	switch {
	case strings.Contains(r.User, "your verdict"):
		answer = map[string]any{"answer": map[bool]string{true: "guilty", false: "innocent"}[guilty]}
	case strings.Contains(r.User, "your turn"):
		answer["action"], answer["text"], answer["says"] = map[bool]string{true: "pass", false: "speak"}[words == ""], words, r.Says(llmtest.Meaning{})
	}
	data, _ := json.Marshal(answer)
	return string(data)
}

// juror is swayed only by hearing of the camera, which member 0 alone knows of.
func juror(member int, r llmtest.Request) string {
	words := "I am not sure."
	if member == 0 {
		words = "A camera saw him."
	}
	return reply(r, words, strings.Contains(r.User, "camera"))
}

// listen runs a study under a reader, and returns the prompts that hold some words.
func listen(t *testing.T, reader studytest.Reader, words string, sets ...string) (r studytest.Results, prompts []string) {
	var mu sync.Mutex
	r = studytest.Read(t, studytest.Panel(t, jury), func(member int, request llmtest.Request) string {
		mu.Lock()
		defer mu.Unlock()
		if strings.Contains(request.User, words) {
			prompts = append(prompts, request.User)
		}
		return reader(member, request)
	}, sets...)
	return r, prompts
}

func TestAnArgumentMovesOnlyTheGroupThatHearsIt(t *testing.T) {
	t.Parallel()
	r, probed := listen(t, juror, "your verdict")
	const own = "(SELECT group_id FROM seats WHERE agent = 0)"
	r.Want("SELECT answers.step, count(*), min(group_id = "+own+") FROM answers JOIN seats USING (agent) WHERE value = 'guilty' GROUP BY 1", "2|8|1")
	r.Want("SELECT min(step), count(*), count(DISTINCT agent) FROM turns WHERE kind = 'remark'", "1|160|80")
	for i, prompt := range probed {
		if after := i >= 80; strings.Contains(prompt, "Did the driver do it?") != after {
			t.Fatalf("a member should know the question after the talk, and not before:\n%s", prompt)
		}
	}
	page := r.Page()
	for _, want := range []string{"from “innocent” to “guilty”</td><td class=\"n\">8</td><td class=\"n\">10%", "stayed at “innocent”", "I am not sure."} {
		if !strings.Contains(page, want) {
			t.Errorf("the report lacks %s", want)
		}
	}
}

func TestEachSpeakerHearsThoseBeforeItInAnOrderDrawnForEachRound(t *testing.T) {
	t.Parallel()
	r, _ := listen(t, func(_ int, r llmtest.Request) string {
		return reply(r, fmt.Sprint(strings.Count(r.User, " said: “")), false)
	}, "", "worlds.discussion.size=4")
	r.Want("SELECT DISTINCT group_concat(text, '' ORDER BY rowid) FROM turns WHERE kind = 'remark' GROUP BY group_id", "01234567")
	const orders = "SELECT group_id, group_concat(agent ORDER BY rowid) AS speakers FROM turns WHERE kind = 'remark' GROUP BY group_id, round"
	if n := r.Number("SELECT count(DISTINCT speakers) FROM (" + orders + ")"); n < 35 {
		t.Errorf("40 rounds have %g orders", n)
	}
}

func TestPromptsKeepTheQuestionAndTheGuideAndDoNotGrow(t *testing.T) {
	t.Parallel()
	_, prompts := listen(t, func(member int, r llmtest.Request) string {
		return reply(r, fmt.Sprint("Point ", member, strings.Repeat(" and more", 90)), false)
	}, "discussing", "worlds.discussion={question: Did the driver do it?, members: agent < 30, size: 0, rounds: 3, guide: [Was it dark?, Was it wet?]}",
		"worlds.discussion.background="+strings.Repeat("A fact. ", 370)+"The end.")
	for i, prompt := range prompts {
		inFull, earlier := strings.Count(prompt, " said: “"), strings.Count(prompt, " said earlier: “")
		want := []string{"Did the driver do it?", "The end."}
		if i < 180 {
			want = append(want, []string{"Was it dark?", "Was it wet?"}[i/90])
		}
		if i >= 30 {
			want = append(want, "You said")
		}
		for _, words := range want {
			if !strings.Contains(prompt, words) {
				t.Fatalf("prompt %d lacks %q:\n%s", i, words, prompt)
			}
		}
		if len(prompt) > 14000 || inFull > 12 || earlier > 12 || i >= 30 && inFull+earlier < 17 {
			t.Fatalf("prompt %d has %d bytes, %d remarks in full and %d earlier", i, len(prompt), inFull, earlier)
		}
	}
	if len(prompts) != 180+30+30 {
		t.Errorf("%d prompts tell of the talk", len(prompts))
	}
}

func TestTheModeratorSumsUpAndPutsTheGuidesQuestion(t *testing.T) {
	t.Parallel()
	next := regexp.MustCompile(`put next: “(.*)”`)
	server := llmtest.New(t, llmtest.Options{Answer: func(r llmtest.Request) string {
		if found := next.FindStringSubmatch(r.User); found != nil {
			return fmt.Sprintf(`{"summary": "%d spoke.", "question": "%s"}`, strings.Count(r.User, " said: “"), found[1])
		} else if _, heard, _ := strings.Cut(r.User, "round with: “"); heard != "" {
			return reply(r, heard[:1], false)
		}
		return llmtest.Valid(r)
	}})
	r := studytest.Run(t, studytest.Panel(t, jury), studytest.On(server, "worlds.discussion.moderator=true", "worlds.discussion.guide=[Dark?, Wet?, Late?]"))
	r.Want("SELECT round, text, count(*) FROM turns WHERE kind = 'moderator' GROUP BY 1, 2", "1|Dark?|10; 2|8 spoke. Wet? Late?|10")
	r.Want("SELECT DISTINCT round, text FROM turns WHERE kind = 'remark'", "1|D; 2|8")
}

func TestABriefingReachesItsGroupsAlone(t *testing.T) {
	t.Parallel()
	r, _ := listen(t, func(_ int, r llmtest.Request) string {
		return reply(r, "", strings.Contains(r.User, "Dr Lee told the group: “He braked late.”"))
	}, "", "timeline=[{step: 1, do: brief, with: {content: He braked late., from: Dr Lee, groups: [2, 5]}}]")
	r.Want("SELECT answers.step, group_id, count(*) FROM answers JOIN seats USING (agent) WHERE value = 'guilty' GROUP BY 1, 2", "2|2|8; 2|5|8")
}

func TestGroupsAreFormedBySizeAndByValue(t *testing.T) {
	t.Parallel()
	for set, want := range map[string]string{
		"size=0":                              "80|",
		"size=30":                             "26|; 27|; 27|",
		"size=0;by=region;members=agent < 50": "30|North; 20|South",
		"size=25;by=guilt > 0":                "20|0; 20|0; 20|1; 20|1",
		`size=0;members=region == "South"`:    "40|",
	} {
		sets := strings.Split("worlds.discussion."+strings.ReplaceAll(set, ";", ";worlds.discussion."), ";")
		r := studytest.Run(t, studytest.Panel(t, jury), studytest.Sets(sets...))
		r.Want("SELECT count(*), shared FROM seats GROUP BY group_id", want)
		r.Want("SELECT count(*) FROM turns WHERE agent NOT IN (SELECT agent FROM seats)", "0")
	}
}

func TestMeasuresOfTalkAndTheirSplits(t *testing.T) {
	t.Parallel()
	r, _ := listen(t, func(member int, r llmtest.Request) string {
		return reply(r, []string{"", "One two", "一二三四五六", "One two"}[member%4], false)
	}, "", "worlds.discussion.size=0", "worlds.discussion.by=agent < 40", "worlds.discussion.members=agent % 20 < 4",
		"outcomes=[{metric: discussion.words, by: discussion.group}]", `probes.verdict.where=discussion.turns > 1`)
	// In each group two members have 0.3 of the words each, four have 0.1 and two have none.
	evenness := -(2*0.3*math.Log(0.3) + 4*0.1*math.Log(0.1)) / math.Log(8)
	for name, want := range map[string]float64{"turns": 24, "passes": 0.25, "words": 10.0 / 3, "evenness": evenness} {
		if got := r.Number("SELECT value FROM metrics WHERE step = 2 AND name = ?", "discussion."+name); math.Abs(got-want) > 1e-9 {
			t.Errorf("%s is %g, not %g", name, got, want)
		}
	}
	r.Want("SELECT step, count(*) FROM answers GROUP BY step", "2|12")
	if levels := r.Analyse().Levels; len(levels) != 2 || math.Abs(levels[1].Estimate-10.0/3) > 1e-9 {
		t.Errorf("words by group are %+v", levels)
	}
}

func TestAMissingAnswerIsNoPass(t *testing.T) {
	t.Parallel()
	var reader studytest.Reader = func(_ int, r llmtest.Request) string { return reply(r, "I am not sure.", false) }
	study := studytest.Panel(t, jury+"outcomes: [discussion.turns, discussion.passes, discussion.words, discussion.evenness]")
	r := studytest.Read(t, study, reader.Refusing("your turn", studytest.Tenth(3)))
	r.WantSameOutcomes(studytest.Read(t, study, reader))
	r.Want("SELECT kind, count(*) FROM turns WHERE agent IS NOT NULL GROUP BY kind", "no answer|16; remark|144")
}

func TestEveryMetricStandsUpToRefusals(t *testing.T) {
	t.Parallel()
	passer := regexp.MustCompile(`You are P\d*[27]\.`)
	reader := func(r llmtest.Request) string {
		if !strings.Contains(r.User, "You are P") {
			return llmtest.Valid(r)
		}
		return reply(r, map[bool]string{true: "I am not sure."}[passer.FindString(r.User) == ""], false)
	}
	studytest.RunWithRefusals(t, studytest.Panel(t, jury), reader, "worlds.discussion.moderator=true", "replicates=4").NoEffect("discussion.*")
}

func TestMembersHearOfATopicOnlyWhenItComesUp(t *testing.T) {
	t.Parallel()
	r := studytest.Run(t, studytest.Panel(t, jury), studytest.Sets("topics.guilt.heard=false", "topics.guilt.initial=0", "worlds.discussion.members=agent < 20",
		"topics.ice={statement: The road was icy, heard: 'false'}", "timeline=[{step: 2, do: brief, with: {content: Frost, topic: ice, stance: 1, groups: 1}}]"))
	r.Want("SELECT name, step FROM metrics WHERE name LIKE '%.heard' AND value > 0 ORDER BY 1, 2", "guilt.heard|1; guilt.heard|2; ice.heard|2")
	r.Want("SELECT value FROM metrics WHERE name = 'guilt.heard' AND step = 2", "0.125")
}

func TestUnderRulesAMajorityPersuadesAndWorkersChangeNothing(t *testing.T) {
	t.Parallel()
	run := func(workers int) studytest.Results {
		return studytest.Run(t, studytest.Panel(t, jury), runner.Options{Workers: workers, Sets: []string{
			`topics.guilt.initial="agent % 8 == 0 ? -0.6 : 0.6"`, "psyche={}", "memory={reflect_every: 1h}", "worlds.discussion.rounds=2", "replicates=2",
		}})
	}
	r := run(1)
	if before, after := r.Number("SELECT avg(value = 'guilty') FROM answers WHERE step = 0"),
		r.Number("SELECT avg(value = 'guilty') FROM answers WHERE step = 2"); after < max(before, 0.9) {
		t.Errorf("%g find him guilty before, and %g after", before, after)
	}
	if other := run(4); r.Hashes() != other.Hashes() {
		t.Error("the hashes differ")
	}
}

func TestTheTranscriptCanBeCoded(t *testing.T) {
	t.Parallel()
	text, member := regexp.MustCompile(`Text (\d+):\n“(.*)”`), regexp.MustCompile(`You are P0\b`)
	server := llmtest.New(t, llmtest.Options{Answer: func(r llmtest.Request) string {
		labels := map[string]string{}
		for _, found := range text.FindAllStringSubmatch(r.User, -1) {
			labels["text_"+found[1]] = map[bool]string{true: "yes", false: "no"}[strings.Contains(found[2], "camera")]
		}
		if data, _ := json.Marshal(labels); len(labels) > 0 {
			return string(data)
		} else if !strings.Contains(r.User, "You are P") {
			return llmtest.Valid(r)
		}
		return juror(map[bool]int{false: 1}[member.MatchString(r.User)], r)
	}})
	const code = "{of: speech, ask: Does it cite evidence?, choices: [yes, no]"
	r := studytest.Run(t, studytest.Panel(t, jury), studytest.On(server, "population.weight=", "codes={said: "+code+"}, met: "+code+", weight: exposure}}",
		"timeline=[{step: 1, do: brief, with: {content: Take your time., groups: 1}}]", "outcomes=[said.yes, met.yes]"))
	r.Want(`SELECT codes.agent, count(*) FROM codes JOIN events ON (events.run, events.step, seq) = (codes.run, codes.step, event)
		WHERE code = 'said' AND codes.value = 'yes' AND data ->> 'text' = text GROUP BY 1`, "0|2")
	want := map[string]float64{"said.yes": 2.0 / 160, "met.yes": 14.0 / (160*7 + 8)}
	for _, level := range r.Analyse().Levels {
		if math.Abs(level.Estimate-want[level.Metric]) > 1e-9 {
			t.Errorf("%s is %g, not %g", level.Metric, level.Estimate, want[level.Metric])
		}
		delete(want, level.Metric)
	}
	if len(want) > 0 {
		t.Errorf("%v have no level", want)
	}
}

func TestTheReportEscapesAndBoundsTheTranscript(t *testing.T) {
	t.Parallel()
	r, _ := listen(t, func(_ int, r llmtest.Request) string { return reply(r, "<script>alert(1)</script>", false) }, "", "worlds.discussion.rounds=3")
	page := r.Page()
	if strings.Contains(page, "<script>alert") || strings.Count(page, "<td>&lt;script&gt;alert") != 117 || !strings.Contains(page, "Not shown: 27 more rows") {
		t.Errorf("the report has %d remarks", strings.Count(page, "alert(1)"))
	}
}

func TestFaultySettingsAreRefused(t *testing.T) {
	t.Parallel()
	for set, want := range map[string]string{
		"worlds.discussion.question=":                                         "question: it is missing or blank",
		"worlds.discussion.question=Is {name}?":                               "the same for everyone",
		"worlds.discussion.topic=gilt":                                        "guilt",
		"worlds.discussion.guide=[Why?, ' ']":                                 "guide.1: it is missing or blank",
		"worlds.discussion.size=1":                                            "nobody to talk to",
		"worlds.discussion.members=agent == 0":                                "needs two members",
		"worlds.discussion.by=regoin":                                         "region",
		"worlds.discussion.from=3":                                            "last step is 2",
		"worlds.discussion.until=0":                                           "starts in step 1",
		"worlds.discussion.talkative=2":                                       "not from 0 to 1",
		"worlds.discussion.size=0;population.size=501":                        "would have 501 members",
		"timeline=[{step: 1, do: brief, with: {content: Hello, groups: 11}}]": "no group 11",
	} {
		if _, err := studytest.Try(t, studytest.Panel(t, jury), studytest.Sets(strings.Split(set, ";")...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, not %q", set, err, want)
		}
	}
}

func TestALearnerTakesOverTheTalk(t *testing.T) {
	t.Parallel()
	r := studytest.Read(t, studytest.Panel(t, jury), func(_ int, r llmtest.Request) string {
		if level, _ := r.Attitude("driver"); level > 5 {
			return reply(r, "He did it, I am sure.", true)
		}
		return reply(r, "", false)
	}, "population.size=1000", "worlds.discussion.moderator=true", "mind.learn=true", "mind.budget.calls=800")
	if calls := r.Number("SELECT count(*) FROM calls"); calls > 800 {
		t.Errorf("it made %g calls", calls)
	}
	r.Want("SELECT * FROM decisions WHERE status != 'ok' OR mind = 'rules'", "")
	if right := r.Number("SELECT avg((kind = 'remark') = (agent % 2 = 0)) FROM turns WHERE agent IS NOT NULL"); right < 0.9 {
		t.Errorf("in %g of turns, those who are sure speak and the rest pass", right)
	}
}
