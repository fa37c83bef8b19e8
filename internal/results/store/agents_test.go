package store

import (
	"slices"
	"strings"
	"testing"
)

func TestAFileWithoutAgentsNamesIsReadAndGainsThem(t *testing.T) {
	f := create(t)
	defer func() { check(t, f.Close()) }()
	census := func() Census {
		return Census{
			Columns: []byte("[]"), Profiles: []Profile{{JSON: "{}"}, {Number: 1, Name: "Bo", JSON: "{}"}}, Agents: []uint32{0, 1}, Degrees: []uint32{0, 0},
			Names: []string{"Ann Lee", ""},
		}
	}
	want := func(population int64, names ...string) {
		t.Helper()
		stored, viewed := must(f.Agents(population, map[int64]string{}))(t).Names, texts(t, f, "SELECT name FROM agents ORDER BY agent")
		if !slices.Equal(stored, names) || !slices.Equal(viewed, names) {
			t.Errorf("the names are %q, and %q in the view", stored, viewed)
		}
	}
	check(t, f.Populate(1, "old", census)(), f.write(func(w *writer) {
		w.exec("DROP VIEW agents; ALTER TABLE _agents DROP COLUMN name;" + strings.Replace(agentsView.FindString(schema), "a.name, ", "", 1))
		w.exec("UPDATE _populations SET columns = (SELECT text FROM _texts WHERE id = columns); PRAGMA user_version = 1")
		w.upgraded = false
	})())
	want(1, "user0", "Bo")
	check(t, f.Populate(1, "new", census)())
	want(2, "Ann Lee", "Bo")
	old, added := must(f.profileColumns(1))(t), must(f.profileColumns(2))(t)
	if format := must(One[int](f, "PRAGMA user_version"))(t); format != Format || string(old) != string(census().Columns) || string(added) != string(old) {
		t.Errorf("the format is %d, and the columns are %s and %s", format, old, added)
	}
}
