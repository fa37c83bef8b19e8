package graphfile

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"strings"
	"unicode/utf8"
)

// gml reads the Graph Modelling Language: keys, each with a number, a text in quotes, or a list of more in brackets.
type gml struct {
	*builder
	rest   string
	line   int
	all    kind // of the edges that give no direction
	graphs int
}

func readGML(g *Graph, text string) error {
	if err := g.checkUTF8(text); err != nil {
		return err
	}
	p := &gml{builder: newBuilder(g), rest: text, line: 1, all: undirected}
	if err := p.list(0, func(string, string) error { return nil }, p.top); err != nil {
		return g.errorAt(p.line, "%w", err)
	}
	for i, k := range p.kinds {
		if k == unstated { // directed may come after the edges
			p.kinds[i] = p.all
		}
	}
	// NetworkX and igraph only count nodes in id, where Gephi keeps the ids that it was given.
	if !strings.Contains(text[:min(len(text), 200)], "Gephi") && (g.countsNodes("", 0) || g.countsNodes("", 1)) {
		g.Numbered = true
		g.identifyBy("label", "name")
	}
	return p.finish()
}

// checkUTF8 blames the first line that is in another encoding.
func (g *Graph) checkUTF8(text string) error {
	number := 0
	for line := range strings.Lines(text) {
		if number++; !utf8.ValidString(line) {
			return g.errorAt(number, "%w", errNotUTF8)
		}
	}
	return nil
}

// token returns the next word, bracket or text with its quotes, or "" at the end.
func (p *gml) token() (string, error) {
	for p.rest != "" && (p.rest[0] <= ' ' || p.rest[0] == '#') {
		switch p.rest[0] {
		case '#':
			p.rest, p.line = afterLines(p.rest, 1), p.line+1
		case '\n':
			p.rest, p.line = p.rest[1:], p.line+1
		default:
			p.rest = p.rest[1:]
		}
	}
	end := strings.IndexAny(p.rest, " \t\r\n[]\"")
	switch {
	case end < 0:
		end = len(p.rest)
	case end == 0 && p.rest[0] == '"':
		if end = strings.IndexByte(p.rest[1:], '"') + len(`""`); end < len(`""`) {
			return "", errors.New("a text does not end; close its quote")
		}
		p.line += strings.Count(p.rest[:end], "\n")
	case end == 0:
		end = 1
	}
	token := p.rest[:end]
	p.rest = p.rest[end:]
	return token, nil
}

// list reads keys up to the closing bracket or, at depth 0, the end. It gives single values to set.
// It has open read each list within, given its key and depth.
func (p *gml) list(depth int, set func(key, text string) error, open func(key string, depth int) error) error {
	if depth > maxDepth {
		return errTooDeep
	}
	for {
		key, err := p.token()
		if err != nil || key == "]" && depth > 0 || key == "" && depth == 0 {
			return err
		}
		switch text, failed := p.token(); {
		case failed != nil:
			return failed
		case text == "":
			return errors.New("the file ends within a list; download or export it again")
		case text == "]" || strings.ContainsAny(key[:1], `[]"`):
			return fmt.Errorf("%.40s is not a key with a value; export the network again", key)
		case text == "[":
			err = open(key, depth+1)
		case text != `"_networkx_list_start"`:
			err = set(key, html.UnescapeString(strings.Trim(text, `"`)))
		}
		if err != nil {
			return err
		}
	}
}

// skip passes over a list, such as one that says how a node is drawn.
func (p *gml) skip(_ string, depth int) error {
	return p.list(depth, func(string, string) error { return nil }, p.skip)
}

func (p *gml) top(key string, depth int) error {
	if key != "graph" {
		return p.skip(key, depth)
	} else if p.graphs++; p.graphs > 1 {
		return errSeveralGraphs
	}
	return p.list(depth, func(key, text string) error {
		if key == "directed" {
			p.all = gmlKind(text)
		}
		return nil
	}, p.part)
}

func gmlKind(isDirected string) kind {
	if isDirected == "0" {
		return undirected
	}
	return directed
}

// part reads a list within the graph.
func (p *gml) part(key string, depth int) error {
	switch line := p.line; key {
	case "node":
		id := ""
		if err := p.list(depth, func(key, text string) error {
			if key == "id" {
				id = cmp.Or(id, text)
				return nil
			}
			return p.set(len(p.Nodes), key, text)
		}, p.skip); err != nil {
			return err
		}
		_, err := p.node(id, line)
		return err
	case "edge":
		e := edge{kind: unstated, line: line}
		if err := p.list(depth, func(key, text string) error {
			switch key {
			case "source":
				e.source = text
			case "target":
				e.target = text
			case "directed":
				e.kind = gmlKind(text)
			default:
				e.set(key, text)
			}
			return nil
		}, p.skip); err != nil {
			return err
		}
		return p.edge(e)
	}
	return p.skip(key, depth)
}
