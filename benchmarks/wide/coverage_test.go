//go:build unix

package wide

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/throng/throng/internal/cli"
	"github.com/throng/throng/internal/server"
)

func wantTimed(t *testing.T, names []string) {
	t.Helper()
	timed := map[string]bool{}
	for _, c := range cases {
		for _, o := range c.operations {
			for _, name := range o.uses {
				timed[name] = true
			}
		}
	}
	if len(names) < 20 {
		t.Fatalf("found only %q", names)
	}
	for _, name := range names {
		if !timed[name] {
			t.Errorf("no case times %s; add it to cases_test.go", name)
		}
	}
}

func TestEveryCommandIsTimed(t *testing.T) {
	var help strings.Builder
	cli.Main([]string{"--help"}, &help, io.Discard, nil)
	var commands []string
	for _, found := range regexp.MustCompile(`(?m)^  ([a-z]+)  `).FindAllStringSubmatch(help.String(), -1) {
		commands = append(commands, "throng "+found[1])
	}
	wantTimed(t, commands)
}

func TestEveryEndpointIsTimed(t *testing.T) {
	app, err := server.New(server.Config{Dir: t.TempDir(), Token: token})
	if err != nil {
		t.Fatal(err)
	}
	defer app.Close()
	sent, reply := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost/api/openapi.json", nil), httptest.NewRecorder()
	sent.Header.Set("Authorization", "Bearer "+token)
	app.ServeHTTP(reply, sent)
	var described struct{ Paths map[string]map[string]any }
	if err := json.Unmarshal(reply.Body.Bytes(), &described); err != nil {
		t.Fatal(err)
	}
	var endpoints []string
	for path, methods := range described.Paths {
		for method := range methods {
			endpoints = append(endpoints, strings.ToUpper(method)+" "+strings.TrimPrefix(path, "/api"))
		}
	}
	wantTimed(t, endpoints)
}
