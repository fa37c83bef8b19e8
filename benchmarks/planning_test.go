package benchmarks

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/throng/throng/internal/design/power"
	"github.com/throng/throng/internal/design/search"
	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/test/studytest"
)

func noError(b *testing.B, err error) {
	if b.Helper(); err != nil {
		b.Fatal(err)
	}
}

// trialOf checks a study for provisional runs in a new file.
func trialOf(b *testing.B, study string, options runner.Options) (*runner.Plan, runner.Driver) {
	options.Out, options.Provisional, options.Force = filepath.Join(filepath.Dir(study), "trial.throng"), runner.Pilot, true
	plan, err := runner.Load(b.Context(), study, options)
	noError(b, err)
	return plan, func(s *runner.Session) error { return s.Run(b.Context()) }
}

// resultsOf runs a study, and leaves no file.
func resultsOf(b *testing.B, study string, options runner.Options) *analysis.Results {
	plan, drive := trialOf(b, study, options)
	session, err := plan.Create()
	noError(b, err)
	results, err := session.Finish(drive)
	noError(b, cmp.Or(err, session.Close(), os.Remove(plan.Out())))
	return results
}

// In each of these the second arm has an effect, and the third differs from the first by chance alone but is tested all the same.
var planned = []struct{ name, study, large string }{
	{"runs", `
population: {builtin: us-adults, size: 150}
network: {generate: small-world, k: 8}
step_length: 1d
steps: 10
record: metrics
worlds: {epidemic: {r0: 3, initial: 15}}
arms: {usual: {}, mild: {worlds.epidemic.r0: 2.4, placebo: true}, same: {worlds.epidemic.r0: 3, placebo: true}}
outcomes: [epidemic.attack_rate]`, "replicates=4000"},
	{"respondents", `
population: {builtin: us-adults, size: 1000}
topics: {library: {statement: The town needs a library, initial: "0"}}
probes: {support: {ask: Do you agree?, choices: [yes, no], topic: library}}
arms: {usual: {}, keen: {topics.library.initial: "0.05", placebo: true}, same: {topics.library.initial: "0", placebo: true}}
outcomes: [support.yes]`, "population.size=100000"},
}

// BenchmarkPower plans a study from a pilot, runs it under other seeds, and counts how often the effect is detected.
// The effect's true size is from one very large study.
func BenchmarkPower(b *testing.B) {
	const trials = 400
	for _, c := range planned {
		b.Run(c.name, func(b *testing.B) {
			study := studytest.Write(b, c.study)
			truth := resultsOf(b, study, studytest.Sets(c.large)).Effects[0]
			detected, sizes := 0.0, []float64{}
			for trial := 1; trial <= trials; trial++ {
				plan, drive := trialOf(b, study, studytest.Sets(fmt.Sprint("seed=", trial*100_000)))
				pilot, err := power.Run(b.Context(), plan, 0, drive)
				noError(b, err)
				advice, err := pilot.Advise(power.Goal{Effects: map[string]float64{"": truth.Estimate}, Power: 0.8})
				noError(b, err)
				sets := slices.Concat(advice.Effects[0].Needed.Sets, []string{fmt.Sprint("seed=", trial*100_000+1000)})
				e := resultsOf(b, study, studytest.Sets(sets...)).Effects[0]
				if sizes = append(sizes, float64(e.N)); e.Verdict == truth.Verdict {
					detected++
				}
			}
			slices.Sort(sizes)
			b.Logf("the effect is %s; plans run from %g to %g units, with a median of %g", truth.Signed(), sizes[0], sizes[trials-1], sizes[trials/2])
			atLeast(b, 100*detected/trials, 75, "%-detected")
			atMost(b, 100*detected/trials, 85, "%-detected")
		})
	}
}

