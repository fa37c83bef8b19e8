package ask

import "github.com/throng/throng/internal/character"

func restoreCharacters(p *Panel) (describer, error) {
	if p.Cell.Psyche == nil {
		return nil, nil
	}
	return character.Restore(*p.Cell.Psyche, character.Past{
		Step: p.Step, StepLength: p.Cell.StepLength, Topics: p.Cell.Topics, Names: p.society.Names,
		Replay: func(table, columns string, into []any, each func()) error {
			return p.replay(table, columns, "rowid", into, each)
		},
	})
}
