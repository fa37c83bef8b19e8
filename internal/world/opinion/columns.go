package opinion

import (
	"bytes"

	"github.com/throng/throng/internal/lib/vec"
	"github.com/throng/throng/sim"
)

// columns hold a wave of meetings that a surrogate's network decides. The network's rows push all else
// out of the cache, so each stage goes through the whole wave before the next begins.
type columns struct {
	choices  *sim.Choices
	profiles []uint32 // listeners'
	outcomes []uint8  // as in outcomeOf
}

// undecided is the outcome of a meeting that is to be chosen again.
const undecided = outcomes

// choose does what decide does, without views or answers, where a meeting changes only a stance and the counts. A wave
// is chosen as if no listener came twice. The meetings whose listener has moved in the meantime go into the next.
func (w *World) choose(chooser *sim.Chooser, d *buffer, fetchStances func(reads int)) {
	c := &d.columns
	if c.choices == nil {
		c.choices = sim.NewChoices(&w.kind.Choice.Features)
	}
	for queue, size := d.meetings, largeWave; len(queue) > 0; {
		wave := queue[:min(len(queue), size)]
		c.profiles, c.outcomes = resize(c.profiles, len(wave)), resize(c.outcomes, len(wave))
		c.readStances(wave, w.stances)
		for from := 0; from < len(wave); from += sim.MostChoices {
			c.choose(chooser, w.society.People, wave, from)
		}
		fetchStances(len(wave))
		d.waiting = c.apply(wave, w.stances, d.waiting[:0])
		c.count(wave, d)
		decided := len(wave) - len(d.waiting)
		queue, size = queue[decided:], min(2*decided, largeWave) // smaller where many wait, so that few are chosen in vain
		copy(queue, d.waiting)
	}
	chooser.Count(len(d.meetings))
}

// readStances sets each outcome to the first with the meeting's two stances.
func (c *columns) readStances(wave []meeting, stances stances) {
	outcomes := c.outcomes[:len(wave)]
	for i := range wave {
		outcomes[i] = 9*uint8(stances.get(wave[i][0])+1) + 3*uint8(wave[i][2]%4)
	}
}

// choose adds their labels to the outcomes of as many meetings as the chooser takes.
func (c *columns) choose(chooser *sim.Chooser, people sim.People, wave []meeting, from int) {
	n := min(len(wave)-from, sim.MostChoices)
	wave, profiles, outcomes, choices := wave[from:][:n], c.profiles[from:][:n], c.outcomes[from:][:n], c.choices
	for i := range wave {
		choices.Agents[i], choices.N[i] = wave[i][0], uint32(wave[i][1])
	}
	profilesOf(people, choices.Agents[:n], profiles)
	inputs := (*[3 * sim.MostChoices]float32)(choices.Inputs)
	for i := range wave {
		inputs[3*i], inputs[3*i+1], inputs[3*i+2] = float32(profiles[i]), float32(wave[i][2]/4), pairOf[outcomes[i]]
	}
	chooser.Choose(choices, n)
	for i := range outcomes {
		outcomes[i] += uint8(choices.Labels[i])
	}
}

func profilesOf(people sim.People, agents []sim.Agent, profiles []uint32) {
	if many, ok := people.(interface{ ProfilesOf([]sim.Agent, []uint32) }); ok {
		many.ProfilesOf(agents, profiles)
		return
	}
	for i, a := range agents {
		profiles[i] = uint32(people.Profile(a))
	}
}

// By outcome: the input for its two stances, the listener's bits before it, and those that it flips.
var pairOf, heldBits, flippedBits = func() (pairs [256]float32, held, flipped [256]uint64) {
	eachOutcome(func(outcome int, before, _, after sim.Stance) {
		pairs[outcome], held[outcome], flipped[outcome] = float32(outcome/3), bitsOf(before), bitsOf(before)^bitsOf(after)
	})
	return pairs, held, flipped
}()

// apply moves the listeners, and appends to waiting the meetings of those who no longer stand where they did.
func (c *columns) apply(wave []meeting, stances stances, waiting []meeting) []meeting {
	const both = 1<<perWord | 1
	outcomes := c.outcomes[:len(wave)]
	for i, outcome := range outcomes {
		word, place := &stances[wave[i][0]/perWord], wave[i][0]%perWord
		if *word>>place&both == heldBits[outcome] {
			*word ^= flippedBits[outcome] << place
		} else {
			outcomes[i] = undecided
		}
	}
	for i := 0; ; i++ {
		skipped := bytes.IndexByte(outcomes[i:], undecided)
		if skipped < 0 {
			return waiting
		}
		i += skipped
		waiting = append(waiting, wave[i])
	}
}

func (c *columns) count(wave []meeting, d *buffer) {
	wave, profiles, digest := wave[:len(c.outcomes)], c.profiles[:len(c.outcomes)], d.digest
	for i, outcome := range c.outcomes {
		if outcome < undecided {
			digest += digestOf(wave[i][0], wave[i][1], int(outcome))
			d.outcomes[outcome]++
		}
	}
	d.digest = digest
	persuasion, resistance := d.persuasion, d.resistance
	if len(wave) > len(persuasion)/8 {
		vec.Claim(persuasion)
		vec.Claim(resistance)
	}
	for i, outcome := range c.outcomes {
		if outcome < undecided {
			persuasion[wave[i][2]/4] += persuading[outcome]
			resistance[profiles[i]] += resisting[outcome]
		}
	}
}
