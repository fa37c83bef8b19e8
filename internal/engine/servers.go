package engine

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/llm/connect"
	"github.com/throng/throng/internal/study"
)

// Clients makes a client for each model of each condition, for all its runs to share. It is safe for concurrent use.
type Clients struct {
	Hub *llm.Hub

	mu   sync.Mutex
	made map[clientKey]*llm.Client
}

type clientKey struct {
	study *study.Study
	key   string
}

// NewClients returns clients that keep the study's budget, and record their calls only in memory.
func (p *Plan) NewClients() *Clients {
	return &Clients{Hub: p.Options.Unrecorded(p.Design.Base.Mind.Budget)}
}

// For returns the client of one of a study's servers.
func (c *Clients) For(s *study.Study, on study.Server) (*llm.Client, error) {
	if c == nil {
		return nil, fmt.Errorf("%s cannot be called from a run that was built without clients", on.Model)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.made == nil {
		c.made = map[clientKey]*llm.Client{}
	}
	s = s.Written()
	key := clientKey{s, on.Key}
	if c.made[key] == nil {
		client, err := connect.Client(c.Hub, s, on)
		if err != nil {
			return nil, err
		}
		c.made[key] = client
	}
	return c.made[key], nil
}

// A Server is one that a condition can call, under its settings before or after its arm starts.
type Server struct {
	Condition *Condition
	Study     *study.Study
	study.Server
}

// Servers lists those that the plan's runs can call.
func (p *Plan) Servers() (all []Server) {
	for _, c := range p.Conditions {
		for _, s := range slices.Compact([]*study.Study{c.Before, c.Study}) {
			for _, on := range s.Mind.Servers() {
				if c.acts[on.Key] || on.Embeddings != "" {
					all = append(all, Server{c, s, on})
				}
			}
		}
	}
	for _, code := range p.Design.Base.Codes {
		if s, on := p.Design.Coder(code); on.Model != study.Rules {
			all = append(all, Server{p.Conditions[0], s, on})
		}
	}
	return all
}

// Models lists the distinct models that the plan's conditions decide by.
func (p *Plan) Models() (configs []llm.Config) {
	seen := map[string]bool{}
	for _, on := range p.Servers() {
		place := fmt.Sprint(on.Model, on.Endpoints)
		if onlyEmbeds := on.Key == mindName && on.Study.Mind.Model == study.Rules; !onlyEmbeds && !seen[place] {
			configs, seen[place] = append(configs, on.Config), true
		}
	}
	return configs
}

// CallsModels reports whether a language model makes any of the condition's decisions.
func (c *Condition) CallsModels() bool { return c.models }

// Ready reports whether every model could be called: that its key is set and
// its address allowed. It contacts nothing.
func (p *Plan) Ready() error {
	clients, usesBaseURL := p.NewClients(), false
	for _, on := range p.Servers() {
		c, err := clients.For(on.Study, on.Server)
		if err == nil && (!p.Options.Elsewhere || llm.IsFunction(on.Model)) {
			if err = c.Ready(); on.Key != mindName {
				err = connect.Blame(on.Study, on.Server, err)
			}
		}
		if err != nil {
			return &study.InputError{Err: err}
		}
		usesBaseURL = usesBaseURL || !on.Apart
	}
	if !usesBaseURL && p.Options.Spare {
		p.Options.BaseURLs = nil // so that its results file does not remember them
	}
	if !usesBaseURL && len(p.Options.BaseURLs) > 0 {
		return &study.InputError{Err: errors.New("--base-url has no effect under rules or a surrogate alone; " +
			"it is the address of mind.model, so name one that is called, as in --model compatible/NAME")}
	}
	return nil
}
