package study

import (
	"fmt"
	"slices"
	"strings"
)

// An override sets one dotted key path: from a flag, an arm or a factor.
type override struct {
	path  string // a trailing + appends to a list
	value *node  // null removes the key
}

// parseSet reads the KEY=VALUE of a --set flag. A value is plain text unless it
// opens as a YAML list, mapping or quotation.
func parseSet(set string) (override, error) {
	path, text, ok := strings.Cut(set, "=")
	path, text = strings.TrimSpace(path), strings.TrimSpace(text)
	at := "--set " + path
	switch {
	case !ok || path == "":
		return override{}, &Error{At: at, Message: "expected KEY=VALUE, as in --set steps=10"}
	case len(path) > maxPathBytes:
		return override{}, &Error{At: "--set", Message: fmt.Sprintf("a key takes at most %d bytes; write KEY=VALUE, as in --set steps=10", maxPathBytes)}
	case len(text) > maxBytes:
		return override{}, &Error{At: at, Message: tooLarge}
	case text == "" || text == "null":
		return override{path, &node{at: at}}, nil
	case !strings.ContainsAny(text[:1], `[{"'`):
		return override{path, &node{shape: scalar, at: at, text: text}}, nil
	}
	value, err := parse([]byte(text), func(int) string { return at })
	return override{path, value}, err
}

// leaves splits an override of a whole mapping into one for each of its keys,
// so that mappings merge while lists are replaced.
func leaves(overrides []override) []override {
	var all []override
	for _, o := range overrides {
		if len(o.value.keys) == 0 || strings.HasPrefix(o.path, "factors.") {
			all = append(all, o)
			continue
		}
		if o.value.bare != nil {
			all = append(all, override{o.path, o.value.bare})
		}
		for i, key := range o.value.keys {
			all = append(all, leaves([]override{{join(o.path, key), o.value.items[i]}})...)
		}
	}
	return all
}

// displaced lists, for a key that chooses a source, the keys that described the
// source before it.
var displaced = map[string][]string{
	"population.file":    {"population.builtin"},
	"population.builtin": {"population.file", "population.codebook", "population.weight", "population.missing"},
	"network.file":       append([]string{"network.generate"}, generatorKeys...),
	"network.generate":   append([]string{"network.file"}, generatorKeys...),
}

var generatorKeys = []string{
	"network.m", "network.k", "network.rewire", "network.by", "network.blocks", "network.within", "network.between", "network.follow",
	"network.followers", "network.spread", "network.hub",
}

// apply returns root with the overrides made, in order.
func apply(root *node, overrides []override) (*node, error) {
	overrides = leaves(overrides)
	for _, o := range overrides {
		if len(o.keys()) > maxDepth {
			return nil, fault(o.value, "", "%s", tooDeep)
		}
		if old, found := root.find(o.path); o.value.shape != null && (!found || old.text != o.value.text) {
			root = root.without(displaced[o.path]...)
		}
	}
	for _, o := range overrides {
		var err error
		if root, err = o.into(root, o.keys()); err != nil {
			return nil, err
		}
	}
	return root, nil
}

// keys splits the path. What a factor or an arm sets is a path itself, and stays whole.
func (o override) keys() []string {
	switch first, _, _ := strings.Cut(o.path, "."); first {
	case "factors":
		return strings.SplitN(strings.TrimSuffix(o.path, "+"), ".", 2)
	case "arms":
		return strings.SplitN(o.path, ".", 3)
	}
	return strings.Split(strings.TrimSuffix(o.path, "+"), ".")
}

func (o override) into(n *node, keys []string) (*node, error) {
	if n == nil {
		n = &node{at: o.value.at}
	}
	switch {
	case len(keys) == 0:
		return o.onto(n)
	case n.shape == list && n.child(keys[0]) == nil:
		return nil, fault(o.value, o.path, "that list has %d entries, numbered from 0; end the key with + to append", len(n.items))
	case n.shape == scalar && keys[0] == "0": // a list of one
		return o.into(&node{shape: list, at: n.at, items: []*node{n}}, keys)
	case n.shape == scalar:
		return o.into(&node{shape: mapping, at: n.at, bare: n}, keys)
	case o.value.shape == null && n.child(keys[0]) == nil:
		return nil, fault(o.value, o.path, "has no value, and there is no such key to remove; give it a value, or {} for defaults")
	case o.value.shape == null && len(keys) == 1:
		return n.without(keys[0]), nil
	}
	child, err := o.into(n.child(keys[0]), keys[1:])
	if err != nil {
		return nil, err
	}
	return n.with(keys[0], child), nil
}

func (o override) onto(old *node) (*node, error) {
	switch {
	case o.value.shape == mapping && len(o.value.keys) == 0 && old.shape == mapping:
		return old, nil // {} merges nothing
	case !strings.HasSuffix(o.path, "+") || strings.HasPrefix(o.path, "arms."):
		return o.value, nil
	case old.shape == scalar: // a list of one
		return o.onto(&node{shape: list, at: old.at, items: []*node{old}})
	case o.value.shape != list || old.shape != list && old.shape != null:
		return nil, fault(o.value, o.path, "+ appends a list to a list; write the new entries as [...]")
	}
	return &node{shape: list, at: old.at, items: slices.Concat(old.items, o.value.items)}, nil
}

// overlaps reports whether two key paths are the same, or one lies in the other.
func overlaps(a, b string) bool { return within(a, b) || within(b, a) }

func within(path, parent string) bool {
	path = strings.TrimSuffix(path, "+")
	return path == parent || strings.HasPrefix(path, parent+".")
}
