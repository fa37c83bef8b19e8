//go:build unix

package cluster_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/test/studytest"
)

const outbreak = `
name: s
replicates: 3
population: {file: people.csv, size: 30, persona: "You are {age}."}
step_length: 1d
steps: 3
worlds: {epidemic: {initial: 5, publish: true, latent: 0h}}
arms: {control: {}, sooner: {worlds.epidemic.infectious: 1d}}
calibrate:
  parameters: {worlds.epidemic.r0: [1, 6]}
  targets: [{metric: epidemic.attack_rate, value: 0.4, sd: 0.02}]
`

// calibrating starts a lab with a cluster, whose workers lack the study's files.
func calibrating(t *testing.T) *lab {
	t.Parallel()
	l := newLab(t, outbreak)
	l.check(os.WriteFile(filepath.Join(l.folder, "people.csv"), []byte("age,secret\n20,a\n35,b\n50,c\n80,d\n"), 0o600))
	l.startNodes(1)
	away := *l
	away.folder = t.TempDir()
	for range 2 {
		away.says(away.throng("worker", "--cluster", l.url, "--runs", "2"), "waiting for")
	}
	return l
}

// sameFit calibrates on the cluster, and then afresh on one machine.
func (l *lab) sameFit(flags ...string) {
	l.Helper()
	command, path := append([]string{"calibrate", "study.yaml", "--trials", "300"}, flags...), filepath.Join(l.folder, "s.fit")
	l.ends(l.throng(append(command, "--cluster", l.url, "--log", "text")...), 0, "Sharing out trials", "a job is done", "run 350/350")
	shared, err := os.ReadFile(path)
	l.check(err)
	l.ends(l.throng(command...), 0, "Going on from 300 trials")
	l.check(os.Remove(path + ".trials"))
	l.ends(l.throng(command...), 0)
	if alone, err := os.ReadFile(path); err != nil || !bytes.Equal(shared, alone) {
		l.Errorf("the cluster's fit is not one machine's: %v\n%.400s\n%.400s", err, shared, alone)
	}
}

func TestWorkersGiveOneMachinesFitAndItsRuns(t *testing.T) {
	l := calibrating(t)
	l.sameFit()
	l.ends(l.run("runs"), 0, "draws its fitted values")
	if got, want := l.results().Hashes(), studytest.Run(t, filepath.Join(l.folder, "study.yaml"), runner.Options{}).Hashes(); got != want {
		t.Errorf("the hashes are %s, and on one machine %s", got, want)
	}
}

func TestWorkersMakeTrialsWithASurrogateAndNoModel(t *testing.T) {
	l := calibrating(t)
	l.sameFit("--model", "compatible/fake", "--base-url", llmtest.New(t, llmtest.Options{}).URL, "--set", "mind.budget.calls=150")
}
