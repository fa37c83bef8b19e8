// Package studytest runs small studies for tests. It leaves out the command line, which would double
// the time that each test takes to link.
package studytest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/export"
	"github.com/throng/throng/internal/results/report"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/runner"
)

// Write puts a study, and other files given as name then content, in a new
// folder. It returns the study's path.
func Write(tb testing.TB, study string, files ...string) string {
	tb.Helper()
	folder := tb.TempDir()
	files = append(files, "study.yaml", study)
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(filepath.Join(folder, files[i]), []byte(files[i+1]), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	return filepath.Join(folder, "study.yaml")
}

// Sets are options that override keys, each as KEY=VALUE.
func Sets(sets ...string) runner.Options { return runner.Options{Sets: sets} }

// On are options that put a study on a fake model.
func On(server *llmtest.Server, sets ...string) runner.Options {
	return runner.Options{BaseURLs: []string{server.URL}, Sets: append([]string{"mind.model=compatible/fake"}, sets...)}
}

// Results is a finished results file. Its methods fail the test on any error.
type Results struct {
	*store.File
	tb testing.TB
}

// Create checks a study file or example, and starts its results file.
func Create(ctx context.Context, study string, options runner.Options) (*runner.Session, error) {
	plan, err := runner.Load(ctx, study, options)
	if err != nil {
		return nil, err
	}
	return plan.Create()
}

// Try runs a study file or example, and returns its results file's path.
func Try(tb testing.TB, study string, options runner.Options) (string, error) {
	if options.Out == "" {
		options.Out = filepath.Join(tb.TempDir(), "results.throng")
	}
	s, err := Create(tb.Context(), study, options)
	if err != nil {
		return "", err
	}
	return options.Out, errors.Join(s.Run(tb.Context()), s.Close())
}

// Run runs a study file or example to its end.
func Run(tb testing.TB, study string, options runner.Options) Results {
	tb.Helper()
	path, err := Try(tb, study, options)
	if err != nil {
		tb.Fatal(err)
	}
	return Open(tb, path)
}

// Open opens a results file until the test ends.
func Open(tb testing.TB, path string) Results {
	tb.Helper()
	file, err := store.Open(path)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = file.Close() })
	return Results{file, tb}
}

// Rows returns a query's rows, each with its values joined by "|".
func (r Results) Rows(query string, args ...any) (rows []string) {
	r.tb.Helper()
	table, err := export.Query(r.tb.Context(), r.File, query, args...)
	if err == nil {
		err = table.Each(func(row []any) error {
			cells := make([]string, len(row))
			for i, value := range row {
				cells[i] = export.Text(value)
			}
			rows = append(rows, strings.Join(cells, "|"))
			return nil
		})
	}
	if err != nil {
		r.tb.Fatalf("%s: %v", query, err)
	}
	return rows
}

// Text returns a query's rows, joined by "; ".
func (r Results) Text(query string, args ...any) string {
	r.tb.Helper()
	return strings.Join(r.Rows(query, args...), "; ")
}

// Number returns a query's one value.
func (r Results) Number(query string, args ...any) (number float64) {
	r.tb.Helper()
	if text := r.Text(query, args...); text == "" || strings.ContainsAny(text, "|;") {
		r.tb.Fatalf("%s gave %q, not one number", query, text)
	} else if _, err := fmt.Sscan(text, &number); err != nil {
		r.tb.Fatalf("%s: %v", query, err)
	}
	return number
}

// Want fails the test unless Text gives want.
func (r Results) Want(query, want string, args ...any) {
	r.tb.Helper()
	if got := r.Text(query, args...); got != want {
		r.tb.Errorf("%s\n got: %s\nwant: %s", query, got, want)
	}
}

// Hashes returns the runs' hashes.
func (r Results) Hashes() string { return r.Text("SELECT hash FROM runs ORDER BY run") }

// Analyse returns the file's effects and health.
func (r Results) Analyse() *analysis.Results {
	r.tb.Helper()
	results, err := analysis.Analyse(r.File)
	if err != nil {
		r.tb.Fatal(err)
	}
	return results
}

// Page returns the report's HTML.
func (r Results) Page() string {
	r.tb.Helper()
	made, err := report.New(r.File, r.Analyse())
	if err != nil {
		r.tb.Fatal(err)
	}
	page, err := made.Page()
	if err != nil {
		r.tb.Fatal(err)
	}
	return string(page)
}