// fieldOf gives 50 offers in a random order, of which the best is 53. The rest are spread evenly from worst to 50.
func fieldOf(worst float64, random *rand.Rand) []float64 {
	offers := []float64{53}
	for i := range 49 {
		offers = append(offers, worst+(50-worst)*float64(i)/48)
	}
	random.Shuffle(len(offers), func(i, j int) { offers[i], offers[j] = offers[j], offers[i] })
	return offers
}

// equalNeed is how many respondents each arm needs for the best to come first nine times in ten, from the reader's known noise.
func equalNeed(worst float64) int {
	return sort.Search(1000, func(n int) bool {
		const draws = 20_000
		random, found := rand.New(rand.NewPCG(1, 1)), 0
		offers := fieldOf(worst, random)
		means := make([]float64, len(offers))
		for range draws {
			for i, offer := range offers {
				means[i] = offer + random.NormFloat64()*studytest.RaterSD/math.Sqrt(float64(n))
			}
			if slices.Index(means, slices.Max(means)) == slices.Index(offers, 53) {
				found++
			}
		}
		return found >= draws*9/10
	})
}

// BenchmarkSearch gives a search a third of the calls that equal arms need, with the winner's own measurement among them.
// Where all the rest are tied no arm is plainly weak, so that field has no target.
func BenchmarkSearch(b *testing.B) {
	const baseline = 45
	for _, field := range []struct {
		name   string
		worst  float64
		trials int
		target float64
	}{{"spread", 30, 100, 90}, {"tied", 50, 30, 0}} {
		need := equalNeed(field.worst)
		each := func(b *testing.B, trials int, picks func(study string, options runner.Options, offerOf func(arm string) float64) string) (percent float64) {
			server := llmtest.New(b, llmtest.Options{Answer: studytest.Rater})
			for trial := 101; trial < 101+trials; trial++ {
				offers := append([]float64{baseline}, fieldOf(field.worst, rand.New(rand.NewPCG(2, uint64(trial))))...)
				offerOf := func(arm string) float64 {
					var i int
					_, err := fmt.Sscanf(arm, "w%d", &i)
					noError(b, err)
					return offers[i]
				}
				if offerOf(picks(studytest.Write(b, studytest.Wordings(need, offers...)), studytest.On(server, fmt.Sprint("seed=", trial*1000)), offerOf)) == 53 {
					percent += 100 / float64(trials)
				}
			}
			b.ReportMetric(float64(server.Requests())/float64(trials), "calls")
			return math.Round(percent)
		}
		b.Run(field.name+"/halving", func(b *testing.B) {
			var fresh, cursed []float64
			covered := 0.0
			atLeast(b, each(b, field.trials, func(study string, options runner.Options, offerOf func(string) float64) string {
				options.Sets = append(options.Sets, fmt.Sprint("mind.budget.calls=", 50*need/3))
				plan, drive := trialOf(b, study, options)
				r, err := search.Run(b.Context(), plan, search.Options{Drive: drive})
				noError(b, cmp.Or(err, os.Remove(plan.Out())))
				truth := offerOf(r.Winner) - baseline
				if fresh, cursed = append(fresh, r.Effect.Estimate-truth), append(cursed, *r.Ranking[0].Mean-baseline-truth); *r.Effect.Low <= truth && truth <= *r.Effect.High {
					covered++
				}
				return r.Winner
			}), field.target, "%-found")
			b.ReportMetric(stat.Mean(fresh, nil), "fresh-bias")
			b.ReportMetric(stat.Mean(cursed, nil), "ranking-bias")
			b.ReportMetric(100*covered/float64(field.trials), "%-covered")
		})
		b.Run(field.name+"/equal", func(b *testing.B) {
			const trials = 30 // only a check on equalNeed, with real runs
			b.ReportMetric(each(b, trials, func(study string, options runner.Options, _ func(string) float64) string {
				options.Sets = append(options.Sets, "arms.w0=")
				return slices.MaxFunc(resultsOf(b, study, options).Levels, func(x, y analysis.Level) int { return cmp.Compare(x.Estimate, y.Estimate) }).Arm
			}), "%-found")
		})
	}
}
