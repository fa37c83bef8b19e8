package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// describe tells readers of the results what a cell was.
func describe(r *Run) analysis.Cell {
	c, s := r.condition, r.condition.Study
	d := analysis.Cell{
		Arm: c.Arm, Factors: c.Factors, FromStep: c.FromStep, Placebo: s.Placebo,
		Mind: c.name, Minds: c.minds, Surrogates: r.origins, Temperature: s.Mind.Temperature, Record: s.Record,
		SamePeople: s.Population.File != "" && s.Population.Size == nil, Added: len(s.Population.Add),
		Resampled: (s.Population.File != "" && s.Population.Size != nil || s.Population.Pool != nil) && !r.people.Generates(),
		Agents:    r.people.Len(), Steps: s.Steps, Start: s.Start, StepLength: s.StepLength, Topics: r.psyche.Topics(),
		Population: describePopulation(s), Network: describeNetwork(s), Settings: s.Words("worlds"),
		Memory: s.LongTerm(), Culture: s.CultureText(), Psyche: s.Psyche, Groups: r.groupNames(),
		Spreading: r.spreading(), Place: r.place, Undated: s.Steps == 1 && !s.Has("start"),
	}
	d.ChangedKeys, d.Changes = c.Changes()
	for _, w := range r.worlds {
		alone, ok := w.World.(sim.Isolator)
		d.Interact = d.Interact || !ok || !alone.Independent()
	}
	for name, declared := range r.kernel.Declared {
		for _, what := range declared.ByRule {
			d.ByRule = append(d.ByRule, analysis.Ruling{World: name, What: what})
		}
		if !s.Has("worlds." + name) { // a world's are in its catalogue
			d.Warnings = append(d.Warnings, declared.Warnings...)
		}
	}
	for _, entry := range c.Timeline() {
		d.Interact = d.Interact || entry.When != "" // each agent's answers then reach the others
		d.Timeline = append(d.Timeline, describeEntry(entry.Entry))
	}
	if s.Narrator != nil { // what it does befalls all of a run's agents at once
		d.Interact, d.Timeline = true, append(d.Timeline, describeNarrator(s.Narrator))
	}
	d.Interact = d.Interact || c.plan.Analysis.Drawn != nil // as do a run's fitted values
	d.Probes = describeProbes(s)
	for _, t := range s.Treatments {
		d.Treatments = append(d.Treatments, analysis.Treatment{Name: t.Name, Levels: t.Levels})
	}
	return d
}

// spreading lists the topics that some have not heard of at the start, judging by the first agents.
func (r *Run) spreading() (topics []string) {
	const looked = 100_000
	for t, topic := range r.psyche.Topics() {
		for a := range sim.Agent(min(r.people.Len(), looked)) {
			if !r.psyche.Heard(a, t) {
				topics = append(topics, topic.Name)
				break
			}
		}
	}
	return topics
}

// describeEntry says briefly what a timeline entry does, when, and to whom.
func describeEntry(e study.Entry) string {
	var details []string
	add := func(given bool, format string, args ...any) {
		if given {
			details = append(details, fmt.Sprintf(format, args...))
		}
	}
	add(e.Step != nil, "step %d", *cmp.Or(e.Step, new(0)))
	add(e.At != nil, "after %g h", cmp.Or(e.At, new(time.Duration)).Hours())
	add(e.When != "", "when %s", e.When)
	add(e.Every == 1, "every step")
	add(e.Every > 1, "every %d steps", e.Every)
	add(e.Until != nil, "until step %d", *cmp.Or(e.Until, new(0)))
	add(len(e.Agent) > 0, "agent %s", sim.Line(strings.Join(e.Agent, ", "), 40))
	add(e.Agents == "all", "all agents")
	add(e.Agents != "" && e.Agents != "all", "agents with %s", e.Agents)
	add(e.Sample != nil, "a sample of %v", e.Sample)
	add(e.Sample != nil && e.Every > 0 && e.Panel, "the same agents each time")
	add(e.Sample != nil && e.Every > 0 && !e.Panel, "drawn without replacement")
	var with map[string]any
	_ = e.With(&with) // the timeline has accepted it
	add(with["content"] != nil, "“%s”", sim.Line(fmt.Sprint(with["content"]), 60))
	for _, key := range slices.Sorted(maps.Keys(with)) {
		add(with["content"] == nil, "%s = %s", key, sim.Line(fmt.Sprint(with[key]), 40))
	}
	return e.Do + " (" + strings.Join(details, ", ") + ")"
}

// describePopulation completes the sentence "Agents were ...".
func describePopulation(s *study.Study) string {
	var words string
	switch p := s.Population; {
	case p.Builtin != "":
		words = "drawn from frequency tables of US adults, computed from the American National Election Studies 2020"
	case s.PeopleAreNodes() && p.Size == nil:
		words = "the nodes of " + p.File
	case p.File != "" && p.Size == nil:
		words = "the rows of " + p.File
	case p.File != "":
		words = "drawn with replacement from " + p.File
	case p.Margins != "":
		words = "drawn"
	default:
		return analysis.OnlyAdded
	}
	if s.Population.Filter != "" {
		words += " (where " + s.Population.Filter + ")"
	}
	if s.Population.Weight != "" {
		words += ", weighted by " + s.Population.Weight
	}
	if s.Population.Margins != "" {
		words += ", to fit the margins in " + s.Population.Margins
	}
	if s.Population.Pool != nil {
		words += fmt.Sprintf(", by way of one pool of up to %d profiles for all seeds", *s.Population.Pool)
	}
	if added := len(s.Population.Add); added > 0 {
		words += fmt.Sprintf(", apart from %d written into the study", added)
	}
	return words
}

// describeNetwork completes the sentence "Their network was ...".
func describeNetwork(s *study.Study) string {
	words := "generated by the " + s.Network.Generate + " model"
	if s.Network.File != "" {
		words = "read from " + s.Network.File
	} else if s.Network.Generate == "" {
		return ""
	}
	if settings := s.Words("network", "file", "generate"); settings != "" {
		words += " (" + settings + ")"
	}
	return words
}
