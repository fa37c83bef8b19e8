package throng_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/view"
	"github.com/throng/throng/internal/test/studytest"
)

// This process has no fishery, as the stock command has none.
func TestTheFisherysFigureIsShownByABuildThatLacksItsWorld(t *testing.T) {
	o := buildFishery(t)
	o.fishery(0, "run study.yaml --set replicates=3 --out figure.throng")
	r := studytest.Open(t, filepath.Join(o.folder, "figure.throng"))
	page := r.Page()
	o.sees(page, "<h2>Fishery</h2>", "Catch by effort", "“many_patrols” raised the stock by", " points.")
	moment := must(view.At(must(analysis.NewReader(r.File)), 1, 0))
	figures := must(moment.WorldFigures(t.Context(), view.Widths{Column: 400, Full: 840}, "fishery"))
	if len(figures) != 1 || !strings.Contains(figures[0].SVG, "days fished in a month") {
		t.Errorf("the dashboard has %.300v", figures)
	}
}

func TestAnOutsideWorldIsLearnedWithNoCodeOfItsOwn(t *testing.T) {
	server := llmtest.New(t, llmtest.Options{Answer: func(r llmtest.Request) string {
		if r.IsProbe() {
			return llmtest.Valid(r)
		}
		days := 2 + 3*strings.Count(r.User, "a woman") + 4*strings.Count(r.User, "30% of those")
		return fmt.Sprintf(`{"reason": "It suits me.", "days": %d}`, days)
	}})
	o := buildFishery(t)
	o.fishery(0, "run study.yaml --out learned.throng --model compatible/fake --base-url "+server.URL+
		" --set replicates=1 --set population.size=100 --set mind.learn=true --set mind.budget.calls=1200")
	r := studytest.Open(t, filepath.Join(o.folder, "learned.throng"))
	const right = `SELECT avg(days = 2 + 3 * (profile ->> 'gender' = 'Female') + 4 * (arm = 'many_patrols' AND step >= 24))
		FROM landings JOIN agents USING (run, agent) JOIN runs USING (run) GROUP BY run ORDER BY 1 LIMIT 1`
	studytest.Near(t, "days as the teacher's, in the worst arm", r.Number(right), 1, 0.05)
	studytest.Near(t, "the surrogate's share", r.Number("SELECT total(count * (mind = 'surrogate')) / total(count) FROM decisions"), 0.93, 0.03)
}
