package runner_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/internal/design"
	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/test/shareddata"
	"github.com/throng/throng/internal/test/studytest"
)

var small = []string{"population.size=30", "steps=14", "worlds.twitter.activation=0.5"}

func TestArmsPayOnceForTheirCommonPast(t *testing.T) {
	server := llmtest.New(t, llmtest.Options{})
	alone := studytest.Run(t, "rumour", studytest.On(server, append(small, "replicates=2")...))
	r := studytest.Run(t, "rumour", studytest.On(server, append(small, "replicates=2", `arms={control: {},
		latest: {from_step: 10, worlds.twitter.feed: chronological},
		told: {from_step: 10, timeline+: [{step: 10, do: broadcast, with: {content: The secret is 4711}}]},
		hot: {from_step: 10, mind.temperature: 2, prompts.twitter.visit: Be rash.},
		placebo: {from_step: 10, placebo: true}}`)...))
	const early = "SELECT count(*), count(DISTINCT request) FROM calls WHERE step < 10"
	r.Want(early, alone.Text(early))
	r.Want("SELECT DISTINCT step < 10, count(DISTINCT steps.hash) FROM steps JOIN runs USING (run) WHERE step != 10 GROUP BY seed, step", "1|1; 0|5")
	r.Want("SELECT hash FROM runs WHERE arm = 'control'", alone.Hashes())
	r.Want("SELECT DISTINCT arm FROM calls JOIN runs USING (run) WHERE request LIKE '%4711%'", "told")
	r.Want(`SELECT DISTINCT arm, step >= 10, request LIKE '%Be rash.%' OR purpose != 'twitter.visit' FROM calls JOIN runs USING (run) WHERE request ->> 'temperature' = 2`, "hot|1|1")
}

func TestReplicatesShareNoReply(t *testing.T) {
	study := studytest.Write(t, "population: {add: [{name: Al}]}\nprobes: {q: Why?}\nreplicates: 3\nseed: 7")
	r := studytest.Run(t, study, studytest.On(llmtest.New(t, llmtest.Options{})))
	r.Want("SELECT count(*), count(DISTINCT request), min(seed) FROM calls JOIN runs USING (run)", "3|1|7")
}

func TestRunsShareOneLimitAndOneBudget(t *testing.T) {
	server := llmtest.New(t, llmtest.Options{Latency: func() time.Duration { return 5 * time.Millisecond }})
	study := studytest.Write(t, "population: {builtin: us-adults, size: 2}\nprobes: {q: Why?}\nreplicates: 40")
	_, err := studytest.Try(t, study, studytest.On(server, "mind.concurrency=6", "mind.budget.calls=50"))
	if !runner.IsPause(err) || server.Requests() != 50 || server.MaxInFlight() > 6 || server.MaxInFlight() <= 2 {
		t.Errorf("%d calls, up to %d at once; %v", server.Requests(), server.MaxInFlight(), err)
	}
}

