package cli

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/internal/draft"
	"github.com/throng/throng/internal/draft/document"
	"github.com/throng/throng/internal/draft/ground"
	"github.com/throng/throng/internal/draft/scenario"
	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/llm/task"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/study"
)

const largestCrowd = 100_000

func (g *groundCommand) fromDocuments(c *console, name, journal string) error {
	start := time.Now()
	d, err := draft.Prepare(c.ctx, draft.Request{
		Question: g.Question, Documents: g.Documents, People: or(g.People, 0), Omit: g.Omit, Crowd: or(g.Crowd, 0), Pseudonyms: g.Pseudonyms,
		Words: g.Words, Sets: g.sets(), Journal: journal, Connect: c.options(g.serverFlags, nil).Connect(),
		ReadDocument: readDocument, ReadFile: engine.ReadInput,
	})
	if err != nil {
		return err
	}
	for _, note := range d.Notes {
		c.tell("Note: %s", note)
	}
	for _, warning := range d.Warnings {
		c.tell("Warning: %s", warning)
	}
	if d.HasModel() || g.Estimate {
		if err := g.sayEstimate(c, d); err != nil || g.Estimate {
			return err
		}
	}
	made, err := d.Make(c.ctx, c.do(d.Runner), nil)
	if err != nil {
		return resumable(err)
	}
	if err := g.write(made.Files(name)); err != nil {
		return err
	}
	return g.describe(c, made, d.Runner, time.Since(start))
}

func readDocument(ctx context.Context, path string) ([]document.Passage, []string, error) {
	name, builtIn := strings.CutPrefix(path, engine.ExamplePrefix)
	if !builtIn {
		return document.Read(ctx, path)
	}
	content, err := engine.ExampleFile(name)
	if err != nil {
		return nil, nil, err
	}
	return document.Parse(ctx, name, content)
}

// sayEstimate says what the model's calls would come to.
func (g *groundCommand) sayEstimate(c *console, d *draft.Draft) error {
	if !d.HasModel() {
		return badInput(errors.New("there is nothing to estimate without a model; name one with --model"))
	}
	e, err := d.Estimate(c.ctx)
	if err != nil {
		return err
	}
	say := c.tell
	if g.Estimate && g.JSON {
		return c.sayJSON(e)
	} else if g.Estimate {
		say = c.say
	}
	cost := "an unknown cost (set mind.price)"
	if e.CostUSD != nil {
		cost = span(*e.CostUSD, dollars)
	}
	say("For %s, expect about %s in all, with %s tokens in and %s out, for %s. That takes the model to find as many agents as the plain extractor does.",
		count(len(d.Brief.Passages), "passage"), count(e.Calls, "call"), span(e.TokensIn, analysis.Figure), span(e.TokensOut, analysis.Figure), cost)
	return nil
}

func (g *groundCommand) describe(c *console, s *scenario.Scenario, tasks *task.Runner, took time.Duration) error {
	path, graph := filepath.Join(g.Out, ground.StudyFile), s.Graph
	personas, habits := s.ByRules()
	if g.Pseudonyms && tasks.Model != study.Rules {
		c.tell("Note: %s quotes the documents with their real names; keep it as private as they are", tasks.Journal)
	}
	if g.JSON {
		return c.sayJSON(map[string]any{
			"file": path, "model": tasks.Model, "passages": len(graph.Passages), "entities": len(graph.Entities), "facts": len(graph.Facts),
			"language": graph.Language, "romanised": graph.Romanised,
			"dropped": graph.Dropped, "plain_passages": graph.PlainPassages, "default_types": graph.DefaultTypes,
			"people": len(s.Cast), "crowd": s.Crowd, "left_out": s.Omitted, "renamed": s.Renamed, "personas_by_rules": personas, "habits_by_rules": habits,
			"calls": tasks.Spent().Calls, "cost_usd": tasks.Spent().CostUSD, "seconds": took.Seconds(),
		})
	}
	c.say("Read %s, and found %s and %s.", count(len(graph.Passages), "passage"), count(len(graph.Entities), "entity"), count(len(graph.Facts), "fact"))
	if tasks.Model == study.Rules {
		c.say("This is a plain draft, from names and co-occurrence: nobody's stance is known, and rules wrote the topic, personas and posts. " +
			"Edit it, or add --model.")
	} else {
		c.say("Dropped %d of the model's names and quotations, which are not in the source. The plain extractor read %s. Rules filled in %s, and the habits of %d.",
			graph.Dropped, count(graph.PlainPassages, "passage"), count(personas, "persona"), habits)
	}
	if graph.Romanised > 0 {
		c.say("Kept %s in the model's Latin letters, which the source cannot bear out; check them in people.json.", count(graph.Romanised, "name"))
	}
	if graph.Language != "" {
		c.say("The documents are in %s, so that is the study's language.", graph.Language)
	}
	if graph.DefaultTypes {
		c.say("The model proposed no types, so the usual ones served.")
	}
	c.say("Made %s: %d from the documents, leaving out %d less central, and a crowd of %d. All that they say is simulated speech.",
		count(len(s.Cast), "agent"), s.Drawn(), s.Omitted, s.Crowd)
	if len(s.Cast) > s.Drawn()+s.Crowd {
		c.say("None of them reports news, so an invented newswire does.")
	}
	if g.Pseudonyms {
		c.say("Renamed %s. Roles, events and names that were missed can still identify them, so read the files before you pass them on.", count(s.Renamed, "person"))
	}
	run := []string{"run", path}
	if tasks.Model != study.Rules {
		run = slices.Concat(run, []string{"--model", tasks.Model}, g.words())
	}
	c.say("Wrote %s. Run it with: %s", path, commandLine(run...))
	return nil
}
