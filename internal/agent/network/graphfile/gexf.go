package graphfile

import (
	"cmp"
	"strings"
)

type gexf struct {
	xmlGraph
	all     kind // of the edges that give no type
	dynamic bool
}

func readGEXF(g *Graph, text string) error {
	x := gexf{xmlGraph: xmlGraph{builder: newBuilder(g)}, all: undirected}
	if err := g.walkXML(text, x.opened, x.closed); err != nil {
		return err
	}
	if x.dynamic {
		g.Note("its times were not read, so every node and tie is there from the start")
	}
	return x.finish()
}

func (x *gexf) opened(e, parent, grandparent *element) (err error) {
	switch e.Name.Local {
	case "graph":
		x.all, x.dynamic = kindNamed(e.attr("defaultedgetype"), undirected), e.attr("mode") == "dynamic"
		return x.openGraph(parent)
	case "node":
		if e.node, err = x.node(e.attr("id"), e.line); err == nil {
			err = x.set(e.node, "label", e.attr("label"))
		}
	case "edge":
		e.edge = edge{e.attr("source"), e.attr("target"), e.attr("weight"), kindNamed(e.attr("type"), x.all), e.line}
	case "attvalue":
		return x.setValue(grandparent, cmp.Or(e.attr("for"), e.attr("id")), e.attr("value"))
	}
	return err
}

func (x *gexf) closed(e, parent, _ *element) error {
	switch e.Name.Local {
	case "default":
		parent.text = e.text
	case "attribute":
		declared := key{cmp.Or(e.attr("title"), e.attr("id")), strings.TrimSpace(string(e.text))}
		if parent.attr("class") == "edge" {
			return x.edgeKeys.declare(e.attr("id"), declared)
		}
		return x.nodeKeys.declare(e.attr("id"), declared)
	}
	return x.close(e)
}
