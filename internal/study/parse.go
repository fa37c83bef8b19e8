package study

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a study file, far above what a person writes.
const (
	maxBytes = 4 << 20
	maxNodes = 1 << 20 // after aliases are expanded
	maxDepth = 64
)

// Text decodes a study or a prompt, however its editor marks encoding and line ends.
func Text(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return "", errors.New("this is not UTF-8 text; save the file as UTF-8")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), nil
}

// parse reads one YAML document. where words a line's position.
func parse(data []byte, where func(line int) string) (*node, error) {
	if len(data) > maxBytes {
		return nil, &Error{At: where(1), Message: "a study is at most 4 MB; keep tables in files of their own"}
	}
	text, err := Text(data)
	if err != nil {
		return nil, &Error{At: where(1), Message: err.Error()}
	}
	file, err := parser.ParseBytes([]byte(text), 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		return nil, &Error{At: where(syntax.GetToken().Position.Line), Message: "not valid YAML: " + syntax.GetMessage() +
			`; indent with spaces, and put text that holds any of : , # [ { in "quotes"`}
	} else if err != nil {
		return nil, &Error{At: where(1), Message: err.Error()}
	}
	if t := lostHashtag(text); t != nil {
		return nil, &Error{At: where(t.Position.Line), Message: "#" + strings.Fields(t.Value)[0] +
			` would be dropped as a comment; put the text in "quotes", or put a space after # if it is a comment`}
	}
	root := &node{at: where(1)}
	for _, doc := range file.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); doc.Body == nil || directive {
			continue
		}
		if root.shape != null {
			return nil, &Error{At: where(doc.Body.GetToken().Position.Line), Message: "a second YAML document starts here; remove the --- line"}
		}
		c := converter{where: where, anchors: map[string]*node{}, sizes: map[*node]int{}}
		if root, err = c.convert(doc.Body, doc.Body.GetToken().Position.Line, 0); err != nil {
			return nil, err
		}
	}
	return root, nil
}

var hashtag = regexp.MustCompile(`^[\pL\pN_]`)

// lostHashtag finds a comment that reads as a hashtag and cuts unquoted text short.
func lostHashtag(text string) *token.Token {
	lines := strings.Split(text, "\n")
	for _, t := range lexer.Tokenize(text) {
		if t.Type != token.CommentType || !hashtag.MatchString(t.Value) || t.Prev == nil || t.Prev.Type != token.StringType {
			continue
		}
		if i := t.Position.Line - 1; i < len(lines) && !strings.HasPrefix(strings.TrimSpace(lines[i]), "#") {
			return t
		}
	}
	return nil
}

type converter struct {
	where   func(line int) string
	anchors map[string]*node
	sizes   map[*node]int // of anchored nodes
	count   int
}

func (c *converter) convert(from ast.Node, line, depth int) (*node, error) {
	n := &node{at: c.where(line)}
	if c.count++; c.count > maxNodes || depth > maxDepth {
		return nil, &Error{At: n.at, Message: fmt.Sprintf("a study holds at most %d values, nested %d deep", maxNodes, maxDepth)}
	}
	switch from := from.(type) {
	case nil, *ast.NullNode:
	case *ast.AnchorNode:
		before := c.count
		anchored, err := c.convert(from.Value, line, depth)
		c.anchors[from.Name.GetToken().Value], c.sizes[anchored] = anchored, c.count-before
		return anchored, err
	case *ast.AliasNode:
		anchored := c.anchors[from.Value.GetToken().Value]
		if anchored == nil {
			return nil, &Error{At: n.at, Message: fmt.Sprintf(`no anchor is named %s; put text that starts with * in "quotes"`, from.Value)}
		}
		c.count += c.sizes[anchored]
		return anchored, nil
	case *ast.LiteralNode:
		n.shape, n.text, n.quoted = scalar, from.Value.Value, true
	case *ast.SequenceNode:
		n.shape = list
		for _, value := range from.Values {
			item, err := c.convert(value, value.GetToken().Position.Line, depth+1)
			if err != nil {
				return nil, err
			}
			n.items = append(n.items, item)
		}
	case *ast.MappingNode:
		if text, ok := splitWord(from); ok {
			n.shape, n.text = scalar, text
			break
		}
		n.shape = mapping
		return n, c.fill(n, from.Values, depth)
	case *ast.TagNode:
		return nil, &Error{At: n.at, Message: `YAML tags are not read; put text that starts with ! in "quotes"`}
	case ast.ScalarNode:
		t := from.GetToken()
		n.shape, n.text, n.quoted = scalar, t.Value, t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType
	default:
		return nil, &Error{At: n.at, Message: "expected a value, a list or keys"}
	}
	return n, nil
}

// splitWord mends a word such as qwen3:8b, which the parser takes for a key and a
// value when it is in brackets within braces.
func splitWord(m *ast.MappingNode) (string, bool) {
	if m.IsFlowStyle || len(m.Values) != 1 {
		return "", false
	}
	key, value := m.Values[0].Key.GetToken(), m.Values[0].Value.GetToken()
	_, plain := m.Values[0].Value.(ast.ScalarNode)
	joined := key.Position.Line == value.Position.Line && value.Position.Column == key.Position.Column+utf8.RuneCountInString(key.Value)+1
	return key.Value + ":" + value.Value, plain && joined && value.Type != token.ImplicitNullType
}

// fill adds a mapping's entries. Its own keys win over those merged in by <<.
func (c *converter) fill(n *node, entries []*ast.MappingValueNode, depth int) error {
	for _, entry := range entries {
		line := entry.Key.GetToken().Position.Line
		value, err := c.convert(entry.Value, line, depth+1)
		if err != nil {
			return err
		}
		if !entry.Key.IsMergeKey() {
			*n = *n.with(entry.Key.GetToken().Value, value)
			continue
		}
		if value.shape != mapping {
			return &Error{At: c.where(line), Message: "<< takes one alias of a set of keys"}
		}
		for i, key := range value.keys {
			if n.child(key) == nil {
				*n = *n.with(key, value.items[i])
			}
		}
	}
	return nil
}
