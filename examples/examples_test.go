package examples_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/test/shareddata"
	"github.com/throng/throng/internal/test/studytest"
)

// These tests are of each example's mechanism: that what its arms change does
// reach the agents and the measures. They do not say what a model will find.

func run(t *testing.T, name string, sets ...string) (studytest.Results, levels) {
	t.Parallel()
	r := studytest.Run(t, name, studytest.Sets(append([]string{"replicates=3"}, sets...)...))
	return r, levels{t, r.Analyse()}
}

type levels struct {
	*testing.T
	*analysis.Results
}

// of returns a metric's mean in "ARM" or "ARM GROUP".
func (l levels) of(metric, place string) float64 {
	for _, level := range l.Levels {
		if level.Metric == metric && strings.TrimSpace(level.Arm+" "+level.Group) == place {
			return level.Estimate
		}
	}
	l.Fatalf("%s has no value in %s", metric, place)
	return 0
}

func (l levels) rise(metric string, places ...string) {
	l.Helper()
	for i, place := range places[1:] {
		if before, after := l.of(metric, places[i]), l.of(metric, place); before >= after {
			l.Errorf("%s is %.3g in %s, and not above that in %s: %.3g", metric, before, places[i], place, after)
		}
	}
}

func TestCascadeIsABroadcastThatFadesAndALabelHoldsItBack(t *testing.T) {
	r, l := run(t, "cascade", "record=metrics")
	l.rise("twitter.cascade_size", "labelled", "nothing")
	if size, breadth := l.of("twitter.cascade_size", "nothing"), l.of("twitter.cascade_breadth", "nothing"); breadth < size/2 || breadth > size-2 {
		t.Errorf("the widest level holds %g of %g accounts", breadth, size)
	}
	const reposts = "SELECT sum(value) FROM metrics JOIN runs USING (run) WHERE arm = 'nothing' AND name = 'twitter.reposts' AND step = ?"
	if first, last := r.Number(reposts, 2), r.Number(reposts, 29)-r.Number(reposts, 26); first < 5*last {
		t.Errorf("there are %g reposts in the first 15 minutes, and %g in the last", first, last)
	}
}

func TestCascadeErrorIsAgainstTheObservedCurve(t *testing.T) {
	r, l := run(t, "cascade", "population=", "population.file="+shareddata.Path(t, "oasis/cascade_users.csv"), "network=", "timeline=", "calibrate=",
		"worlds.twitter.activation=0.1", "worlds.twitter.observed.file="+shareddata.Path(t, "oasis/cascade_truth.json"),
		"arms={busy: {}, idle: {worlds.twitter.activation: 0, worlds.twitter.attention.share: 0}}",
		"topics.story=A web grocer will buy every corner shop", "outcomes=[twitter.error_size]")
	r.Want("SELECT DISTINCT agent, source FROM posts WHERE post = 1", "32|earlier")
	l.rise("twitter.error_size", "busy", "idle")
	size := r.Number("SELECT count(DISTINCT agent) FROM posts WHERE run = 1")
	if size < 5 || size != r.Number("SELECT value FROM metrics WHERE run = 1 AND step = 29 AND name = 'twitter.cascade_size'") {
		t.Errorf("%g accounts posted, which is not the cascade's size", size)
	}
}

func TestHerdingNeedsAShownScoreOrARanking(t *testing.T) {
	t.Parallel()
	// The model likes a first item whose score is positive, and otherwise does nothing.
	follower := llmtest.New(t, llmtest.Options{Answer: func(r llmtest.Request) string {
		_, first, _ := strings.Cut(r.User, "\n1. ")
		first, _, _ = strings.Cut(first, "\n")
		_, shown, _ := strings.Cut(first, "score ")
		score := 0
		if _, _ = fmt.Sscan(shown, &score); r.IsProbe() {
			return llmtest.Valid(r)
		}
		return fmt.Sprintf(`{"reason":"","action":%q,"item":1}`, map[bool]string{true: "like_post", false: "do_nothing"}[score > 0])
	}})
	l := levels{t, studytest.Run(t, "herding", studytest.On(follower, "replicates=1", "steps=10", "population.size=80", "timeline.0.with.rows=3", "timeline.0.until=9")).Analyse()}
	l.rise("reddit.likes", "unranked control", "unranked up")
	l.rise("reddit.score", "hidden down", "hidden control", "hidden up", "shown up")
	if hidden := l.of("reddit.likes", "hidden up"); hidden != 0 {
		t.Errorf("a hidden score drew %g likes", hidden)
	}
}

