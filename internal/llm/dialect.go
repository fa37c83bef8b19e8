package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
)

// The values of [Config.Format].
const (
	formatAuto   = "auto"
	formatSchema = "schema"
	formatJSON   = "json"
	formatText   = "text"
)

// The two names for the cap on a reply.
const (
	capTokens           = "max_tokens"
	capCompletionTokens = "max_completion_tokens"
)

// A Dialect is the form of request that a model's server takes.
type Dialect struct {
	Format   string `json:"format"`    // "schema", "json" or "text"
	Followed bool   `json:"followed"`  // the probe's reply fitted its schema
	Cap      string `json:"cap"`       // the field that caps a reply
	NoBounds bool   `json:"no_bounds"` // the server refuses a schema with minimum or maximum
}

// Dialect returns the recorded dialect, or finds it out with small calls and
// records it. Clients that differ only in temperature or cap share one, so that
// arms are asked alike.
func (c *Client) Dialect(ctx context.Context) (Dialect, error) {
	if d := c.dialect.Load(); d != nil {
		return *d, nil
	}
	if c.chat.function {
		return Dialect{Format: formatSchema, Followed: true, Cap: capTokens}, nil
	}
	name := "dialect " + c.chat.id + " " + c.config.Format
	if c.config.Options != nil {
		options, _ := encode(c.config.Options) // Hub.Client has encoded them once
		name += " " + options
	}
	var d Dialect
	err := c.hub.inTurn(ctx, hash(name), func() error {
		value, err := c.hub.journal.Do(name, func() ([]byte, error) {
			d, err := c.negotiate(ctx)
			if err != nil {
				return nil, err
			}
			return json.Marshal(d)
		})
		if err != nil {
			return err
		}
		return json.Unmarshal(value, &d)
	})
	if err != nil {
		return Dialect{}, err
	}
	if c.config.Format == formatAuto && d.Format != formatSchema {
		c.hub.warn("%s takes no schema, so it is asked in format %s and more replies may be malformed", c.chat.id, d.Format)
	}
	if !d.Followed {
		c.hub.warn("%s did not answer a simple test question in the form asked for; it may be too weak for a study, or its server may ignore schemas", c.chat.id)
	}
	c.dialect.Store(&d)
	return d, nil
}

func (c *Client) negotiate(ctx context.Context) (Dialect, error) {
	formats := c.chat.protocol.formats
	if c.config.Format != formatAuto {
		formats = []string{c.config.Format}
	}
	// A server that knows only the older name may ignore the newer in silence.
	d := Dialect{Cap: capTokens}
	if c.chat.prefix == "openai" && !slices.ContainsFunc(c.chat.endpoints, func(e endpoint) bool { return !e.own }) {
		d.Cap = capCompletionTokens
	}
	d, doubtful, err := c.stepDown(ctx, d, formats, 1)
	if doubtful && err == nil {
		// A 500 may have been a passing outage. Now that the server is known to
		// be up, a format is given up only if it fails again and again.
		d, _, err = c.stepDown(ctx, d, formats, 3)
	}
	if f, ok := errors.AsType[*fault](err); ok && f.cause == badRequest && f.blamesFormat() && c.config.Format != formatAuto {
		return d, &ConfigError{"format", fmt.Errorf("%s refuses format %s (%s); set mind.format to auto", c.chat.id, d.Format, f.text)}
	}
	return d, c.explain(err)
}

// stepDown finds the first format that the server takes. It is doubtful if one
// was passed over for a 500 rather than a refusal.
func (c *Client) stepDown(ctx context.Context, d Dialect, formats []string, triesAt500 int) (_ Dialect, doubtful bool, _ error) {
	otherCap := map[string]string{capTokens: capCompletionTokens, capCompletionTokens: capTokens}[d.Cap]
	for {
		last := len(formats) == 1
		if d.Format = formats[0]; last {
			triesAt500 = 0
		}
		reply, err := c.call(ctx, &probe, d, exchange{call: Call{Key: hash(c.settings, fmt.Sprint(d)), Attempt: 1}, triesAt500: triesAt500})
		f, isFault := errors.AsType[*fault](err)
		refused := isFault && f.cause == badRequest
		switch {
		case reply.Status == TooLong:
			return d, false, &ConfigError{"max_tokens", fmt.Errorf("it leaves no room for a prompt in the window of %s (%s); lower it", c.chat.id, reply.Detail)}
		case !isFault:
			d.Followed = reply.Status == OK
			return d, doubtful, err
		case refused && !f.blamesFormat() && d.Cap != otherCap && f.mentions(d.Cap) && f.mentions(otherCap, "unsupported", "not supported", "unrecognized", "unknown", "not permitted"):
			d.Cap = otherCap
		case refused && d.Format == formatSchema && !d.NoBounds && f.blamesFormat() && f.mentions("minimum", "maximum"):
			d.NoBounds = true
		case last, refused && !f.blamesFormat() && f.mentions("temperature", d.Cap):
			return d, false, err
		case refused:
			formats = formats[1:]
		case f.cause == broken && f.code == http.StatusInternalServerError:
			formats, doubtful = formats[1:], true
		default:
			return d, false, err
		}
	}
}

func (f *fault) blamesFormat() bool {
	return f.mentions("response_format", "output_config.format", "schema", "json_object", "json mode", "structured output", "grammar")
}

// probe uses the features of schemas that studies use.
var probe = Request{
	Origin: Origin{Run: -1, Step: -1, Agent: -1, Purpose: "format"},
	System: `Reply with one JSON object and nothing else. Its fields are "colour" (one of "red", "green", "blue"), ` +
		`"count" (an integer from 1 to 5) and "fruit" (a list of strings).`,
	User: "There are two red apples on the table. Describe them.",
	Schema: json.RawMessage(`{"type":"object","properties":{"colour":{"type":"string","enum":["red","green","blue"]},` +
		`"count":{"type":"integer","minimum":1,"maximum":5},"fruit":{"type":"array","items":{"type":"string"}}},` +
		`"required":["colour","count","fruit"],"additionalProperties":false}`),
	Accept: func(object []byte) error {
		var answer struct {
			Colour string
			Count  int
			Fruit  []string
		}
		if json.Unmarshal(object, &answer) != nil || !slices.Contains([]string{"red", "green", "blue"}, answer.Colour) ||
			answer.Count < 1 || answer.Count > 5 || answer.Fruit == nil {
			return errors.New("the object does not fit the schema")
		}
		return nil
	},
}
