package analysis

import (
	"cmp"
	"strings"

	"github.com/throng/throng/internal/study"
)

// A Wording is how a metric or an outcome is put to a reader.
type Wording struct {
	Label string // fits inside a sentence
	Unit  string // as in [sim.Metric]
	Per   string // "per agent" or "per post" for a count that was split, which Label includes
	// Verbatim says that Label is a name, whose case must be kept.
	Verbatim bool
	Better   string // higher or lower, if the study says which way is a gain
}

// Wording words a metric. One without a label goes by its name, and one that shares its label with another has its name added.
func (p Plan) Wording(name string) Wording {
	m := p.Metric(name)
	w := Wording{Label: cmp.Or(m.Label, name), Unit: m.Unit, Verbatim: m.Label == ""}
	for i := range p.Metrics {
		if other := &p.Metrics[i]; other.Label == m.Label && m.Label != "" && other.Name != name {
			w.Label += " (" + name + ")"
			break
		}
	}
	return w
}

// outcomeWording adds an outcome's window and filter to its metric's label, unless the study names the outcome.
func (p Plan) outcomeWording(o study.Outcome, per string) Wording {
	w := p.Wording(o.Metric)
	if w.Per, w.Better = per, o.Better; o.Name != "" {
		w.Label, w.Verbatim = o.Name, true
		return w
	}
	w.Label, o.Metric = strings.TrimSpace(w.Label+" "+per), ""
	if limits := strings.TrimPrefix(o.Label(), ", "); limits != "" {
		w.Label += " (" + limits + ")"
	}
	return w
}
