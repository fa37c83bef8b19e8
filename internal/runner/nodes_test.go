package runner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/test/studytest"
)

// club is a network in which all that its study does not use holds the word SECRET. Di has no ties.
const club = `<graphml>
<key id="n" for="node" attr.name="name"/><key id="a" for="node" attr.name="age"/><key id="i" for="node" attr.name="illness"/>
<key id="m" for="edge" attr.name="message"/>
<graph edgedefault="undirected">
<node id="9"><data key="n">Ana</data><data key="a">34</data><data key="i">SECRET-a</data></node>
<node id="SECRET"><data key="n">SECRET Bo</data><data key="a">12</data></node>
<node id="0"><data key="n">Cy</data><data key="a">51</data><data key="i">SECRET-b</data></node>
<node id="1"><data key="n">Di</data><data key="a">45</data></node>
<edge source="9" target="0"><data key="m">SECRET</data></edge><edge source="9" target="SECRET"/>
</graph></graphml>`

func TestNodesAreThePopulation(t *testing.T) {
	study := studytest.Write(t, `
population: {filter: age >= 18, persona: "You are {age}."}
network: {file: club.graphml}
worlds: {twitter: {activation: 1}}
`, "club.graphml", club)
	r := studytest.Run(t, study, studytest.Sets("worlds.twitter.activation=0"))
	r.Want("SELECT name || ' ' || (profile ->> 'age') FROM agents ORDER BY agent", "Ana 34; Cy 51; Di 45")
	r.Want(namedFollows, "Ana>Cy; Cy>Ana")
	if strings.Contains(everything(t, r), "SECRET") {
		t.Error("the results hold what the study does not use")
	}
	if err := os.Remove(filepath.Join(filepath.Dir(study), "club.graphml")); err != nil {
		t.Fatal(err)
	}
	mustReplay(t, r.Path, runner.Options{})
}

func TestNetworkFilesMeetPopulations(t *testing.T) {
	files := []string{
		"club.graphml", club, "people.csv", "id,name\n0,Eve\nSECRET,Fay\n1,Gus\n9,Hal\n", "snap.txt", "# Directed graph\n30\t4\n",
		"labels.gml", `graph [ directed 1 node [ id 0 label "9" ] node [ id 1 label "1" ] edge [ source 0 target 1 ] ]`,
		"bare.net", "*Vertices 4\n*Arcs\n1 4\n", "cut.gml", "graph [\nnode [",
	}
	for _, test := range []struct{ study, want string }{
		{"network: {file: club.graphml}\npopulation: {file: people.csv}", "Eve>Hal; Fay>Hal; Hal>Eve; Hal>Fay"},
		{"network: {file: labels.gml}\npopulation: {file: people.csv}", "Hal>Gus"},
		{"network: {file: bare.net}\npopulation: {file: people.csv}", "Eve>Hal"},
		{"network: {file: labels.gml}\npopulation: {file: club.graphml}", "Ana>Di"},
		{"network: {file: club.graphml, mutual: false}\npopulation: {file: club.graphml, add: [{name: Post}]}", "Ana>Cy; Ana>SECRET Bo"},
		{"network: {file: snap.txt}\npopulation: {name: id}", "30>4"},
		{"network: {file: club.graphml}", "Ana>Cy; Ana>SECRET Bo; Cy>Ana; SECRET Bo>Ana"},
		// Refusals.
		{"network: {file: snap.txt}\npopulation: {file: people.csv}", "snap.txt:2: nobody in the population has the id"},
		{"network: {file: cut.gml}", "network.file: cut.gml:2: the file ends within a list"},
		{"network: {file: absent.gml}", "network.file: there is no file"},
		{"network: {generate: small-world}", "population is missing"},
	} {
		path, err := studytest.Try(t, studytest.Write(t, test.study+"\nworlds: {twitter: {activation: 0}}", files...), runner.Options{})
		if err == nil {
			studytest.Open(t, path).Want(namedFollows, test.want)
			mustReplay(t, path, runner.Options{})
		} else if !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s: %v", test.study, err)
		}
	}
}
