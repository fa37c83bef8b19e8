// Package layout_test holds the source tree to docs/architecture.md.
package layout_test

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/iancoleman/strcase"

	"github.com/throng/throng/internal/world"
)

// mayNameWorlds matches the source that is not shared: the worlds with their
// registry, the fake models that read their prompts, and the three views of their own that the dashboard and the report have.
var mayNameWorlds = regexp.MustCompile(`^internal/(world|test/teacher)/|^(internal/results/(view|report|figure|analysis)|web/src/explore)/(map|feed|network)[^/]*$`)

// allowed lists the few other uses of those words.
var allowed = map[string]string{
	// The manual promises these names of flags and options.
	"internal/cli/flags.go": "mastodon",
	"throng.go":             "mastodon",
	// A preset is named for the data that it was fitted to.
	"internal/study/study.go": "twitter",
	// These read the files of the real platforms.
	"internal/draft/ground/dump.go":      "twitter",
	"internal/draft/ground/platforms.go": "mastodon",
	// These are plain English.
	"internal/agent/people/builtin.go":       "city",
	"internal/draft/knowledge/vocabulary.go": "city",
	"internal/lib/table/archives.go":         "city",
}

var (
	scriptComment = regexp.MustCompile(`(?s:/\*.*?\*/)|(?m:(^|\s)//.*$)`)
	letters       = regexp.MustCompile(`[a-z]+`)
)

// wordsOf lists the words in a file's names and strings, without its comments.
func wordsOf(name string, source []byte) []string {
	code := scriptComment.ReplaceAllString(string(source), " ")
	if path.Ext(name) == ".go" {
		var tokens scanner.Scanner
		var literals []string
		tokens.Init(token.NewFileSet().AddFile(name, -1, len(source)), source, nil, 0)
		for _, kind, literal := tokens.Scan(); kind != token.EOF; _, kind, literal = tokens.Scan() {
			literals = append(literals, literal)
		}
		code = strings.Join(literals, " ")
	}
	return letters.FindAllString(strcase.ToSnake(code), -1)
}

// sources lists the Go and TypeScript files of the product, without tests.
func sources(t *testing.T, tree fs.FS) (names []string) {
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if slices.Contains([]string{".git", "node_modules", "dist", "testdata", "tests", "examples"}, path.Base(name)) && entry.IsDir() {
			return fs.SkipDir
		}
		if slices.Contains([]string{".go", ".ts", ".tsx"}, path.Ext(name)) && !strings.HasSuffix(name, "_test.go") && !strings.HasSuffix(name, ".d.ts") {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

// worldsNamed returns "FILE: WORLD" for each world that a shared file names.
func worldsNamed(t *testing.T, tree fs.FS) (found []string) {
	for _, name := range slices.DeleteFunc(sources(t, tree), mayNameWorlds.MatchString) {
		source, err := fs.ReadFile(tree, name)
		if err != nil {
			t.Fatal(err)
		}
		words := wordsOf(name, source)
		for _, w := range world.BuiltIn {
			if slices.Contains(words, w.Name) && !slices.Contains(strings.Fields(allowed[name]), w.Name) {
				found = append(found, name+": "+w.Name)
			}
		}
	}
	return found
}

func TestSharedCodeNamesNoWorld(t *testing.T) {
	if found := worldsNamed(t, os.DirFS("../../..")); len(found) > 0 {
		t.Errorf("shared code names these worlds; have the world declare what it needs through sim:\n%s", strings.Join(found, "\n"))
	}
}

func TestAWorldsNameIsFoundInNamesAndStrings(t *testing.T) {
	got := worldsNamed(t, fstest.MapFS{
		"internal/results/report/a.go": {Data: []byte("package report // of a city\nfunc addEconomy() { _ = `epidemic.infectious`; var capacity int }")},
		"internal/world/game/game.go":  {Data: []byte("package game")},
		"web/src/explore/map.tsx":      {Data: []byte(`const world = "city";`)},
		"web/src/run/page.tsx":         {Data: []byte("// a scene\nconst tab = <Tab of=\"reddit\" />;")},
	})
	want := []string{"internal/results/report/a.go: economy", "internal/results/report/a.go: epidemic", "web/src/run/page.tsx: reddit"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryPackageHasTests(t *testing.T) {
	tree := os.DirFS("../../..")
	var untested []string
	for _, name := range sources(t, tree) {
		folder := path.Dir(name)
		helper := strings.HasSuffix(folder, "test") || strings.HasPrefix(folder, "internal/test/") || strings.HasPrefix(folder, "cmd/")
		if tests, _ := fs.Glob(tree, path.Join(folder, "*_test.go")); len(tests) == 0 && path.Ext(name) == ".go" && !helper {
			untested = append(untested, folder)
		}
	}
	if len(untested) > 0 {
		t.Errorf("these packages have no tests of their own: %s", strings.Join(slices.Compact(untested), ", "))
	}
}
