package mind_test

import (
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/throng/throng/examples"
	"github.com/throng/throng/internal/design"
	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/test/studytest"
)

const poll = "probes.q={ask: Q?, choices: [yes, no], sample: 5}"

func TestASurrogateAloneIsNamedStoredAndNeedsNoKey(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "")
	r := runSmall(t, nil, "mind.model=openai/gpt-4o")
	r.Want(minds, "surrogate")
	r.Want("SELECT mind, name FROM runs, inputs", "surrogate example:fidelity.surrogate|example:fidelity.surrogate")
	if notes := strings.Join(r.Analyse().Notes, "\n"); !strings.Contains(notes, "mind.model has no effect") || !strings.Contains(notes, "built-in rules") {
		t.Errorf("the notes are %s", notes)
	}
	if text := r.Page(); !strings.Contains(text, "made by surrogate example:") || strings.Contains(text, "made by rules") || strings.Contains(text, "by the language model") {
		t.Error("the report misnames its mind")
	}
}

func TestRoutesTakeDecisionsByKindAndAgent(t *testing.T) {
	content, _ := examples.Files.ReadFile("fidelity.surrogate")
	other := strings.Replace(studytest.Write(t, "", "b.surrogate", string(content)), "study.yaml", "b.surrogate", 1)
	r := runSmall(t, nonLinear(t), poll, `mind.routes={polls: {kind: probes, model: rules}, elders: {where: age > 60},
		young: {where: age < 30, surrogate: "`+other+`"}}`)
	r.Want("SELECT DISTINCT world, mind FROM decisions ORDER BY 1, 2", "opinion|compatible/fake; opinion|surrogate; opinion|surrogate "+other+"; probes|rules")
	r.Want("SELECT DISTINCT profile ->> 'age' > 60, call IS NOT NULL FROM events JOIN agents USING (run, agent) WHERE world = 'opinion' ORDER BY 1", "0|0; 1|1")
	r.Want("SELECT sum(count) FROM decisions WHERE mind = 'compatible/fake'", r.Text("SELECT count(*) FROM calls WHERE run = 1"))
}

func TestSharesAreNestedAndTheirEndsAreOneMind(t *testing.T) {
	server := nonLinear(t)
	share := func(share string) studytest.Results { return runSmall(t, server, "mind.routes.teacher.share="+share) }
	const asked = "SELECT DISTINCT step, agent FROM calls WHERE run = 1"
	quarter, half := share("0.25"), share("0.5")
	if a, b := shareOf(quarter, "compatible/fake"), shareOf(half, "compatible/fake"); !(math.Abs(a-0.25) <= 0.07) || !(math.Abs(b-0.5) <= 0.07) {
		t.Errorf("the teacher got %.2f and %.2f", a, b)
	}
	larger := half.Rows(asked)
	if slices.ContainsFunc(quarter.Rows(asked), func(row string) bool { return !slices.Contains(larger, row) }) {
		t.Error("the smaller share is not within the larger")
	}
	if share("1").Hashes() != runSmall(t, server, "mind.surrogate=").Hashes() || runSmall(t, nil, "mind.routes.teacher.share=0").Hashes() != runSmall(t, nil).Hashes() {
		t.Error("a share of 1 is not the teacher's run, or one of 0 the surrogate's")
	}
	// This route splits every batch, and gives both parts to the same mind.
	if runSmall(t, nil, "mind.routes.same={share: 0.5, surrogate: 'example:fidelity.surrogate'}").Hashes() != runSmall(t, nil).Hashes() {
		t.Error("a surrogate answers a part otherwise than the whole")
	}
}

func TestUncertaintyLeavesTheSurrogateWhatItIsSureOf(t *testing.T) {
	r := runSmall(t, nil, "mind.routes.unsure.uncertainty=0.3", "mind.audit=0.5")
	const unsure = "SELECT count(*) > 0 FROM audits WHERE expected_change BETWEEN 0.32 AND 0.68"
	r.Want(unsure, "0")
	r.Want("SELECT count(*) > 0 FROM audits WHERE expected_change BETWEEN 0.1 AND 0.3", "1")
	runSmall(t, nil, "mind.audit=0.5").Want(unsure, "1")
}

