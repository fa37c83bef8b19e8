package search

import (
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"os"

	"github.com/throng/throng/internal/results/store"
)

// recordKey is where a results file keeps its search.
const recordKey = "search"

// A Round runs some arms under seeds that no earlier round had.
type Round struct {
	Arms   []string `json:"arms"`
	Seed   uint64   `json:"seed"` // the first
	Seeds  int      `json:"seeds"`
	Agents int      `json:"agents"`
	// Means has the outcome in each arm that gave it a value. It is nil until the round is over.
	Means map[string]float64 `json:"means"`
}

// A record is all that a search needs to go on.
type record struct {
	Question string // a hash of the arms and the outcome
	Rounds   []Round
	// Spent is what the finished rounds took, and Foreseen what rehearsals said that all the rounds would.
	Spent, Foreseen cost
	Unanswered      []string // the arms that lost many answers
}

func (s *searcher) question() string {
	h := sha256.New()
	fmt.Fprintln(h, s.outcome.Label(), s.outcome.Metric, s.outcome.Better, s.plan.Design.Base.Seed)
	for i, c := range s.plan.Conditions {
		fmt.Fprintln(h, s.plan.Design.Cells[i].Name(), c.Manifest)
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:16])
}

// load reads the search that the results file holds, if there is one.
func (s *searcher) load() (err error) {
	s.Question = s.question()
	if _, err := os.Stat(s.plan.Out()); err != nil || s.plan.Replaces() {
		return nil
	}
	const remedy = "choose another file with --out, or replace it with --force"
	file, err := store.Open(s.plan.Out())
	if err != nil {
		return refuse("%w; %s", err, remedy)
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	switch err := file.Meta(recordKey, &s.record); {
	case errors.Is(err, sql.ErrNoRows):
		spent, err := file.Ledger() // a pilot's, which the budget covers too
		s.Spent = cost{float64(spent.Calls), spent.CostUSD}
		s.Foreseen = s.Spent
		return err
	case err != nil:
		return refuse("%w", err)
	case s.Question != s.question():
		return refuse("%s holds a search of other arms, settings or outcome; %s", file.Path, remedy)
	}
	return nil
}

func (s *searcher) save(file *store.File) error {
	return file.Plan(map[string]any{recordKey: s.record}, nil, nil)
}
