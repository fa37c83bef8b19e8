package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/sim"
)

type checkCommand struct {
	studyFlags
	jsonFlag
}

// checked is what check finds in a study that has no faults.
type checked struct {
	Outline string `json:"outline"`
	engine.Preview
	Notes    []string `json:"notes"`
	Warnings []string `json:"warnings"`
	// Needs is what must be done before it can run.
	Needs string `json:"needs,omitempty"`
}

// The most that is printed as text.
const (
	shownColumns = 40
	shownPersona = 3000 // characters
)

func (k *checkCommand) Run(c *console) error {
	plan, err := runner.Load(c.ctx, k.Study, c.options(k.serverFlags, k.sets()))
	if err != nil {
		return err
	}
	found := checked{Outline: outline(plan.Analysis), Preview: plan.Preview(), Notes: append([]string{}, plan.Analysis.Notes...), Warnings: []string{}}
	for _, caution := range plan.Analysis.Cautions {
		found.Warnings = append(found.Warnings, "Under rules, "+caution+".")
	}
	if err := plan.Ready(); err != nil {
		found.Needs = err.Error()
	}
	if k.JSON {
		return c.sayJSON(found)
	}
	c.say("%s\n", found.Outline)
	if found.Population != nil {
		c.sayReading(found.Population)
	}
	c.say("A model would be given this persona for agent 0:\n  %s\n", sim.Line(found.Persona, shownPersona))
	for _, note := range found.Notes {
		c.say("Note: %s", note)
	}
	for _, warning := range found.Warnings {
		c.say("Warning: %s", warning)
	}
	if found.Needs != "" {
		c.say("Before it can run: %s", found.Needs)
	}
	c.say("%s has no faults.", k.Study)
	return nil
}

func (c *console) sayReading(r *people.Reading) {
	c.say("%s was read as %s, with %s and %s. The study uses %s and %s.", r.File, r.Format,
		count(r.Rows, "row"), count(len(r.Columns)+len(r.Unused), "column"), count(r.Kept, "row"), count(len(r.Columns), "column"))
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	if len(r.Columns) > 0 {
		fmt.Fprintln(w, "  column\ttype\tmissing\tvalues")
	}
	for _, column := range r.Columns[:min(len(r.Columns), shownColumns)] {
		fmt.Fprintf(w, "  %s\t%s\t%d\t%s\n", sim.Line(column.Name, 40), column.Type, column.Missing, sim.Line(column.Values, 80))
	}
	if more := len(r.Columns) - shownColumns; more > 0 {
		fmt.Fprintf(w, "  and %d more, which --json lists\n", more)
	}
	_ = w.Flush() // into memory
	c.say("%s", text.String())
}
