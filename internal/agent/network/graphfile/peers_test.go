package graphfile

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/test/shareddata"
)

func TestFilesThatNetworkXAndIgraphWrite(t *testing.T) {
	folder := t.TempDir()
	command := exec.CommandContext(t.Context(), shareddata.Python(t, "networkx", "igraph", "scipy", "pandas"), "testdata/write.py", folder)
	command.Stderr = os.Stderr
	output, err := command.Output()
	var want struct {
		IDs    []string
		People map[string]map[string]string
		Arcs   [][2]string
	}
	if err := errors.Join(err, json.Unmarshal(output, &want)); err != nil {
		t.Fatal(err)
	}
	files, _ := os.ReadDir(folder)
	if len(files) != 34 {
		t.Fatalf("%d files", len(files))
	}
	for _, file := range files {
		t.Run(file.Name(), func(t *testing.T) {
			data, _ := os.ReadFile(filepath.Join(folder, file.Name()))
			g := mustRead(t, file.Name(), string(data))
			is := func(part string) bool { return strings.Contains(file.Name(), part) }
			undirected, states := is("undirected"), !is(".edgelist") && !is(".csv")
			if g.Stated != states || g.Mutual != (states && undirected) || g.Unlabelled != is(".mtx") {
				t.Errorf("%+v, unlabelled %v", g.Direction, g.Unlabelled)
			}
			if g.Unlabelled {
				g.Nodes = want.IDs[:len(g.Nodes)]
			}
			var arcs [][2]string
			for _, e := range g.Edges {
				arcs = append(arcs, [2]string{g.Nodes[e[0]], g.Nodes[e[1]]})
			}
			if got, want := arcSet(arcs, undirected), arcSet(want.Arcs, undirected); !reflect.DeepEqual(got, want) {
				t.Errorf("%d ties, which are not the %d that were written", len(got), len(want))
			}
			if !is(".edgelist") && !slices.Equal(g.Nodes, want.IDs) {
				t.Errorf("the nodes are %q", g.Nodes)
			}
			if !ListsNodes(file.Name()) || is("igraph.net") { // in which igraph writes no attributes
				return
			}
			for line := range strings.Lines(peopleOf(t, g)) {
				var got map[string]string
				if err := json.Unmarshal([]byte(line), &got); err != nil {
					t.Fatal(err)
				}
				id := got["id"]
				delete(got, "name")
				if delete(got, "id"); !reflect.DeepEqual(got, want.People[id]) {
					t.Errorf("%s is %v, want %v", id, got, want.People[id])
				}
			}
		})
	}
}

func arcSet(arcs [][2]string, undirected bool) map[[2]string]bool {
	set := map[[2]string]bool{}
	for _, arc := range arcs {
		if undirected {
			slices.Sort(arc[:])
		}
		set[arc] = true
	}
	return set
}
