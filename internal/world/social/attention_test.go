package social_test

import (
	"math"
	"strings"
	"testing"

	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/test/studytest"
)

// In broadcast, all follow agent 0 and nobody else, and only its post can bring them.
const broadcast = `
steps: 12
step_length: 10m
population: {builtin: us-adults, size: 1001}
network: {generate: audiences, hub: 1, followers: 0}
worlds:
  twitter: {activation: 0, attention: {minutes: 20, spread: 1}, actions: [like_post]}
timeline:
  - {step: 0, agent: 0, do: create_post, with: {content: Hello}}
`

func TestAPostDrawsItsFollowersAfterLognormalWaits(t *testing.T) {
	r := studytest.Run(t, studytest.Write(t, broadcast+"arms: {all: {}, half: {worlds.twitter.attention.share: 0.5}}"), studytest.Sets())
	for arm, followers := range map[string]float64{"all": 1000, "half": 500} {
		for step, share := range map[int]float64{0: 0.244, 1: 0.5, 5: 0.864, 11: 0.963} {
			const metric = "SELECT value FROM metrics JOIN runs USING (run) WHERE arm = ? AND step = ? AND name = ?"
			visits, reach := r.Number(metric, arm, step, "twitter.visits"), r.Number(metric, arm, step, "twitter.reach")
			if math.Abs(visits-share*followers) > 50 || reach != visits {
				t.Errorf("%s: by step %d, %g came and %g saw the post; want about %g", arm, step, visits, reach, share*followers)
			}
		}
	}
}

func TestOnlyAPostThatCanStillBeShownDrawsAFollower(t *testing.T) {
	const visits = "SELECT max(value) FROM metrics WHERE name = 'twitter.visits'"
	late := []string{"population.size=11", "worlds.twitter.attention.spread=0", "worlds.twitter.attention.minutes=45"}
	for then, want := range map[string]string{
		"{step: 1, agents: agent > 7, do: visit}":                            "10", // and not again for the post that they saw
		"{step: 1, agents: agent > 7, do: unfollow, with: {followee_id: 0}}": "7",
		"{step: 1, agents: agent > 7, do: mute, with: {mutee_id: 0}}":        "7",
	} {
		studytest.Run(t, studytest.Write(t, broadcast+"  - "+then), studytest.Sets(late...)).Want(visits, want)
	}
}

func TestARepostDrawsANewFollowerUnderAModel(t *testing.T) {
	study := inVillage(t, `steps: 6
timeline:
  - {step: 0, agent: Cy, do: create_post, with: {content: Hello}}
  - {step: 1, agent: Di, do: follow, with: {followee_id: 0}}`)
	model := answering(t, `{"reason":"","action":"repost","item":1}`)
	r := studytest.Run(t, study, studytest.On(model, "worlds.twitter={activation: 0, feed: chronological, attention: {minutes: 70, spread: 0}}"))
	r.Want("SELECT step, agent, parent FROM posts WHERE kind = 'repost' ORDER BY post", "1|1|1; 2|0|2; 3|3|3")
}

func TestUnderAModelAttentionDecidesWhenAReaderSeesAPostAndItsWordsWhetherItSpreads(t *testing.T) {
	reader := llmtest.New(t, llmtest.Options{Answer: func(r llmtest.Request) string {
		if reply, ok := r.ReadTexts(nothing); ok {
			return reply
		} else if r.IsProbe() {
			return llmtest.Valid(r)
		} else if strings.Contains(r.User, "Pass this on") {
			return `{"reason":"","action":"repost","item":1}`
		}
		return idle
	}})
	r := studytest.Run(t, studytest.Write(t, `
preset: twitter15
steps: 4
step_length: 10m
population: {builtin: us-adults, size: 21}
network: {hub: 1, followers: 0}
worlds: {twitter: {attention: {minutes: 5, spread: 0}}}
timeline: [{step: 0, agent: 0, do: create_post, with: {content: Pass this on}}]
arms:
  soon: {}
  late: {worlds.twitter.attention.minutes: 25}
  never: {worlds.twitter.attention.share: 0}
  dull: {timeline.0.with.content: Hello}`), studytest.On(reader))
	r.Want("SELECT arm, step, count(*) FROM posts JOIN runs USING (run) WHERE kind = 'repost' GROUP BY arm, step ORDER BY step", "soon|0|20; late|2|20")
	r.Want("SELECT value FROM metrics JOIN runs USING (run) WHERE arm = 'dull' AND step = 3 AND name = 'twitter.reach'", "20")
}