func TestPolarizationArmsChangeWhoseSideIsSeen(t *testing.T) {
	_, l := run(t, "polarization", "steps=15")
	l.rise("twitter.cross_exposure", "like_minded", "interest", "opposed")
	l.rise("homes.polarization", "opposed", "like_minded")
}

func TestTippingReachGrowsWithTheSeeders(t *testing.T) {
	r, l := run(t, "tipping")
	r.Want("SELECT count(*) FROM posts JOIN runs USING (run) WHERE source = 'timeline' AND kind = 'repost' AND seed = 1 GROUP BY run", "4; 16; 64")
	l.rise("mastodon.reach", "none", "four", "sixteen", "sixty_four")
}

func TestMisinformationIsHeldBackOnlyWhereFlagged(t *testing.T) {
	shareddata.Long(t)
	r, l := run(t, "misinformation", "replicates=8")
	r.Want("SELECT count(*) FROM moderation JOIN posts USING (run, post) WHERE treatment = 'true_item'", "0")
	for _, arm := range []string{"downrank", "remove", "account_bans"} {
		l.rise("twitter.reach", arm+" false_item", "unmoderated false_item")
		l.rise("twitter.reach", arm+" inflammatory", "unmoderated inflammatory")
	}
	l.rise("twitter.banned", "link_bans", "account_bans")
	l.rise("twitter.links_banned", "account_bans", "link_bans")
}

func TestMillionLeavesTheNetworkOnlyUnderTheInterestFeed(t *testing.T) {
	r, l := run(t, "million", "population.size=2000", "steps=30", "worlds.twitter.activation=0.03",
		"worlds.twitter.actions=[like_post, repost, create_post]") // so that follows stay as they began
	r.Want(`SELECT DISTINCT arm FROM runs JOIN (SELECT run, i.agent, p.agent FROM impressions i JOIN posts p USING (run, post)
		EXCEPT SELECT run, follower, followee FROM follows) USING (run)`, "interest")
	l.rise("twitter.reach", "chronological", "interest")
}

func TestMillionDrawsItsShareOfVisitors(t *testing.T) {
	r, _ := run(t, "million", "replicates=1", "population.size=10000", "steps=20", "arms=")
	if visits := r.Number("SELECT max(value) FROM metrics WHERE name = 'twitter.visits'"); !(math.Abs(visits-2000) <= 150) {
		t.Errorf("there were %g visits", visits)
	}
	r.Want("SELECT round(count(*) / 1e4) FROM follows", "10")
}

func TestOpinionFollowsWhereTheInfluencersStart(t *testing.T) {
	r, l := run(t, "opinion")
	r.Want("SELECT arm, count(DISTINCT data ->> 'heard') FROM events JOIN runs USING (run) GROUP BY 1", "agree|2; disagree|2; uniform|3")
	l.rise("opinion.listeners.agree", "disagree", "uniform", "agree")
}

func TestBillionNeedsNoModelAndClaimsNoDifferenceBetweenGroups(t *testing.T) {
	r, l := run(t, "billion", "population.size=20000")
	r.Want("SELECT DISTINCT mind, status, (SELECT count(*) FROM calls) FROM decisions", "surrogate|ok|0")
	if origin := fmt.Sprint(l.Plan.Cells[0].Surrogates); !strings.Contains(origin, "distilled from") {
		t.Errorf("the surrogate's origin is given as %s", origin)
	}
	if len(l.Gaps) != 2 || l.Gaps[0].Low != nil || l.Gaps[1].Verdict != analysis.NoInterval || len(l.Warnings) != 1 {
		t.Errorf("the gaps are %+v, and the warnings %q", l.Gaps, l.Warnings)
	}
}
