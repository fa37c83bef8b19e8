package game

import "github.com/throng/throng/sim"

// How emotions and traits shift the rules' dispositions, in a study that has
// them. It is assumed, and docs/psyche.md states it.

func (l *lab) trustOf(a sim.Agent) float64 {
	if l.character == nil {
		return float64(l.trust[a])
	}
	felt := l.character.Emotions(a)
	_, inStrangers := l.character.Regard(a, sim.Nobody)
	return share(float64(l.trust[a]) + inStrangers - 0.5 + (felt.Joy-felt.Fear)/4)
}

func (l *lab) fairnessOf(a sim.Agent) float64 {
	if l.character == nil {
		return float64(l.fairness[a])
	}
	return share(float64(l.fairness[a]) + (l.character.Traits(a).Agreeableness-0.5)/2 - l.character.Emotions(a).Anger/2)
}

// pride is the share of an even split that an agent insists on.
func (l *lab) pride(a sim.Agent) float64 {
	if l.character == nil {
		return float64(l.fairness[a])
	}
	felt := l.character.Emotions(a)
	return share(float64(l.fairness[a]) + (felt.Anger+felt.Disgust)/2)
}

func share(x float64) float64 { return min(max(x, 0), 1) }
