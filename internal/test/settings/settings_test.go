// Package settings_test tries every setting and timeline action of every world, under rules and under a model.
package settings_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/study"
)

// A suite is a file in testdata: a small study, and the changes to try on it.
type suite struct {
	// Under is the dotted key that the changes are under, such as worlds.city. A change that starts with / is not.
	Under string
	Study map[string]any
	Cases []struct {
		// Given are changes that the others need in order to act, as KEY=VALUE.
		Given []string
		// After are timeline entries that come first.
		After []map[string]any
		// Do is a timeline entry, which is tried too. The changes under "with." are to it.
		Do map[string]any
		// Each is tried alone, as KEY=VALUE.
		Each []string
		// Table, if set, counts as an outcome too. It is for what is meant only to be recorded, such as an interview.
		Table string
	}
}

// A trial is one change to a study.
type trial struct {
	// key is the setting, as in worlds.city.signs.*.radius, or the action or argument, as in city.toll.price.
	key    string
	study  string
	given  []string
	change map[string]any // as an arm
	table  string
}

func TestEverySettingActsOrCheckSaysThatItDoesNot(t *testing.T) {
	for name, trials := range readSuites(t) {
		for _, mind := range []string{study.Rules, "ollama/fake"} {
			t.Run(name+"/"+filepath.Base(mind), func(t *testing.T) {
				t.Parallel()
				runs := &runner{mind: mind, before: map[string]trace{}}
				for _, trial := range trials {
					switch acts, says, err := runs.try(t.Context(), trial); {
					case err != nil:
						t.Errorf("%s, as %s: %v", trial.key, encode(trial.change), err)
					case !acts && says == "":
						t.Errorf("%s changes no prompt or metric as %s, and check does not say so", trial.key, encode(trial.change))
					case acts && strings.Contains(says, "no effect"):
						t.Errorf("%s acts as %s, but check says: %s", trial.key, encode(trial.change), says)
					}
				}
			})
		}
	}
}

func TestEverySettingIsTried(t *testing.T) {
	untried := map[string]bool{}
	form := engine.Options{}.Form()
	for _, part := range []string{"topics", "psyche", "memory", "components", "narrator", "worlds"} {
		leaves(part, fieldAt(form, part), untried)
	}
	for _, suite := range readSuites(t) {
		plan, err := check(t.Context(), suite[0].study)
		if err != nil {
			t.Fatal(err)
		}
		for _, a := range plan.Actions {
			if a.Name != "set" || a.World == "psyche" { // a world's set takes its live keys, which are tried as such
				untried[a.World+"."+a.Name] = true
				leaves(a.World+"."+a.Name, a.With, untried)
			}
		}
	}
	// The three platforms are presets of one world.
	maps.DeleteFunc(untried, func(key string, _ bool) bool {
		return regexp.MustCompile(`^(worlds\.)?(reddit|mastodon)\.`).MatchString(key)
	})
	for _, trials := range readSuites(t) {
		for _, trial := range trials {
			delete(untried, trial.key)
		}
	}
	for key := range elsewhere {
		if !untried[key] {
			t.Errorf("%s is listed as tested elsewhere, but is tried here or is no key", key)
		}
		delete(untried, key)
	}
	for _, key := range slices.Sorted(maps.Keys(untried)) {
		t.Errorf("%s is not tried; add a case to testdata", key)
	}
}

// elsewhere lists the settings that cannot act within one small run in memory, and the package that tests each.
var elsewhere = map[string]string{
	"worlds.city.gtfs":                   "world/city, on a real timetable",
	"worlds.city.tram_seats":             "world/city, on a timetable with that mode",
	"worlds.city.rules.reluctance.tram":  "world/city, on a timetable with that mode",
	"worlds.city.metro_seats":            "world/city, on a timetable with that mode",
	"worlds.city.rules.reluctance.metro": "world/city, on a timetable with that mode",
	"worlds.city.rail_seats":             "world/city, on a timetable with that mode",
	"worlds.city.rules.reluctance.rail":  "world/city, on a timetable with that mode",
	"worlds.city.ferry_seats":            "world/city, on a timetable with that mode",
	"worlds.city.rules.reluctance.ferry": "world/city, on a timetable with that mode",
	"worlds.twitter.server":              "world/social/mastodon, against a real server",
	"worlds.twitter.introductions":       "world/social/mastodon, against a real server",
	"worlds.twitter.settle":              "world/social/mastodon, against a real server",
}

