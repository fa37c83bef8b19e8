package runner

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/llm/task"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/study"
)

// Stored reads a results file's study, with options.Sets on top, for asking its models after the run.
func Stored(file *store.File, options Options) (_ task.StoredStudy, err error) {
	defer study.BlameInput(context.Background(), &err)
	design, _, err := storedDesign(file, options)
	return task.StoredStudy{File: file, Design: design, Sets: options.Sets, Options: options.Connect()}, err
}

// storedDesign reads the study that a results file holds, with options.Sets on
// top. Unless options give other addresses, its models get those that it was
// last run with, which are returned too.
func storedDesign(file *store.File, options Options) (design *study.Design, urls []string, err error) {
	var stored storedStudy
	if err := file.Meta(studyKey, &stored); err != nil {
		return nil, nil, err
	}
	if options.amend != nil {
		stored.Amendments = options.amend(stored.Amendments)
	}
	design, err = study.Load(study.Source{
		Name: stored.Name, Text: []byte(stored.Text), Sets: slices.Concat(stored.Sets, options.Sets), Amendments: stored.Amendments, Dropped: stored.Dropped,
	})
	if err != nil || len(stored.BaseURLs) == 0 || len(options.BaseURLs) > 0 || slices.ContainsFunc(options.Sets, isUnder("mind.endpoints")) {
		return design, nil, err
	}
	for _, c := range design.Cells {
		c.Before.Mind.Endpoints, c.Study.Mind.Endpoints = stored.BaseURLs, stored.BaseURLs
	}
	return design, stored.BaseURLs, nil
}

// Budget is the cap on a results file's calls.
func Budget(file *store.File) (llm.Budget, error) {
	design, _, err := storedDesign(file, Options{})
	if err != nil {
		return llm.Budget{}, err
	}
	return design.Base.Mind.Budget, nil
}

// isUnder matches a KEY=VALUE that sets a key or a part of it.
func isUnder(key string) func(set string) bool {
	return func(set string) bool { return strings.HasPrefix(set, key) }
}

func storedPlan(ctx context.Context, file *store.File, options Options) (*Plan, error) {
	design, urls, err := storedDesign(file, options)
	if err != nil {
		return nil, err
	}
	options.Out = file.Path
	// A trial that is steered or enlarged has become a study in its own right.
	if options.Provisional = ""; options.amend == nil && !slices.ContainsFunc(options.Sets, isUnder("replicates")) {
		options.Provisional = trialOf(file)
	}
	fetch := func(name string) ([]byte, error) {
		if slices.ContainsFunc(options.Sets, func(set string) bool { return isUnder(study.CodesKey+".")(set) && strings.Contains(set, name) }) {
			return engine.FromDisk(design, options.Root)(name) // labels that the user has just named
		}
		content, err := file.Input(name)
		if options.amend != nil && errors.Is(err, fs.ErrNotExist) { // an added entry may bring its own
			return engine.FromDisk(design, options.Root)(name)
		}
		return content, err
	}
	p, err := engine.Check(ctx, design, fetch, options.Engine())
	if err != nil {
		return nil, err
	}
	return &Plan{Plan: p, options: options, storedURLs: urls}, nil
}