func TestMoreReplicatesOrArmsExtendAFile(t *testing.T) {
	server := llmtest.New(t, llmtest.Options{})
	const arms = "arms={control: {}, latest: {from_step: 10, worlds.twitter.feed: chronological}}"
	whole := studytest.Run(t, "rumour", studytest.On(server, append(small, "replicates=2", arms)...))
	paid, out := server.Requests(), ""
	extend := func(sets ...string) (err error) {
		options := studytest.On(server, append(small, sets...)...)
		options.Out = out
		path, err := studytest.Try(t, "rumour", options)
		if err == nil {
			out = path
		}
		return err
	}
	for _, sets := range [][]string{{"arms={control: {}}"}, {arms}, {arms, "replicates=2"}, {arms, "replicates=2", "outcomes=[{metric: belief.likely, by: gender}]"}} {
		if err := extend(sets...); err != nil {
			t.Fatal(err)
		}
	}
	r := studytest.Open(t, out)
	if r.Want("SELECT hash FROM runs ORDER BY seed, arm", whole.Hashes()); server.Requests() != 2*paid || r.Analyse().Effects[0].By != "gender" {
		t.Errorf("extending cost %d calls, and running at once %d", server.Requests()-paid, paid)
	}
	for want, sets := range map[string][]string{"runs of seed 2": {arms}, "runs of arm latest": {"arms={control: {}}", "replicates=3"}, "other settings": {arms, "replicates=3", "steps=15"}} {
		if err := extend(sets...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEachKeyChangesWhatIsAskedAndTheManifest(t *testing.T) {
	server := llmtest.New(t, llmtest.Options{})
	study := studytest.Write(t, "population: {add: [{name: Al}]}\nworlds: {twitter: {activation: 1}}\nsteps: 2", "prompt.txt", "\ufeffBe kind.\r\nVery.")
	plain := studytest.Run(t, study, studytest.On(server))
	for set, want := range map[string]string{
		"start=2026-03-04 10:00": "Wednesday 4 March 2026, 10:00", "step_length=15m": "2026, 00:15", "mind.temperature=0": `"temperature":0`,
		"prompts.twitter.visit=Be rude.": "Be rude.", "prompts.twitter.visit.file=" + strings.Replace(study, "study.yaml", "prompt.txt", 1): `:"Be kind.\nVery.`,
		"topics.tea={statement: Tea is best, heard: all}": "Tea is best", "mind.max_tokens=77": ":77",
	} {
		r := studytest.Run(t, study, studytest.On(server, set))
		const requests, manifest = "SELECT request FROM calls WHERE run = 1", "SELECT manifest FROM runs"
		if !strings.Contains(r.Text(requests), want) || strings.Contains(plain.Text(requests), want) || r.Text(manifest) == plain.Text(manifest) {
			t.Errorf("%s did not put %q in a request, or left the manifest as it was", set, want)
		}
	}
}

func TestTheEstimateHoldsTheRealTotalOnEveryExample(t *testing.T) {
	shareddata.Long(t)
	checkEstimates(t, true)
}

func TestTheEstimateSpansConditionsMetAndUnmet(t *testing.T) {
	study := studytest.Write(t, `population: {builtin: us-adults, size: 10}
steps: 4
topics: {t: T}
probes: {q: {ask: Q?, scale: [0, 10], steps: [0], where: t < 2}}
timeline: [{when: q.mean > 8, every: 1, do: broadcast, with: {content: Hello}}]`)
	server := llmtest.New(t, llmtest.Options{})
	plan, err := runner.Load(t.Context(), study, runner.Options{Sets: studytest.On(server).Sets})
	if err != nil {
		t.Fatal(err)
	}
	e, err := design.EstimateStudy(t.Context(), plan.Plan, 0)
	if err != nil || len(e.Caveats) != 2 {
		t.Fatalf("the caveats are %q; %v", e.Caveats, err)
	}
	for _, when := range []string{"q.mean > 10", "q.mean >= 0"} {
		calls := studytest.Run(t, study, studytest.On(server, "timeline.0.when="+when)).Number("SELECT count(*) FROM calls")
		if calls < e.Calls.Low || calls > e.Calls.High {
			t.Errorf("when %s it made %g calls, outside %v", when, calls, e.Calls)
		}
	}
}

func TestTheEstimateOfAVastStudyIsMultipliedUp(t *testing.T) {
	plan, err := runner.Load(t.Context(), "billion", runner.Options{Sets: []string{"population.size=1e8", "steps=10", "mind.surrogate=", "mind.model=ollama/any"}})
	if err != nil {
		t.Fatal(err)
	}
	const meetings = 10 * 0.01 * 1.75e8
	if e, err := design.EstimateStudy(t.Context(), plan.Plan, 0); err != nil || !(math.Abs((e.Calls.Low+e.Calls.High)/2/meetings-1) <= 0.25) || len(e.Caveats) != 1 {
		t.Errorf("%v calls, and the caveats %q; %v", e.Calls, e.Caveats, err)
	}
}

// BenchmarkEstimates is the same check on the examples at their full size.
func BenchmarkEstimates(b *testing.B) {
	for b.Loop() {
		checkEstimates(b, false)
	}
}

// smaller cuts each example down to a few hundred calls.
var smaller = map[string]string{
	"autumn":         "population.size=12 steps=36",
	"billion":        "steps=5",
	"bridging":       "population.size=12 steps=26",
	"cascade":        "population.size=4000",
	"charge":         "population.size=50",
	"commute":        "population.size=16",
	"conflict":       "steps=3",
	"conjoint":       "population.size=40",
	"discourse":      "population.size=30 steps=6",
	"correction":     "population.size=50 steps=22",
	"election":       "population.size=20",
	"feeds":          "population.size=20",
	"fidelity":       "population.size=1000 steps=20",
	"gathering":      "",
	"herding":        "population.size=100 steps=8",
	"hurricane":      "population.size=16",
	"panel":          "population.size=12",
	"leaflet":        "population.size=40",
	"leak":           "steps=12 timeline=",
	"million":        "population.size=2000",
	"misinformation": "population.size=100 steps=4",
	"opinion":        "steps=5",
	"outbreak":       "population.size=10 steps=80 outcomes=",
	"polarization":   "population.size=30 steps=14",
	"rumour":         "population.size=30",
	"society":        "population.size=12 steps=48 outcomes= timeline=",
	"tipping":        "steps=2",
	"trust":          "factors= population.size=20",
	"ubi":            "population.size=15 steps=8 worlds.economy.ubi.at=4mo probes.depression.steps= outcomes=",
}

func TestEveryExampleRunsUnderALearnerWithinItsBudget(t *testing.T) {
	shareddata.Long(t)
	const budget = 200
	for name, sets := range smaller {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := llmtest.New(t, llmtest.Options{})
			learning := fmt.Sprintf("replicates=1 mind.learn=true mind.budget.calls=%d %s", budget, sets)
			learning += map[string]string{
				"billion": " population.size=3000 mind.surrogate=", "million": " steps=10", "fidelity": " arms= mind.routes= mind.surrogate=",
			}[name]
			r := studytest.Run(t, name, studytest.On(server, strings.Fields(learning)...))
			if r.Want("SELECT * FROM decisions WHERE status != 'ok' OR mind = 'rules'", ""); server.Requests() > budget {
				t.Errorf("it made %d calls", server.Requests())
			}
		})
	}
}

func checkEstimates(tb testing.TB, shrunk bool) {
	for _, name := range engine.Examples() {
		server := llmtest.New(tb, llmtest.Options{})
		options := studytest.On(server, "mind.price={input: 0.15, output: 0.6}")
		if name == "billion" { // whose surrogate would make no call
			options.Sets = append(options.Sets, "population.size=2000", "steps=10", "mind.surrogate=")
		}
		if name == "million" { // which would make a million calls
			options.Sets = append(options.Sets, "population.size=5000", "steps=10")
		}
		if sets, listed := smaller[name]; !listed {
			tb.Fatalf("give the example %s a reduced size in smaller", name)
		} else if shrunk {
			options.Sets = append(options.Sets, strings.Fields("replicates=1 "+sets)...)
		}
		plan, err := runner.Load(tb.Context(), name, runner.Options{Sets: options.Sets})
		if err != nil {
			tb.Fatal(err)
		}
		e, err := design.EstimateStudy(tb.Context(), plan.Plan, 0)
		if err != nil {
			tb.Fatal(err)
		}
		cost := studytest.Run(tb, name, options).Number("SELECT sum(cost_usd) FROM calls")
		in, out := server.Tokens()
		for what, c := range map[string]struct {
			llm.Range
			real float64
		}{"calls": {e.Calls, float64(server.Requests())}, "tokens in": {e.TokensIn, float64(in)}, "tokens out": {e.TokensOut, float64(out)}, "cost": {*e.CostUSD, cost}} {
			off := (c.Low+c.High)/2/c.real - 1
			report := fmt.Sprintf("%s, %s: %.4g to %.4g against %.4g; the midpoint is off by %+.0f%%", name, what, c.Low, c.High, c.real, 100*off)
			// How much a model writes is its own choice, so only the range is held to that.
			if tb.Log(report); c.real < c.Low || c.real > c.High || !(math.Abs(off) <= 0.25) && what != "tokens out" {
				tb.Error(report)
			}
		}
	}
}

func TestAnEstimateSaysWhenItCannotShrinkAPopulation(t *testing.T) {
	study := studytest.Write(t, "population: {builtin: us-adults}\nrecord: metrics\nprobes: {p: {ask: Well?, sample: 5}}\ntimeline: [{step: 0, agent: 0, do: message, with: {content: Hi}}]")
	for want, sets := range map[string][]string{
		"20000 people was rehearsed, and multiplied up": {"population.size=30000"},
		"All 30000 people were rehearsed":               {"population.size=30000", "timeline.0.agent=29999"},
		"2000000 people are too many to rehearse":       {"population.size=2000000", "timeline.0.agent=29999"},
	} {
		plan, err := runner.Load(t.Context(), study, runner.Options{Sets: sets})
		if err != nil {
			t.Fatal(err)
		}
		if estimate, err := design.EstimateStudy(t.Context(), plan.Plan, 0); !strings.Contains(fmt.Sprint(estimate.Caveats, err), want) {
			t.Errorf("%v gave %v and %v, not %q", sets, estimate.Caveats, err, want)
		}
	}
}
