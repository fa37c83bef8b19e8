package cli_test

import (
	"bytes"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/throng/throng/internal/llm/llmtest"
)

func TestValidatePausesAtItsBudgetRepeatsNoCallAndIsCitedByReports(t *testing.T) {
	u, server := newUser(t), llmtest.New(t, llmtest.Options{})
	validate := func(status int, more ...string) *process {
		return u.throng(status, append([]string{"validate", "--model", "compatible/fake", "--size", "10", "--base-url", server.URL}, more...)...)
	}
	u.sees(&validate(3, "--set", "mind.budget.calls=50").err, "the same command")
	printed := validate(0, "--set", "mind.budget.calls=500", "--json").out.Bytes()
	if first := gjson.GetBytes(printed, "tests.0"); first.Get("name").Str != "tax_rich" || first.Get("distance").Num == 0 || first.Get("baseline").Num == 0 {
		t.Errorf("it printed %s", printed)
	}
	u.results("scorecards/compatible-fake.throng").Want("SELECT count(*) BETWEEN 172 AND 175 FROM calls", "1")
	u.throng(0, "replay", "scorecards/compatible-fake.throng")

	before := u.read("scorecards/compatible-fake.throng")
	u.sees(&validate(0, "--model", "rules").out, "compatible/fake", "rules", "side-by-side.html")
	if !bytes.Equal(before, u.read("scorecards/compatible-fake.throng")) {
		t.Error("a finished model was asked again")
	}
	u.sees(bytes.NewBuffer(u.read("scorecards/side-by-side.html")), "compatible/fake", "rules", "Order and wording", "Mei, Xie")
	u.sees(&validate(2, "--size", "12").err, "--force")

	u.throng(0, on(server, "--set", "steps=1")...)
	u.sees(bytes.NewBuffer(u.read("study.html")), "Against published figures on people, compatible/fake")
}

func TestValidateTakesAStudyOnlyIfItHasPeoplesAnswers(t *testing.T) {
	u := newUser(t, "pilot.csv", "belief\nlikely\nlikely\nlikely\nunlikely\n")
	u.sees(&u.throng(2, "validate", "study.yaml", "--model", "rules").err, "no people's answers", "humans:")
	for range 2 {
		u.sees(&u.throng(0, "validate", "study.yaml", "--model", "rules", "--set", "humans=[{probe: belief, file: pilot.csv}]").out,
			"against 0.250 for random answers", "scorecards/study/rules.html")
	}
}
