package runner

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/mind"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// A server is what a run needs of a model's client.
type server interface {
	mind.Completer
	Sees(ctx context.Context, offline bool) (bool, error)
	Embed(ctx context.Context, o llm.Origin, texts []string, offline bool) ([][]float32, error)
}

// servers returns one of a study's servers.
type servers func(*study.Study, study.Server) (server, error)

// A seat is the place of a model in a plan: a cell's settings, and a key in them.
type seat struct {
	study *study.Study
	key   string
}

// clientsOf gives all runs of a cell the same clients.
func clientsOf(hub *llm.Hub) servers {
	var mu sync.Mutex
	made := map[seat]server{}
	return func(s *study.Study, on study.Server) (server, error) {
		mu.Lock()
		defer mu.Unlock()
		at := seat{s, on.Key}
		if made[at] == nil {
			c, err := clientOn(hub, s, on)
			if err != nil {
				return nil, err
			}
			made[at] = c
		}
		return made[at], nil
	}
}

// client returns the client for a study's teacher, or nil if it calls no server.
func client(hub *llm.Hub, s *study.Study) (*llm.Client, error) {
	if s.Mind.Model == study.Rules && s.Mind.Embeddings == "" {
		return nil, nil
	}
	return clientOn(hub, s, s.Mind.Server())
}

func clientOn(hub *llm.Hub, s *study.Study, on study.Server) (*llm.Client, error) {
	c, err := hub.Client(on.Config)
	if bad, ok := errors.AsType[*llm.ConfigError](err); ok && bad.Key == "model" && !strings.Contains(on.Model, "/") {
		bad.Err = fmt.Errorf("%w; or rules, which needs no model", bad.Err)
	}
	return c, blameServer(s, on, err)
}

// blameServer puts a client's complaint, which speaks of keys under mind, where the server's keys are.
func blameServer(s *study.Study, on study.Server, err error) error {
	bad, ok := errors.AsType[*llm.ConfigError](err)
	if !ok {
		return err
	}
	words := strings.NewReplacer("mind.price", on.Key+".price", "mind.endpoints", on.Key+".endpoints").Replace(bad.Err.Error())
	if on.Apart && bad.Key == "endpoints" {
		words += "; --base-url is only for mind.model, and routes of its provider that have no endpoints"
	}
	return s.Blame(on.Key, sim.BadSetting(bad.Key, "%s", words))
}

// called yields the servers that the plan's runs can call.
func (p *Plan) called() iter.Seq2[*study.Study, study.Server] {
	return func(yield func(*study.Study, study.Server) bool) {
		for _, c := range p.cells {
			for _, s := range slices.Compact([]*study.Study{c.Before, c.Study}) {
				for _, on := range s.Mind.Servers() {
					if (c.acts[on.Key] || on.Embeddings != "") && !yield(s, on) {
						return
					}
				}
			}
		}
	}
}

// Models lists the distinct models that the plan's cells decide by.
func (p *Plan) Models() (configs []llm.Config) {
	seen := map[string]bool{}
	for s, on := range p.called() {
		place := fmt.Sprint(on.Model, on.Endpoints)
		if onlyEmbeds := on.Key == "mind" && s.Mind.Model == study.Rules; !onlyEmbeds && !seen[place] {
			configs, seen[place] = append(configs, on.Config), true
		}
	}
	return configs
}

// Ready reports whether every model could be called: that its key is set and
// its address allowed. It contacts nothing.
func (p *Plan) Ready() error {
	hub, typed := p.newHub(llm.NewMemoryJournal(), llm.Ledger{}), false
	for s, on := range p.called() {
		c, err := clientOn(hub, s, on)
		if err == nil && (!p.options.Elsewhere || llm.IsFunction(on.Model)) {
			if err = c.Ready(); on.Key != "mind" {
				err = blameServer(s, on, err)
			}
		}
		if err != nil {
			return &InputError{err}
		}
		typed = typed || !on.Apart
	}
	if !typed && p.options.SpareURLs {
		p.options.BaseURLs = nil // so that its file does not remember them
	}
	if !typed && len(p.options.BaseURLs) > 0 {
		return &InputError{errors.New("--base-url has no effect under rules or a surrogate alone; it is the address of mind.model, so name one that is called, as in --model compatible/NAME")}
	}
	return nil
}
