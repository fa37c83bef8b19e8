package runner

import (
	"context"
	"errors"
	"slices"

	"github.com/throng/throng/internal/ask"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/mind"
	"github.com/throng/throng/internal/store"
	"github.com/throng/throng/internal/study"
)

// Interviewer returns who answers for a panel: the teacher that its run had at
// that step, or the one named. The client is nil for rules. Its calls count
// against the study's budget. The panel gets the study's embeddings, to recall by.
func Interviewer(file *store.File, panel *ask.Panel, model string, options Options) (_ mind.Completer, name string, err error) {
	defer blameInput(context.Background(), &err)
	design, _, err := storedDesign(file, options)
	if err != nil {
		return nil, "", err
	}
	i := slices.IndexFunc(design.Cells, func(c *study.Cell) bool { return c.Arm == panel.Run.Arm && c.Factors == panel.Run.Factors })
	if i < 0 {
		return nil, "", errors.New("--set removed the run's arm; set only keys under mind")
	}
	settings := *design.Cells[i].Study
	if panel.Step < design.Cells[i].FromStep {
		settings = *design.Cells[i].Before
	}
	if m := &settings.Mind; model != "" && model != m.Model {
		var own study.Server // the endpoints and price are another model's, unless a route has this one
		if i := slices.IndexFunc(m.Routes, func(r study.Route) bool { return r.Model == model }); i >= 0 {
			own = m.ServerOf(m.Routes[i])
		}
		if m.Model = model; !slices.ContainsFunc(options.Sets, isUnder("mind.endpoints")) {
			m.Endpoints = own.Endpoints
		}
		if !slices.ContainsFunc(options.Sets, isUnder("mind.price")) {
			m.Price = own.Price
		}
	}
	if settings.LongTerm() == nil {
		settings.Mind.Embeddings = ""
	}
	if settings.Mind.Model == study.Rules {
		return nil, study.Rules, nil
	}
	if err := options.priceCalls(file, design.Base.Mind.Budget, &settings); err != nil {
		return nil, "", err
	}
	spent, err := file.Ledger()
	if err != nil {
		return nil, "", err
	}
	c, err := client(options.newHub(file, design.Base.Mind.Budget, spent), &settings)
	if err != nil {
		return nil, "", err
	}
	if settings.Mind.Embeddings != "" {
		panel.UseEmbeddings(func(ctx context.Context, texts []string) ([][]float32, error) {
			return normalized(c.Embed(ctx, llm.Origin{Run: -1, Step: -1, Agent: -1, Purpose: "embed"}, texts, false))
		})
	}
	return c, settings.Mind.Model, c.Ready()
}
