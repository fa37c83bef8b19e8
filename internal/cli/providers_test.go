package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/design"
	"github.com/throng/throng/internal/draft/scenario/scenariotest"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/llm/prices"
)

var wordedChoice = regexp.MustCompile(`(?m)^- (\w+)$`)

// answerInWords answers the README's study from its prompts, where the server takes no schema.
func answerInWords(r llmtest.Request) string {
	if r.Schema != nil || r.IsProbe() {
		return llmtest.Valid(r)
	} else if reply, ok := r.ReadTexts(aboutTheHospital); ok {
		return reply
	} else if choice := wordedChoice.FindStringSubmatch(r.User); choice != nil {
		return fmt.Sprintf(`{"belief": %q}`, choice[1])
	}
	return `{"reason": "It is late.", "action": "do_nothing", "item": 1, "text": "", "attitudes": {"closure": 5}}`
}

func aboutTheHospital(string) llmtest.Meaning { return llmtest.Meaning{Statement: "hospital", Side: 1} }

func TestTheReadmesModelCommandsWorkOnEachProvider(t *testing.T) {
	var commands [][]string
	for _, block := range readManual(t)["README.md"].blocks {
		for _, c := range (reader{user: &user{T: t}}).commandsIn(block.text) {
			args := c.args
			if i := slices.Index(args, "--model"); i >= 0 || args[0] == "init" {
				if commands = append(commands, args); i >= 0 && args[i+1] != llm.LocalModel && args[i+1] != llm.HostedModel {
					t.Errorf("the README names %s, which messages do not suggest", args[i+1])
				}
			}
		}
	}
	for _, model := range []string{llm.LocalModel, llm.HostedModel} {
		if _, imitated := llmtest.Providers[model]; !imitated {
			t.Errorf("the fake server does not imitate %s", model)
		}
	}
	for model, provider := range llmtest.Providers {
		t.Run(model, func(t *testing.T) {
			u, server := newUser(t), llmtest.New(t, llmtest.Options{Provider: provider, Answer: answerInWords})
			priced, ran := !strings.HasPrefix(model, "compatible/"), false
			for _, args := range commands {
				i := slices.Index(args, "--model")
				if i < 0 {
					u.throng(0, args...)
					continue
				}
				args = append(slices.Clone(args), "--json", "--set", "population.size=10", "--base-url", strings.TrimSuffix(server.URL, "/v1"))
				args[i+1] = model
				p := u.throng(0, args...)
				switch args[0] {
				case "estimate":
					var e design.Estimate
					if err := json.Unmarshal(p.out.Bytes(), &e); err != nil || priced != (e.CostUSD != nil) || priced && (e.CostUSD.Low > 0) != (provider.Key != "") {
						t.Errorf("the estimate is %s", &p.out)
					}
				case "run":
					s := u.summary(p)
					if ran = true; s.Decisions == 0 || s.Failed > 0 || priced != (s.CostUSD != nil) || priced && (*s.CostUSD > 0) != (provider.Key != "") {
						t.Errorf("the run came to %s", &p.out)
					}
					u.results(s.File).Want("SELECT DISTINCT status FROM calls WHERE run IS NOT NULL", "ok")
					u.throng(0, "replay", s.File)
				}
			}
			if !ran {
				t.Error("the README runs no study on a model")
			}
		})
	}
}

func TestTheReportStatesHowEachModelWasAskedAndCharged(t *testing.T) {
	for model, want := range map[string][]string{
		"ollama/qwen3:8b":    {"Calls to ollama/qwen3:8b had temperature 0.6, the reasoning level “none”, and a cap of 400 tokens on a reply."},
		"openai/gpt-6-astra": {"the server’s default temperature, the reasoning level “low”, and a cap of 2,400 tokens on a reply and the reasoning before it"},
		"openai/gpt-6-luna":  {prices.Source() + ": 0.1 in, 0.5 out, 0.01 read from a cache, 0.125 written to a cache; 0.2 in"},
	} {
		t.Run(model, func(t *testing.T) {
			u, server := newUser(t), llmtest.New(t, llmtest.Options{Provider: llmtest.Providers[model]})
			u.throng(0, "run", "study.yaml", "--model", model, "--base-url", server.URL, "--set", "population.size=5")
			u.sees(bytes.NewBuffer(u.read("study.html")), want...)
		})
	}
}

