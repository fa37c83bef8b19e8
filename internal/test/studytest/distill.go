package studytest

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/throng/throng/internal/design"
	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/llm/task"
	"github.com/throng/throng/internal/mind/surrogate"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/study"
)

// Distill learns a surrogate from the study's mind, on so many situations. It returns the surrogate and its file's path.
func Distill(tb testing.TB, name string, options runner.Options, taught, heldOut int) (*surrogate.File, string) {
	tb.Helper()
	must := func(err error) {
		if tb.Helper(); err != nil {
			tb.Fatal(err)
		}
	}
	path := filepath.Join(tb.TempDir(), "taught.surrogate")
	loaded, err := engine.Load(name, options.Sets...)
	must(err)
	d, err := design.NewDistillation(tb.Context(), loaded, options.Engine())
	must(err)
	d.Samples, d.HeldOut = taught, heldOut
	_, err = d.Prepare(tb.Context())
	must(err)
	var teacher *task.Teacher
	tasks := task.NewRunner(path+".calls", d.Teacher, options.Connect())
	if tasks.Model != study.Rules {
		teacher, err = tasks.Teacher(tb.Context())
		must(err)
	}
	must(errors.Join(d.Teach(tb.Context(), teacher), tasks.Close()))
	file, content, err := d.Save(path)
	must(err)
	must(os.WriteFile(path, content, 0o600))
	return file, path
}
