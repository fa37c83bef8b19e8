package opinion

import (
	"cmp"
	"fmt"
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/throng/throng/sim"
)

// A buffer is one core's lists and counts. The counts of all buffers add up to the
// same however the work was shared out.
type buffer struct {
	taken     atomic.Bool
	speeches  [128]speech
	meetings  []meeting
	decisions []sim.Decision[view, answer]
	waiting   []meeting
	columns   columns

	// Over the round.
	speakers int
	outcomes [outcomes]uint64
	digest   uint64

	// By profile, since they were last drained.
	persuasion, resistance []rate
}

// A rate counts, in its low half, the meetings in which the two differed, and in its
// high half the hits among those.
type rate uint64

// trial is what one meeting adds to a rate.
func trial(hit bool) rate {
	if hit {
		return 1<<32 | 1
	}
	return 1
}

// outcomes is how many ways a meeting can go: two stances before, and one after.
const outcomes = 27

func outcomeOf(v *view, after sim.Stance) int { return 3*v.pair() + int(after+1) }

// eachOutcome calls f with every outcome's number and stances.
func eachOutcome(f func(outcome int, held, heard, after sim.Stance)) {
	for outcome := range outcomes {
		f(outcome, allStances[outcome/9], allStances[outcome/3%3], allStances[outcome%3])
	}
}

// What each outcome adds to the speaker's and the listener's rate, and its event's data.
var persuading, resisting, outcomeData = func() (persuading, resisting [outcomes]rate, data [outcomes]string) {
	eachOutcome(func(outcome int, held, heard, after sim.Stance) {
		if held != heard {
			persuading[outcome], resisting[outcome] = trial(cmp.Compare(after, held) == cmp.Compare(heard, held)), trial(after == held)
		}
		data[outcome] = fmt.Sprintf(`{"held":%q,"heard":%q,"stance":%q}`, held, heard, after)
	})
	return persuading, resisting, data
}()

// digestOf is what a meeting adds to its round's digest.
func digestOf(listener, speaker sim.Agent, outcome int) uint64 {
	high, low := bits.Mul64(uint64(listener)<<32|uint64(speaker), 0x9e3779b97f4a7c15+2*uint64(outcome))
	return high ^ low
}

func (d *buffer) count(decisions []sim.Decision[view, answer]) {
	digest, persuasion, resistance := d.digest, d.persuasion, d.resistance
	for i := range decisions {
		v := &decisions[i].View
		outcome := outcomeOf(v, sim.Stance(decisions[i].Answer.Stance))
		speaker, listener := &persuasion[v.SpeakerProfile], &resistance[v.ListenerProfile] // before any write, which reads would wait for
		digest += digestOf(decisions[i].Agent, v.Speaker, outcome)
		d.outcomes[outcome]++
		*speaker += persuading[outcome]
		*listener += resisting[outcome]
	}
	d.digest = digest
}

// buffers makes a buffer for each core that asks, and tends to give a core the same one.
type buffers struct {
	profiles int
	mu       sync.Mutex
	all      []*buffer
}

func (ds *buffers) take() *buffer {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	for _, d := range ds.all {
		if !d.taken.Swap(true) {
			return d
		}
	}
	d := &buffer{persuasion: make([]rate, ds.profiles), resistance: make([]rate, ds.profiles)}
	d.taken.Store(true)
	ds.all = append(ds.all, d)
	return d
}

func (d *buffer) release() { d.taken.Store(false) }
