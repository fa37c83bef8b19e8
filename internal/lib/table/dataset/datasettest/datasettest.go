// Package datasettest holds the readers of binary tables to a peer, and to damaged files.
package datasettest

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/metrics"
	"slices"
	"testing"

	"github.com/throng/throng/internal/lib/table/dataset"
	"github.com/throng/throng/internal/test/shareddata"
)

// An Opener is a reader's Open.
type Opener = func(data []byte) (*dataset.File, error)

// A Column is described and decoded.
type Column struct {
	dataset.Column
	Cells []string
}

// A Sample is a file that a peer wrote, and what the peer reads in it.
type Sample struct {
	Name    string
	Data    []byte
	Columns []Column
}

// prelude defines keep(name, read), which has a file read by pyreadstat, and save(name, frame), which takes the frame's word for it.
const prelude = `
import base64, datetime, json, numpy, pandas
samples = []
def spell(x):
    if isinstance(x, str): return x.strip()
    if isinstance(x, list): return json.dumps(x, separators=(",", ":"), ensure_ascii=False)
    if pandas.isna(x): return ""
    if isinstance(x, (bool, numpy.bool_)): return str(x).lower()
    if isinstance(x, (datetime.date, datetime.time)): return str(x)[:19].removesuffix(" 00:00:00")
    return str(int(x)) if x == int(x) else str(x)
def save(name, frame, labels={}, values={}):
    samples.append({"Name": name, "Data": base64.b64encode(open(name, "rb").read()).decode(), "Columns": [
        {"Name": c, "Label": labels.get(c) or "", "Values": values.get(c), "Cells": [spell(x) for x in frame[c]]} for c in frame]})
def keep(name, read):
    frame, meta = read(name)
    _, declared = read(name, user_missing=True)
    def answer(c, code):
        extended = isinstance(code, str) and meta.readstat_variable_types[c] != "string"
        return not extended and not any(r["lo"] <= code <= r["hi"] for r in declared.missing_ranges.get(c, []))
    values = {c: {spell(k): v for k, v in labels.items() if answer(c, k)} for c, labels in declared.variable_value_labels.items()}
    save(name, frame, meta.column_names_to_labels, values)
`

// Samples runs a Python script that writes files and passes each to keep or save.
func Samples(tb testing.TB, script string, packages ...string) (samples []Sample) {
	tb.Helper()
	python, folder := shareddata.Python(tb, append(packages, "pandas")...), tb.TempDir()
	command := exec.CommandContext(tb.Context(), python, "-c", prelude+script+"\njson.dump(samples, open('samples.json', 'w'))")
	command.Dir = folder
	if out, err := command.CombinedOutput(); err != nil {
		tb.Fatalf("%v: %s", err, out)
	}
	data, err := os.ReadFile(filepath.Join(folder, "samples.json"))
	if err = errors.Join(err, json.Unmarshal(data, &samples)); err != nil || len(samples) == 0 {
		tb.Fatalf("there are no samples: %v", err)
	}
	return samples
}

var errEnough = errors.New("enough was read")

// Read decodes a whole file, unless it has very many cells.
func Read(open Opener, data []byte) ([]Column, error) {
	file, err := open(data)
	if err != nil {
		return nil, err
	}
	columns, all, left := make([]Column, len(file.Columns)), make([]int, len(file.Columns)), 1_000_000
	for i, c := range file.Columns {
		columns[i].Column, all[i] = c, i
	}
	return columns, file.Scan(all, func(cells []string) error {
		for i, cell := range cells {
			columns[i].Cells = append(columns[i].Cells, cell)
		}
		if left -= len(cells); left < 0 {
			return errEnough
		}
		return nil
	})
}

// Agree fails unless a reader finds what a sample says that it holds.
func Agree(t *testing.T, open Opener, s Sample) {
	t.Helper()
	columns, err := Read(open, s.Data)
	if err != nil || len(columns) != len(s.Columns) {
		t.Errorf("%s: read %d of %d columns: %v", s.Name, len(columns), len(s.Columns), err)
		return
	}
	for i, got := range columns {
		if want := s.Columns[i]; got.Name != want.Name || got.Label != want.Label || !maps.Equal(got.Values, want.Values) || !slices.Equal(got.Cells, want.Cells) {
			first := func(c Column) Column { return Column{c.Column, c.Cells[:min(len(c.Cells), 8)]} }
			t.Errorf("%s:\n got %.60q\nwant %.60q", s.Name, first(got), first(want))
		}
	}
}

// Survive reads data that may be damaged, and fails if that takes much memory. It returns the reader's error.
func Survive(t *testing.T, open Opener, data []byte) error {
	t.Helper()
	allocated := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	before := allocated()
	_, err := Read(open, data)
	if used := allocated() - before; used > 256<<20 {
		t.Errorf("%d bytes took %d MB", len(data), used>>20)
	}
	return err
}

// Fuzz has a reader survive what can be made of the smaller samples.
func Fuzz(f *testing.F, open Opener, samples []Sample) {
	for _, s := range samples {
		if len(s.Data) < 20_000 {
			f.Add(s.Data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) { _ = Survive(t, open, data) })
}

// Damage has a reader survive a file with each of its bytes changed in turn.
func Damage(t *testing.T, open Opener, data []byte) {
	t.Helper()
	for i := range data {
		for _, b := range []byte{0, 0x7f, 0xff} {
			changed := slices.Clone(data)
			changed[i] = b
			_ = Survive(t, open, changed)
		}
	}
}
