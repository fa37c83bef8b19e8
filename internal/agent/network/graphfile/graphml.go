package graphfile

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// gephiDrawing are the attributes in which Gephi writes how a node is drawn.
var gephiDrawing = strings.Fields("r g b x y size")

type graphML struct{ xmlGraph }

// readGraphML reads nested graphs as one.
func readGraphML(g *Graph, text string) error {
	x := graphML{xmlGraph{builder: newBuilder(g)}}
	if err := g.walkXML(text, x.opened, x.closed); err != nil {
		return err
	}
	if !slices.ContainsFunc(gephiDrawing, func(name string) bool { return x.nodeKeys.byID[name].name != name }) {
		g.drop(append(gephiDrawing, "z")...)
	}
	// igraph numbers its nodes n0, n1 and so on, whatever their names.
	igraph := strings.Contains(text[:min(len(text), startBytes)], "Created by igraph") && g.countsNodes("n", 0)
	if igraph && !g.identifyBy("name", "id", "_nx_name", "label") {
		g.Unlabel()
	}
	return x.finish()
}

func (x *graphML) opened(e, parent, _ *element) (err error) {
	switch e.Name.Local {
	case "graph":
		return x.openGraph(parent)
	case "node":
		e.node, err = x.node(e.attr("id"), e.line)
	case "edge":
		e.edge = edge{source: e.attr("source"), target: e.attr("target"), kind: kindNamed(parent.attr("edgedefault"), unstated), line: e.line}
		switch e.attr("directed") {
		case "true", "1":
			e.edge.kind = directed
		case "false", "0":
			e.edge.kind = undirected
		}
	case "hyperedge":
		return errors.New("a hyperedge joins more than a pair; list its ties as edges")
	}
	return err
}

func (x *graphML) closed(e, parent, _ *element) (err error) {
	switch e.Name.Local {
	case "default":
		parent.text = e.text
	case "key":
		if e.attr("yfiles.type") != "" { // which is how yEd draws
			return nil
		}
		id, domain := e.attr("id"), cmp.Or(e.attr("for"), "all")
		declared := key{cmp.Or(e.attr("attr.name"), id), strings.TrimSpace(string(e.text))}
		if domain == "node" || domain == "all" {
			err = x.nodeKeys.declare(id, declared)
		}
		if domain == "edge" || domain == "all" {
			err = cmp.Or(err, x.edgeKeys.declare(id, declared))
		}
		return err
	case "data":
		return x.setValue(parent, e.attr("key"), string(e.text))
	}
	return x.close(e)
}