// The model starts to reason at length only once the study is under way.
func TestResumeTakesAHigherCapAndPaysOnce(t *testing.T) {
	u := newUser(t)
	plain, thinker := llmtest.New(t, llmtest.Options{}), llmtest.New(t, llmtest.Options{Provider: llmtest.Provider{Reasoning: 400}})
	arms := []string{"--set", "arms={a: {}, b: {from_step: 4, worlds.twitter.feed: chronological}}", "--set", "population.size=30", "--set", "mind.concurrency=2"}
	want := u.summary(u.throng(0, on(plain, append(arms, "--out", "plain.throng")...)...))
	u.throng(3, on(plain, append(arms, "--set", "mind.budget.calls=50")...)...)
	resume := func(status int, sets ...string) *process {
		args := []string{"resume", "study.throng", "--json", "--base-url", thinker.URL, "--set", "mind.budget.calls=9999"}
		for _, set := range sets {
			args = append(args, "--set", set)
		}
		return u.throng(status, args...)
	}
	u.sees(&resume(3).err, "used up its 400 tokens on reasoning", "--set mind.max_tokens=4000")
	if thinker.Requests() > 20 {
		t.Errorf("it took %d calls to stop", thinker.Requests())
	}
	u.sees(&resume(2, "mind.max_tokens=300").err, "can only raise")
	got := u.summary(resume(0, "mind.max_tokens=4000"))
	if got.Failed > 0 || got.Runs[0].Hash != want.Runs[0].Hash || got.Runs[1].Hash != want.Runs[1].Hash {
		t.Errorf("got %+v, want %+v", got, want)
	}
	u.results("study.throng").Want("SELECT count(*), count(DISTINCT replace(request, ':4000,', ':400,') || step || coalesce(agent, '')) FROM calls WHERE status = 'ok' AND run IS NOT NULL",
		u.results("plain.throng").Text("SELECT count(*), count(*) FROM calls WHERE status = 'ok' AND run IS NOT NULL"))
	u.throng(0, "replay", "study.throng")
	u.sees(bytes.NewBuffer(u.read("study.html")), "a cap of 400 tokens", "a cap of 4,000 tokens")
}

func TestJobsOutsideARunWorkOnAModelThatMustReason(t *testing.T) {
	const model = "gemini/gemini-3.8-flash"
	u := newUser(t)
	with := func(answer func(llmtest.Request) string, args ...string) []string {
		server := llmtest.New(t, llmtest.Options{Provider: llmtest.Providers[model], Answer: answer})
		return append(args, "--model", model, "--base-url", server.URL)
	}
	const budget, unanswered = "--set=mind.budget.usd=5", "SELECT count(*) > 0, sum(status != 'ok'), min(cost_usd) > 0 FROM calls WHERE purpose != 'format'"
	u.sees(&u.throng(0, with(nil, "doctor")...).out, "reasoning level low", "3 of 3")

	u.throng(0, "run", "study.yaml")
	u.throng(0, with(nil, "ask", "study.throng", "Why?", "--sample", "5", budget)...)
	u.throng(0, with(answerOrAnalyse, "ask", "study.throng", "What happened?", budget)...)
	u.results("study.throng").Want(unanswered, "1|0|1")

	u.throng(0, with(scenariotest.Answer, groundLeak(budget)...)...)
	u.results("leak.calls").Want(unanswered, "1|0|1")

	distill := []string{"distill", "opinion", "--samples", "100", "--held-out", "50", "--out", "s.surrogate", "--set", "population.size=50", budget}
	u.sees(&u.throng(3, with(nil, append(distill, "--set", "mind.max_tokens=660")...)...).err, "--set mind.max_tokens=4000")
	u.sees(&u.throng(0, with(nil, append(distill, "--set", "mind.max_tokens=4000")...)...).out, "from 100 answers", "on 50 held-out")
	// Answers that were cut off and now are not change what comes up next, so a reply or two may go unused.
	u.results("s.surrogate.calls").Want("SELECT sum(status = 'ok') BETWEEN 150 AND 153, sum(status = 'truncated') > 0 FROM calls WHERE purpose != 'format'", "1|1")
}
