//go:build unix

package wide

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"testing"

	"github.com/throng/throng/internal/draft/scenario/scenariotest"
	"github.com/throng/throng/internal/llm/llmtest"
)

// token opens the API and the cluster.
const token = "a-secret-for-benchmarks"

// scratch holds the binary and each case's folder.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "throng-wide"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// binary is the one that THRONG_BINARY names, or else a fresh build.
var binary = sync.OnceValues(func() (string, error) {
	if named := os.Getenv("THRONG_BINARY"); named != "" {
		return filepath.Abs(named)
	}
	path := filepath.Join(scratch, "throng")
	if output, err := exec.Command("go", "build", "-o", path, "../../cmd/throng").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return path, nil
})

// A cost is what a process and its children took: processor time, and the most memory that one of them held.
type cost struct{ seconds, mebibytes float64 }

func (c cost) String() string { return fmt.Sprintf("%.2f s and %.0f MiB", c.seconds, c.mebibytes) }

// answer is a model that drafts scenarios, and that as the analyst makes a statement which passes the check.
func answer(r llmtest.Request) string {
	if bytes.Contains(r.Schema, []byte(`"statements"`)) {
		return `{"statements": [{"text": "The outcomes are in the table.", "evidence": [1]}]}`
	}
	return scenariotest.Answer(r)
}

// A folder has a case's files, and a fake model server.
type folder struct {
	b                   *testing.B
	path, binary, model string
	lastReply           []byte // the start of it
}

func newFolder(b *testing.B, input files) *folder {
	f := &folder{b: b, model: llmtest.New(b, llmtest.Options{Answer: answer}).URL}
	var err error
	f.binary, err = binary()
	f.must(err)
	f.path, err = os.MkdirTemp(scratch, "case")
	f.must(err)
	for name, content := range input {
		f.must(os.WriteFile(filepath.Join(f.path, name), []byte(content), 0o600))
	}
	return f
}

func (f *folder) remove() { f.must(os.RemoveAll(f.path)) }

func (f *folder) must(err error) {
	if f.b.Helper(); err != nil {
		f.b.Fatal(err)
	}
}

func (f *folder) read(name string) string {
	content, err := os.ReadFile(filepath.Join(f.path, name))
	f.must(err)
	return string(content)
}

// A process runs in the folder, on one core so that idle threads add no time. It has none of the user's variables, and so no keys.
type process struct {
	*exec.Cmd
	folder *folder
	errors bytes.Buffer
}

func (f *folder) process(program string, args ...string) *process {
	p := &process{Cmd: exec.CommandContext(f.b.Context(), program, args...), folder: f}
	p.Dir, p.Stderr = f.path, &p.errors
	p.Env = []string{"GOMAXPROCS=1", "HOME=" + f.path, "THRONG_TOKEN=" + token, "THRONG_CLUSTER_TOKEN=" + token}
	return p
}

func (p *process) start() *process {
	p.folder.must(p.Start())
	return p
}

// end waits for the process, which must exit with that status.
func (p *process) end(status int) cost {
	err := p.Wait()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || p.ProcessState.ExitCode() != status {
		p.folder.b.Fatalf("%q: want status %d, got %v: %s", p.Args[1:], status, err, p.errors.Bytes()[max(p.errors.Len()-600, 0):])
	}
	peak := float64(p.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts bytes
		peak /= 1024
	}
	return cost{(p.ProcessState.UserTime() + p.ProcessState.SystemTime()).Seconds(), peak}
}
