package runner

import (
	"context"
	"encoding/json"
	"errors"
	"hash/maphash"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/mind"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// A load is the distinct requests to one model under one cell's settings.
type load struct {
	client                           *llm.Client
	config                           llm.Config
	calls, prompt, schema, reply     float64 // a count, then bytes
	coincident                       float64 // calls shared with another arm, after the two had parted or were meant to
	images                           float64 // a count
	embedCalls, embedded, longestRun float64 // a count, bytes, and waves of calls
}

// A rehearsal runs a plan without a model, to see the prompts it would send.
type rehearsal struct {
	plan      *Plan
	talkative bool
	loads     map[seat]*load
	seen      map[uint64]bool
	hasher    maphash.Seed
	samples   map[string]llm.Request
	work      int
}

func (p *Plan) newRehearsal(talkative bool) *rehearsal {
	return &rehearsal{plan: p, talkative: talkative, loads: map[seat]*load{}, seen: map[uint64]bool{}, hasher: maphash.MakeSeed(), samples: map[string]llm.Request{}}
}

// first reports whether no run has made this request before. Others share its reply.
func (r *rehearsal) first(parts ...string) bool {
	key := maphash.String(r.hasher, strings.Join(parts, "\x00"))
	was := r.seen[key]
	r.seen[key] = true
	return !was
}

func (r *rehearsal) all() *load {
	total := &load{}
	for _, l := range r.loads {
		total.calls, total.prompt, total.reply = total.calls+l.calls, total.prompt+l.prompt, total.reply+l.reply
	}
	return total
}

// withConditions copies a cell, with its timeline's conditions always or never
// met. Made-up answers cannot tell which of them real ones would meet.
func withConditions(c *cell, met bool) *cell {
	fix := func(s study.Study) *study.Study {
		s.Timeline = slices.Clone(s.Timeline)
		for i, entry := range s.Timeline {
			if entry.When != "" {
				s.Timeline[i].When = strconv.FormatBool(met)
			}
		}
		return &s
	}
	fixed, design := *c, *c.Cell
	fixed.Cell, design.Before, design.Study = &design, fix(*c.Before), fix(*c.Study)
	return &fixed
}

func (r *rehearsal) run(ctx context.Context, c *cell, seed uint64) error {
	in, err := r.plan.assemble(ctx, withConditions(c, r.talkative), seed, nil)
	if err != nil {
		return err
	}
	in.cell = c // clients and loads are kept by the plan's own studies
	hub := r.plan.newHub(llm.NewMemoryJournal(), llm.Ledger{})
	waves, parted := 0.0, false
	in.rehearse = func(model *mind.Model, s *study.Study, on study.Server) sim.Mind {
		l := r.loadOf(hub, s, on)
		return &mind.Rehearsal{Model: model, Talkative: r.talkative, Observe: func(requests []llm.Request, replies []string) {
			fresh := r.observe(l, requests, replies)
			if parted = parted || fresh > 0 || c.FromStep > 0 && in.run.Done() >= c.FromStep; parted {
				l.coincident += float64(len(requests) - fresh)
			}
			waves += math.Ceil(float64(len(requests)) / float64(l.client.Concurrency()))
			l.longestRun = max(l.longestRun, waves)
		}}
	}
	if err := in.connect(clientsOf(hub), 0, 0); err != nil {
		return err
	}
	in.commit = func(sim.Record) error { return nil }
	in.outside = func(string, func() ([]byte, error)) ([]byte, error) {
		return nil, errors.New("this study reaches outside the simulation, so it cannot be rehearsed")
	}
	if in.embedder != nil {
		in.embedder = func(_ context.Context, texts []string) ([][]float32, error) {
			r.observeEmbedding(r.loadOf(hub, c.Study, c.Study.Mind.Server()), texts)
			return lexical(texts), nil
		}
	}
	for ; err == nil && in.run.Done() < c.Study.Steps; r.work += 1 + in.people.Len()/100 {
		err = in.step(ctx)
	}
	return err
}

func (r *rehearsal) loadOf(hub *llm.Hub, s *study.Study, on study.Server) *load {
	at := seat{s, on.Key}
	if r.loads[at] == nil {
		client, _ := clientOn(hub, s, on) // the plan has checked it
		r.loads[at] = &load{client: client, config: on.Config}
	}
	return r.loads[at]
}

// observe adds the requests that are new to a load, and returns how many they are.
func (r *rehearsal) observe(l *load, requests []llm.Request, replies []string) (fresh int) {
	m := l.config
	settings, _ := json.Marshal([]any{m.Model, m.Temperature, m.MaxTokens, m.Format, m.Options}) // as decoded from YAML
	for i, request := range requests {
		if r.work++; !r.first(string(settings), request.Draw, request.System, request.User, string(request.Image)) {
			continue
		}
		fresh++
		l.calls, l.reply = l.calls+1, l.reply+float64(len(replies[i]))
		l.images += float64(min(len(request.Image), 1))
		l.prompt, l.schema = l.prompt+float64(len(request.System)+len(request.User)), l.schema+float64(len(request.Schema))
		if purpose := request.Origin.Purpose; len(request.User) > len(r.samples[purpose].User) {
			r.samples[purpose] = request
		}
	}
	return fresh
}

func (r *rehearsal) observeEmbedding(l *load, texts []string) {
	const perCall = 100
	fresh := 0.0
	for _, text := range texts {
		if r.first(l.config.Embeddings, text) {
			fresh, l.embedded = fresh+1, l.embedded+float64(len(text))
		}
	}
	l.embedCalls += math.Ceil(fresh / perCall)
}