// leaves marks the keys at or under a field that hold a value of their own.
func leaves(key string, f study.Field, into map[string]bool) {
	switch {
	case f.Item != nil && f.Item.Fields != nil:
		leaves(key+".*", *f.Item, into)
	case f.Type != "group":
		into[key] = true
	}
	for _, inner := range f.Fields {
		leaves(key+"."+inner.Key, inner, into)
	}
}

func fieldAt(f study.Field, path string) study.Field {
	field, _ := resolve(f, path)
	return field
}

// resolve follows a dotted path, and also returns it with * for each name or place in a list.
func resolve(f study.Field, path string) (_ study.Field, key string) {
	var parts []string
	for part := range strings.SplitSeq(path, ".") {
		if i := slices.IndexFunc(f.Fields, func(inner study.Field) bool { return inner.Key == part }); i >= 0 {
			f, parts = f.Fields[i], append(parts, part)
		} else if f.Item != nil && f.Item.Fields != nil {
			f, parts = *f.Item, append(parts, "*")
		}
	}
	return f, strings.Join(parts, ".")
}

func readSuites(t *testing.T) map[string][]trial {
	t.Helper()
	names, _ := filepath.Glob("testdata/*.yaml") // the pattern is valid
	suites := map[string][]trial{}
	for _, name := range names {
		var s suite
		text, err := os.ReadFile(name)
		if err = cmp.Or(err, yaml.UnmarshalWithOptions(text, &s, yaml.Strict(), yaml.UseOrderedMap())); err != nil {
			t.Fatal(name, err)
		}
		suites[strings.TrimSuffix(filepath.Base(name), ".yaml")] = s.trials(t)
	}
	return suites
}

func (s suite) trials(t *testing.T) (all []trial) {
	form, world := engine.Options{}.Form(), strings.TrimPrefix(s.Under, "worlds.")
	full := func(set string) string {
		if rest, outside := strings.CutPrefix(set, "/"); outside {
			return rest
		}
		return s.Under + "." + set
	}
	text := encode(s.Study)
	scripted, _ := s.Study["timeline"].([]any)
	for _, c := range s.Cases {
		var given []string
		for _, set := range c.Given {
			given = append(given, full(set))
		}
		if c.After != nil {
			given = append(given, "timeline+="+encode(c.After))
		}
		try := func(key, path string, value any) {
			all = append(all, trial{key, text, slices.Clone(given), map[string]any{path: value}, c.Table})
		}
		action := fmt.Sprint(cmp.Or[any](c.Do["world"], world), ".", c.Do["do"])
		if c.Do != nil {
			try(action, "timeline+", []any{c.Do})
			given = append(given, "timeline+=["+encode(c.Do)+"]")
		}
		for _, set := range c.Each {
			path, written, _ := strings.Cut(set, "=")
			var value any
			if err := yaml.UnmarshalWithOptions([]byte(written), &value, yaml.UseOrderedMap()); err != nil {
				t.Fatal(set, err)
			}
			if argument, found := strings.CutPrefix(path, "with."); found {
				try(action+"."+argument, fmt.Sprint("timeline.", len(scripted)+len(c.After), ".", path), value)
				continue
			}
			field, key := resolve(form, full(path))
			try(key, full(path), value)
			if field.Live && !strings.Contains(key, "*") && path[0] != '/' { // so it is also changed in mid-run
				for _, part := range slices.Backward(strings.Split(path, ".")) {
					value = map[string]any{part: value}
				}
				try(key, "timeline+", []any{map[string]any{"step": 1, "world": world, "do": "set", "with": value}})
			}
		}
	}
	return all
}

func encode(value any) string {
	text, err := yaml.MarshalWithOptions(value, yaml.JSON())
	if err != nil {
		panic(err)
	}
	return strings.TrimSpace(string(text))
}
