package scenario

import (
	"bytes"
	_ "embed" // for the template
	"encoding/json"
	"errors"
	"strings"
	"text/template"

	"github.com/throng/throng/internal/ground"
	"github.com/throng/throng/sim"
)

//go:embed study.tmpl
var studyTemplate string

// Files returns a folder's contents, the study last.
func (s *Scenario) Files(name string) ([]ground.File, error) {
	var cast, graph, follows, study bytes.Buffer
	for _, f := range s.follows {
		follows.WriteString(quoted(map[string]string{"follower": s.Cast[f[0]].Name, "followee": s.Cast[f[1]].Name}) + "\n")
	}
	err := errors.Join(indented(&cast, s.Cast), indented(&graph, s.Graph))
	if err != nil {
		return nil, err
	}
	has := func(column string) bool { return bytes.Contains(cast.Bytes(), []byte("\n    "+quoted(column)+": ")) }
	err = template.Must(template.New(ground.StudyFile).Funcs(template.FuncMap{"q": quoted, "has": has, "line": sim.Line}).Parse(studyTemplate)).
		Execute(&study, map[string]any{"Name": name, "Graph": s.Graph, "Plot": s.Plot, "Follows": len(s.follows),
			"Institutions": s.Cast[s.fittest(nil, institution)].role == institution, "Worlds": []string{"twitter", "reddit"}})
	return []ground.File{
		{Name: "graph.json", Content: graph.Bytes()}, {Name: "people.json", Content: cast.Bytes()},
		{Name: "follows.jsonl", Content: follows.Bytes()}, {Name: ground.StudyFile, Content: study.Bytes()},
	}, err
}

func indented(to *bytes.Buffer, value any) error {
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// quoted is texts as JSON on one line, which is also YAML.
func quoted(texts any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(texts) // texts always encode
	return strings.TrimSpace(out.String())
}
