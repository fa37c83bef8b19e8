package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
)

// A protocol is one way of putting a chat request on the wire.
type protocol struct {
	path    string
	formats []string // strongest first
	sign    func(h http.Header, key string)
	// fields returns the parts of a request in which protocols differ.
	fields func(system string, user any, format string, schema json.RawMessage) map[string]any
	image  func(mediaType, base64 string) map[string]any // as a part of a message
}

// chatCompletions is OpenAI's protocol, which most servers speak.
var chatCompletions = protocol{
	path:    "/chat/completions",
	formats: []string{formatSchema, formatJSON, formatText},
	sign: func(h http.Header, key string) {
		if key != "" {
			h.Set("Authorization", "Bearer "+key)
		}
	},
	image: func(mediaType, data string) map[string]any {
		return map[string]any{"type": "image_url", "image_url": map[string]any{"url": "data:" + mediaType + ";base64," + data}}
	},
	fields: func(system string, user any, format string, schema json.RawMessage) map[string]any {
		fields := map[string]any{"messages": []message{{"system", system}, {"user", user}}}
		switch format {
		case formatSchema:
			fields["response_format"] = map[string]any{
				"type":        "json_schema",
				"json_schema": map[string]any{"name": "answer", "strict": true, "schema": schema},
			}
		case formatJSON:
			fields["response_format"] = map[string]any{"type": "json_object"}
		}
		return fields
	},
}

// messages is Anthropic's protocol. It has no JSON mode, and its schemas take no bounds.
var messages = protocol{
	path:    "/messages",
	formats: []string{formatSchema, formatText},
	sign: func(h http.Header, key string) {
		h.Set("Anthropic-Version", "2023-06-01")
		if key != "" {
			h.Set("X-Api-Key", key)
		}
	},
	image: func(mediaType, data string) map[string]any {
		return map[string]any{"type": "image", "source": map[string]any{"type": "base64", "media_type": mediaType, "data": data}}
	},
	fields: func(system string, user any, format string, schema json.RawMessage) map[string]any {
		fields := map[string]any{"system": system, "messages": []message{{"user", user}}}
		if format == formatSchema {
			fields["output_config"] = map[string]any{"format": map[string]any{"type": "json_schema", "schema": withoutBounds(schema)}}
		}
		return fields
	},
}

type message struct {
	Role    string `json:"role"`
	Content any    `json:"content"` // text, or a list of parts
}

// body writes a chat request.
func (c *Client) body(d Dialect, r *Request) (string, error) {
	schema := r.Schema
	if d.NoBounds {
		schema = withoutBounds(schema)
	}
	fields := c.chat.protocol.fields(r.System, c.chat.protocol.content(r), d.Format, schema)
	fields["model"], fields[d.Cap] = c.chat.name, c.config.MaxTokens
	if c.config.Temperature != nil {
		fields["temperature"] = *c.config.Temperature
	}
	if c.chat.function {
		of := cmp.Or(r.Subject, r.Origin)
		fields["metadata"] = map[string]any{"run": of.Run, "step": of.Step, "agent": of.Agent, "kind": of.Purpose}
	}
	if len(c.options) > 0 {
		fields = merged(c.options, fields)
	}
	return encode(fields)
}

func encode(value any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n"), err
}

// withoutBounds removes the keywords that bound numbers, strings and lists. It
// keeps the order of properties, which is the order in which a model answers.
func withoutBounds(schema json.RawMessage) json.RawMessage {
	return rewrite(schema, func(keyword string, value json.RawMessage) json.RawMessage {
		switch keyword {
		case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems":
			return nil
		case "items":
			return withoutBounds(value)
		case "properties", "$defs", "anyOf":
			return rewrite(value, func(_ string, part json.RawMessage) json.RawMessage { return withoutBounds(part) })
		}
		return value
	})
}

// rewrite maps the members of an object or the items of an array in order, and
// drops those mapped to nil. It returns anything else as it is.
func rewrite(value json.RawMessage, f func(name string, value json.RawMessage) json.RawMessage) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(value))
	opening, _ := decoder.Token()
	isObject := opening == json.Delim('{')
	if !isObject && opening != json.Delim('[') {
		return value
	}
	var parts []string
	for decoder.More() {
		var name, label string
		if isObject {
			token, _ := decoder.Token()
			name, _ = token.(string)
			quoted, _ := encode(name)
			label = quoted + ":"
		}
		var part json.RawMessage
		if decoder.Decode(&part) != nil {
			return value
		}
		if part = f(name, part); part != nil {
			parts = append(parts, label+string(part))
		}
	}
	if isObject {
		return json.RawMessage("{" + strings.Join(parts, ",") + "}")
	}
	return json.RawMessage("[" + strings.Join(parts, ",") + "]")
}