// listener is a server that notes each model it is asked for, and with what key.
func listener(t *testing.T) (*llmtest.Server, func() string) {
	var mu sync.Mutex
	var heard []string
	server := llmtest.New(t, llmtest.Options{Respond: func(_ http.ResponseWriter, r llmtest.Request) bool {
		mu.Lock()
		defer mu.Unlock()
		heard = append(heard, r.Model+":"+r.Header.Get("Authorization"))
		return false
	}})
	return server, func() string { return strings.Join(slices.Compact(slices.Sorted(slices.Values(heard))), " ") }
}

func TestEachModelHasItsOwnAddressKeyAndPrice(t *testing.T) {
	t.Setenv("THRONG_API_KEY", "teachers-key")
	t.Setenv("VLLM_API_KEY", "others-key")
	teacher, teacherHeard := listener(t)
	other, otherHeard := listener(t)
	options := smallOn(teacher, "mind.surrogate=", "mind.temperature=0.5", "mind.price={input: 1, output: 1}", "mind.budget.usd=5", `mind.routes={
		far: {share: 0.3, model: vllm/far, endpoints: "`+other.URL+`", temperature: 2},
		twin: {share: 0.3, model: compatible/twin, endpoints: "`+other.URL+`", price: {input: 0, output: 0}},
		near: {share: 0.5, model: compatible/near, price: {input: 100, output: 100}}}`)
	r := studytest.Run(t, "fidelity", options)
	if a, b := teacherHeard(), otherHeard(); a != "fake:Bearer teachers-key near:Bearer teachers-key" || b != "far: twin:" {
		t.Errorf("the typed address heard %q, and the other %q", a, b)
	}
	r.Want("SELECT model, max(request ->> 'temperature'), round(1e6 * sum(cost_usd) / sum(tokens_in + tokens_out)) FROM calls WHERE run = 1 GROUP BY 1",
		"compatible/fake|0.5|1; compatible/near|0.5|100; compatible/twin|0.5|0; vllm/far|2|0")

	plan, err := load(t, options)
	if err != nil || len(plan.Models()) != 4 {
		t.Fatalf("doctor would not test four models; %v", err)
	}
	e, err := design.EstimateStudy(t.Context(), plan.Plan, 0)
	calls, cost := r.Number("SELECT count(*) FROM calls"), r.Number("SELECT sum(cost_usd) FROM calls")
	if err != nil || calls < e.Calls.Low || calls > e.Calls.High || cost < e.CostUSD.Low || cost > e.CostUSD.High {
		t.Errorf("%g calls and $%g are outside %+v; %v", calls, cost, e, err)
	}
}

func TestBadMixturesAreRefusedAndIdleOnesNoted(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "")
	server := nonLinear(t)
	for want, sets := range map[string][]string{
		"not both":                          {"mind.routes.r={model: rules, surrogate: x}"},
		"names none":                        {"mind.routes.r.temperature=1"},
		"one embeddings model":              {"mind.routes.r={model: ollama/x, embeddings: ollama/y}"},
		"r.uncertainty: this is how unsure": {"mind.surrogate=", "mind.routes.r.uncertainty=0.2"},
		`"opinion.listen"`:                  {"mind.routes.r.kind=opinion.listn"},
		"does not know probes":              {poll, "mind.routes.r={kind: probes, uncertainty: 0.2}"},
		"mind.routes.r.where":               {"mind.routes.r.where=agee > 3"},
		"knows none":                        {"worlds.opinion=", "outcomes=", poll},
		"no file":                           {"mind.surrogate=absent.surrogate"},
		`"fidelity.surrogate"`:              {"mind.surrogate=example:fidelty.surrogate"},
		"mind.surrogate: ":                  {"prompts.opinion.listen=Be stubborn."},
		"set mind.routes.r.price":           {"mind.price={input: 1, output: 1}", "mind.budget.usd=1", "mind.routes.r.model=openai/x"},
		"r.model: openai/x needs a key":     {"mind.routes.r.model=openai/x"},
		"--base-url has no effect":          {"mind.routes.r.model=ollama/x"},

		"mind.routes.b has no effect":      {"mind.routes={a: {kind: opinion}, b: {share: 0.5}}"},
		"mind.surrogate has no effect":     {"mind.routes.a={}"},
		"mind.audit has no effect":         {"mind.surrogate=", "mind.audit=0.1"},
		"mind.retrain_every has no effect": {"mind.audit=0.1", "mind.retrain_every=6"},
		"mind.cache has no effect":         {"mind.surrogate=", "mind.cache=0.9", "steps=1"},
		"was distilled from rules, but":    {"mind.audit=0.1"},
		"no agent meets":                   {"mind.routes.r.where=age > 200"},
	} {
		plan, err := load(t, smallOn(server, sets...))
		var said string
		if err == nil {
			said, err = strings.Join(plan.Analysis.Notes, "\n"), plan.Ready()
		}
		if err != nil {
			said = err.Error()
		}
		if !strings.Contains(said, want) {
			t.Errorf("%v: got %q, want %q", sets, said, want)
		}
	}
}

