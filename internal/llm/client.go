package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// A Client asks one model with one set of sampling settings.
type Client struct {
	hub      *Hub
	config   Config         // with defaults filled in
	options  map[string]any // the provider's defaults under config.Options
	settings string         // the part of every key that comes from config
	chat     *route
	embed    *route // nil if there is no embeddings model

	dialect    atomic.Pointer[Dialect]
	embedBatch atomic.Int64 // texts in a request; shrinks if the server objects
}

// Client checks a configuration. It contacts nothing and needs no key, so that
// a replay needs none. Its errors are of type [*ConfigError].
func (h *Hub) Client(config Config) (*Client, error) {
	m, err := parseModel(config.Model)
	if err != nil {
		return nil, &ConfigError{"model", err}
	}
	config.Format = cmp.Or(config.Format, formatAuto)
	config.MaxTokens = cmp.Or(config.MaxTokens, DefaultMaxTokens)
	if err := config.check(m); err != nil {
		return nil, err
	}
	if len(config.Options) == 0 {
		config.Options = nil
	}
	settings, err := json.Marshal([]any{config.Model, config.Temperature, config.MaxTokens, config.Format, config.Options})
	if err != nil {
		return nil, &ConfigError{"options", err}
	}
	c := &Client{hub: h, config: config, options: merged(m.options, config.Options), settings: string(settings)}
	if c.chat, err = h.route(m, config, h.access.BaseURLs, config.Price); err != nil {
		return nil, err
	}
	if c.chat.price == nil && h.account.budget.USD != nil {
		return nil, &ConfigError{"price", fmt.Errorf("a budget in dollars needs the price of %s; set mind.price to {input: X, output: Y} in USD per million tokens, or cap mind.budget.calls instead", m.id)}
	}
	if config.Embeddings != "" {
		if c.embed, err = h.embeddingsRoute(m, config); err != nil {
			return nil, err
		}
		c.embedBatch.Store(embedBatchTexts)
	}
	return c, nil
}

// embeddingsRoute shares the chat model's addresses and limits only if it
// shares its provider.
func (h *Hub) embeddingsRoute(chat model, config Config) (*route, error) {
	m, err := parseModel(config.Embeddings)
	switch {
	case err != nil:
		return nil, &ConfigError{"embeddings", err}
	case m.noEmbeddings:
		return nil, &ConfigError{"embeddings", fmt.Errorf("%s serves no embeddings; use another provider, such as openai or ollama", m.prefix)}
	case m.address == "" && m.prefix != chat.prefix:
		return nil, &ConfigError{"embeddings", fmt.Errorf("%s has an address only when mind.model is %[1]s too", m.prefix)}
	}
	var price *Price
	if config.Price != nil && config.Price.Embeddings != nil {
		price = &Price{Input: *config.Price.Embeddings}
	} else if !m.free && h.account.budget.USD != nil {
		return nil, &ConfigError{"price", fmt.Errorf("a budget in dollars needs the price of %s; set mind.price.embeddings in USD per million tokens", m.id)}
	}
	if m.prefix != chat.prefix {
		return h.route(m, Config{Timeout: config.Timeout}, nil, price)
	}
	return h.route(m, config, h.access.BaseURLs, price)
}

func (h *Hub) route(m model, config Config, typed []string, price *Price) (*route, error) {
	if config.Apart {
		typed = nil
	}
	endpoints, err := h.access.endpoints(m, typed, config.Endpoints)
	if err != nil {
		return nil, err
	}
	if price == nil && m.free {
		price = &Price{}
	}
	m.timeout = cmp.Or(config.Timeout, m.timeout)
	config.Concurrency = cmp.Or(h.access.Concurrency, config.Concurrency)
	l := limits{
		each: cmp.Or(config.Concurrency, m.concurrency),
		all:  cmp.Or(config.Concurrency, m.concurrency*max(1, len(endpoints))),
	}
	if config.RequestsPerMinute > 0 {
		l.spacing = time.Duration(min(float64(time.Minute)/config.RequestsPerMinute, float64(24*time.Hour)))
	}
	return &route{hub: h, model: m, price: price, endpoints: endpoints, limits: l, pool: h.pool(endpoints)}, nil
}

// reserved are the request fields that would change the model, the prompt, the
// form of the reply or the worst case that the budget counts on.
var reserved = strings.Fields(`model models messages system prompt input temperature response_format
	max_tokens max_completion_tokens max_output_tokens n_predict num_predict n n_cmpl best_of prediction
	stream stream_options tools tool_choice functions web_search_options api_key`)

func (c *Config) check(m model) error {
	amounts := map[string]float64{
		"max_tokens": float64(c.MaxTokens), "concurrency": float64(c.Concurrency),
		"requests_per_minute": c.RequestsPerMinute, "timeout": c.Timeout.Seconds(),
	}
	if c.Temperature != nil {
		amounts["temperature"] = *c.Temperature
	}
	if c.Price != nil {
		amounts["price.input"], amounts["price.output"] = c.Price.Input, c.Price.Output
		if c.Price.Embeddings != nil {
			amounts["price.embeddings"] = *c.Price.Embeddings
		}
	}
	for _, key := range slices.Sorted(maps.Keys(amounts)) {
		if x := amounts[key]; x < 0 || math.IsNaN(x) || math.IsInf(x, 0) {
			return &ConfigError{key, errors.New("must be a number from 0 up")}
		}
	}
	if c.Format != formatAuto && !slices.Contains(m.protocol.formats, c.Format) {
		return &ConfigError{"format", fmt.Errorf("%s has no format %q; use one of: auto, %s", m.prefix, c.Format, strings.Join(m.protocol.formats, ", "))}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Options)) {
		// Servers written in Go match field names in any case.
		if slices.ContainsFunc(reserved, func(r string) bool { return strings.EqualFold(r, name) }) {
			return &ConfigError{"options", fmt.Errorf("%q would override what mind.model, max_tokens, temperature, format or budget control; remove it", name)}
		}
	}
	if output, _ := c.Options["output_config"].(map[string]any); output["format"] != nil {
		return &ConfigError{"options", errors.New("output_config.format would override mind.format; remove it")}
	}
	return nil
}

// merged lays over on base, object within object, and changes neither.
func merged(base, over map[string]any) map[string]any {
	all := make(map[string]any, len(base)+len(over))
	maps.Copy(all, base)
	for name, value := range over {
		below, _ := all[name].(map[string]any)
		if above, ok := value.(map[string]any); ok {
			value = merged(below, above)
		}
		all[name] = value
	}
	return all
}

// Ready reports, as a [*ConfigError], why a live call would not be allowed: a
// missing key, or a missing or forbidden address. It contacts nothing.
func (c *Client) Ready() error {
	if c.embed == nil {
		return c.chat.ready()
	}
	return cmp.Or(c.chat.ready(), c.embed.ready())
}

// Concurrency is the most calls that the client has in flight.
func (c *Client) Concurrency() int {
	if c.relayed() {
		return relayedConcurrency
	}
	return c.chat.limits.all
}

// Price returns the model's price, if it is known.
func (c *Client) Price() (Price, bool) {
	if c.chat.price == nil {
		return Price{}, false
	}
	return *c.chat.price, true
}

// Prices returns the known prices of the client's models, by the names that
// their calls are recorded under.
func (c *Client) Prices() map[string]Price {
	prices := map[string]Price{}
	for _, r := range []*route{c.embed, c.chat} {
		if r != nil && r.price != nil {
			prices[r.id] = *r.price
		}
	}
	return prices
}
