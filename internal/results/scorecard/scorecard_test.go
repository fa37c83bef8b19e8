package scorecard

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyAModelsOwnCardOfTheBuiltInTestsIsFound(t *testing.T) {
	folder := filepath.Join(t.TempDir(), Folder)
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	for model, content := range map[string]string{
		"a/good:1b": `{"model": "a/good:1b", "score": 41.4, "parts": [{"score": 41.4}, {}]}`,
		"a/damaged": `{"model": "a/dam`,
		"a/own":     `{"model": "a/own", "survey": "pilot"}`,
	} {
		if err := os.WriteFile(Path(folder, model, ".json"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cards := Beside(filepath.Join(folder, "..", "study.throng"), []string{"a/good:1b", "a/good-1b", "a/damaged", "a/own", "a/absent"})
	if len(cards) != 1 || cards[0].Verdict() != "scored 41 of 100, on the 1 of 2 parts that had enough answers" {
		t.Errorf("found %+v", cards)
	}
}