func TestEverythingAtOnceIsReproduced(t *testing.T) {
	server, other := nonLinear(t), nonLinear(t)
	sets := []string{"replicates=2", "mind.audit=0.3", "mind.retrain_every=2", "mind.cache=0.7", "mind.embeddings=compatible/embedder", poll,
		`mind.routes={old: {where: age > 70, model: vllm/big, endpoints: "` + other.URL + `"}, unsure: {uncertainty: 0.4}, some: {share: 0.2}}`}
	run := func(workers int, more ...string) (string, error) {
		options := smallOn(server, slices.Concat(sets, more)...)
		options.Workers = workers
		return studytest.Try(t, "fidelity", options)
	}
	finished := func(path string, err error) studytest.Results {
		if err != nil {
			t.Fatal(err)
		}
		return studytest.Open(t, path)
	}
	whole := finished(run(1, "mind.concurrency=1"))
	whole.Want(minds, "cache; compatible/fake; surrogate; vllm/big")
	whole.Want("SELECT DISTINCT mind FROM audits ORDER BY 1", "cache; surrogate")
	bare := finished(run(4, "record=metrics"))
	const audits = "SELECT run, step, agent, mind, label, chance FROM audits ORDER BY run, rowid"
	if bare.Want(audits, whole.Text(audits)); bare.Hashes() != whole.Hashes() {
		t.Error("workers or the record level changed a hash")
	}
	// An arm that changes nothing of the mind keeps its cache and its lessons.
	late := finished(run(2, "arms={a: {}, b: {from_step: 3, worlds.opinion.activation: 0.1}}"))
	late.Want("SELECT hash FROM runs WHERE arm = 'b'", whole.Hashes())

	path, err := run(2, "mind.budget.calls=300")
	if !runner.IsPause(err) {
		t.Fatalf("the budget did not pause the study; %v", err)
	}
	options := runner.Options{Sets: []string{"mind.budget.calls=9999", "mind.routes.old.concurrency=5"}}
	drive := func(s *runner.Session, err error) {
		if err == nil {
			defer s.Close()
			err = s.Run(t.Context())
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	drive(runner.Resume(t.Context(), path, options))
	paid := server.Requests() + other.Requests()
	drive(runner.Replay(t.Context(), path, runner.Options{}))
	if studytest.Open(t, path).Hashes() != whole.Hashes() || server.Requests()+other.Requests() != paid {
		t.Error("resuming changed a hash, or replaying made a call")
	}
	if _, err := runner.Resume(t.Context(), path, studytest.Sets("mind.routes.some.share=0.3")); err == nil {
		t.Error("resume let a route's share change")
	}
}

func TestAnArmCanChangeItsMindLate(t *testing.T) {
	r := runSmall(t, nil, "mind.surrogate=", "arms={a: {}, b: {from_step: 3, mind.surrogate: 'example:fidelity.surrogate'}}")
	r.Want("SELECT r.mind, d.mind, min(step) FROM decisions d JOIN runs r USING (run) WHERE arm = 'b' GROUP BY 2",
		"rules, then surrogate example:fidelity.surrogate|rules|0; rules, then surrogate example:fidelity.surrogate|surrogate|3")
}
