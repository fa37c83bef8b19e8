package graphfile

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
)

// maxDepth is how deep the elements of XML, or the lists of GML, may be nested.
const maxDepth = 100

var errTooDeep = fmt.Errorf("the file is nested over %d deep; export the network again", maxDepth)

// An element is one of XML that has been opened.
type element struct {
	xml.StartElement
	line int
	text []byte // directly within it, so far
	// What it describes, if it is a node or an edge.
	node int
	edge edge
}

func (e *element) is(name string) bool { return e.Name.Local == name }

// attr returns an attribute's value, or "".
func (e *element) attr(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// A visitor is shown an element, after those that it lies within. Two without names come first, so that any has a parent and a grandparent.
type visitor func(e, parent, grandparent *element) error

// walkXML visits each element as it opens and as it closes.
func (g *Graph) walkXML(text string, opened, closed visitor) error {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf") { // it has been decoded
			return input, nil
		}
		return charset.NewReaderLabel(label, input)
	}
	open := make([]element, 2, maxDepth+2)
	visit := func(v visitor) error {
		last := len(open) - 1
		if err := v(&open[last], &open[last-1], &open[last-2]); err != nil {
			return g.errorAt(open[last].line, "%w", err)
		}
		return nil
	}
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return g.errorAt(syntax.Line, "the XML is faulty or cut short (%.200s); download or export it again", syntax.Msg)
		} else if err != nil {
			return g.errorAt(line, "%w; export it again as UTF-8", err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) == cap(open) {
				return g.errorAt(line, "%w", errTooDeep)
			}
			open = append(open, element{StartElement: token, line: line})
			err = visit(opened)
		case xml.CharData:
			if e := &open[len(open)-1]; e.is("data") || e.is("default") {
				e.text = append(e.text, token...)
			}
		case xml.EndElement:
			err, open = visit(closed), open[:len(open)-1]
		}
		if err != nil {
			return err
		}
	}
}

// A key is an attribute that XML declares for its nodes or edges.
type key struct{ name, otherwise string }

// keys are the declared attributes of nodes, or those of edges.
type keys struct {
	byID      map[string]key
	defaulted []key // those that have a default, in order
}

func (k *keys) declare(id string, declared key) error {
	if len(k.byID) == maxAttributes || len(k.defaulted) == maxAttributes {
		return fmt.Errorf("the file declares over %d attributes; keep only those that the study needs", maxAttributes)
	} else if k.byID == nil {
		k.byID = map[string]key{}
	}
	if k.byID[id] = declared; declared.otherwise != "" {
		k.defaulted = append(k.defaulted, declared)
	}
	return nil
}

// An xmlGraph is what GraphML and GEXF have in common.
type xmlGraph struct {
	*builder
	nodeKeys, edgeKeys keys
	graphs, defaults   int
}

// openGraph counts a graph, unless it is within a node.
func (x *xmlGraph) openGraph(parent *element) error {
	if !parent.is("node") && !parent.is("edge") {
		if x.graphs++; x.graphs > 1 {
			return errSeveralGraphs
		}
	}
	return nil
}

// setValue gives a node or an edge the value of a declared attribute.
func (x *xmlGraph) setValue(of *element, id, text string) error {
	if of.is("node") {
		return x.set(of.node, x.nodeKeys.byID[id].name, text)
	}
	of.edge.set(x.edgeKeys.byID[id].name, text)
	return nil
}

// close gives a node or an edge the defaults of the attributes that it lacks.
func (x *xmlGraph) close(e *element) error {
	const maxDefaults = 10_000_000 // as they take no room in the file
	switch {
	case e.is("node"):
		if x.defaults += len(x.nodeKeys.defaulted); x.defaults > maxDefaults {
			return fmt.Errorf("the attributes' defaults give the nodes over %s; keep only those that the study needs", count(maxDefaults, "value"))
		}
		for _, k := range x.nodeKeys.defaulted {
			if attribute, known := x.byName[k.name]; known && x.get(e.node, attribute) != "" {
				continue
			} else if err := x.set(e.node, k.name, k.otherwise); err != nil {
				return err
			}
		}
	case e.is("edge"):
		for _, k := range x.edgeKeys.defaulted {
			if e.edge.weight == "" {
				e.edge.set(k.name, k.otherwise)
			}
		}
		return x.edge(e.edge)
	}
	return nil
}
