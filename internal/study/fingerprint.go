package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// operational lists the study's keys that cannot change what happens in a run.
func (s *Study) operational() []string {
	keys, models := append([]string{"mind.max_failures", "population.keep"}, wholeDesign...), []string{"mind"}
	for _, r := range s.Mind.Routes {
		models = append(models, r.Key())
	}
	for _, model := range models {
		for _, key := range []string{"concurrency", "requests_per_minute", "timeout", "endpoints", "price", "tier", "raised_max_tokens"} {
			keys = append(keys, model+"."+key)
		}
	}
	return keys
}

// Fingerprint spells out all that determines the cell's runs, apart from the
// seed and the input files. Cells with equal ones are the same experiment.
func (c *Cell) Fingerprint() string {
	return c.fingerprint(func(s *Study) *node { return s.root })
}

func (c *Cell) fingerprint(keep func(*Study) *node) string {
	essence := func(s *Study) string {
		root := keep(s).without(s.operational()...)
		if len(root.child("mind").childKeys()) == 0 {
			root = root.without("mind")
		}
		keys := slices.Sorted(slices.Values(root.keys))
		for i, key := range keys {
			keys[i] = key + ":" + root.child(key).String()
		}
		return strings.Join(keys, "\n")
	}
	before, after, codes := essence(c.Before), essence(c.Study), ""
	for _, code := range c.LiveCodes() {
		codes += "\n" + code.Method()
	}
	if before == after {
		return after + codes
	}
	return fmt.Sprintf("%s\nfrom step %d\n%s", before, c.FromStep, after+codes)
}

// Part spells out what is given under a top-level key, but for some of its own keys, as JSON.
func (s *Study) Part(key string, except ...string) string {
	return s.root.child(key).without(except...).String()
}

// Changes lists what the cell's arm overrides, as dotted keys and as "key: value".
func (c *Cell) Changes() (keys, words []string) {
	words = []string{}
	for _, o := range slices.Concat(leaves(c.arm.levels), c.armOverrides) {
		keys, words = append(keys, o.path), append(words, o.path+": "+o.value.under(o.path))
	}
	return keys, words
}

// Words lists what is given under a top-level key, as "key = value, ...".
func (s *Study) Words(key string, except ...string) string {
	var words []string
	if n := s.root.child(key); n != nil {
		for _, o := range leaves([]override{{"", n.without(except...)}}) {
			if o.value.shape == scalar || o.value.shape == list {
				words = append(words, o.path+" = "+cmp.Or(o.value.text, o.value.String()))
			}
		}
	}
	return strings.Join(words, ", ")
}
