package study

import (
	"embed"
	"slices"
)

// presets holds a file of settings for each value of the key preset.
//
//go:embed presets
var presets embed.FS

// withPreset lays a study over the preset that it or one of sets names, as an arm is laid over a study.
// A name that no preset has is left for decoding to refuse.
func withPreset(root *node, sets []override) (*node, error) {
	named := root.child("preset")
	for _, o := range sets {
		if o.path == "preset" {
			named = o.value
		}
	}
	if named == nil || named.shape != scalar {
		return root, nil
	}
	text, unknown := presets.ReadFile("presets/" + named.text + ".yaml")
	if unknown != nil {
		return root, nil //nolint:nilerr // see above
	}
	preset, err := parse(text, func(int) string { return named.at + " (preset " + named.text + ")" })
	if err != nil {
		return nil, err
	}
	var own []override
	for i, key := range root.keys {
		if slices.Contains(preset.keys, key) {
			own = append(own, override{key, root.items[i]})
		}
	}
	if preset, err = apply(preset, own); err != nil {
		return nil, err
	}
	for i, key := range preset.keys {
		root = root.with(key, preset.items[i])
	}
	return root, nil
}
