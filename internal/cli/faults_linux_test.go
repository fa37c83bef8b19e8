package cli_test

import (
	"cmp"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/test/commandtest"
	"github.com/throng/throng/internal/test/shareddata"
	"github.com/throng/throng/internal/test/studytest"
)

var faultSeed = flag.Uint64("fault-seed", 1, "picks the faults, and the calls that they fall on")

// shrunk cuts each example to a few hundred calls. One that is not listed gets 12 people.
var shrunk = map[string]string{
	"autumn":         "population.size=6 steps=26",
	"billion":        "population.size=500 steps=10 mind.surrogate=",
	"bridging":       "population.size=12 steps=26",
	"cascade":        "population.size=2000 steps=6",
	"conflict":       "population.size=8 steps=3",
	"correction":     "population.size=25 probes.intent.sample=5",
	"election":       "population.size=4",
	"feeds":          "population.size=12 probes.warmth.sample=",
	"fidelity":       "population.size=500 steps=10",
	"herding":        "population.size=20 steps=3",
	"leak":           "steps=4 timeline.13.at=1h timeline.12.at=1h timeline.11.at=1h timeline.10.at=1h",
	"million":        "population.size=500 steps=10",
	"misinformation": "population.size=20 steps=4",
	"opinion":        "population.size=300 steps=10",
	"outbreak":       "population.size=12 steps=80 outcomes=",
	"polarization":   "population.size=20 steps=14",
	"society":        "population.size=12 steps=26 outcomes= timeline=",
	"tipping":        "steps=2",
	"trust":          "population.size=12 factors=",
	"ubi":            "population.size=12 steps=4 worlds.economy.ubi.at=2mo probes.depression.steps= outcomes=",
}

func TestEveryExampleSurvivesFaults(t *testing.T) {
	t.Parallel()
	names := engine.Examples()
	if !shareddata.Thorough() {
		names = []string{"rumour", "trust"}
	}
	var group errgroup.Group
	var tried, fullDisks atomic.Int64
	group.SetLimit(6) // more than there are cores, since they mostly wait
	for _, name := range names {
		group.Go(func() error {
			t.Run(name, func(t *testing.T) {
				tried.Add(1)
				fullDisks.Add(survivesFaults(t, name))
			})
			return nil
		})
	}
	_ = group.Wait() // each reports its own failure
	if tried.Load() > 1 && fullDisks.Load() == 0 {
		t.Error("no process met a full disk")
	}
}

// survivesFaults returns how often a full disk paused the run.
func survivesFaults(t *testing.T, example string) (fullDisks int64) {
	const replies = "SELECT hex(key), status, reply FROM _calls WHERE key NOT NULL ORDER BY 1"
	sets := strings.Fields("replicates=1 mind.concurrency=8 " + cmp.Or(shrunk[example], "population.size=12"))
	calm := llmtest.New(t, llmtest.Options{Answer: sometimesRubbish})
	plain := studytest.Run(t, example, studytest.On(calm, sets...))

	u := userIn(t, t.TempDir())
	random := rand.New(rand.NewPCG(*faultSeed, uint64(crc32.ChecksumIEEE([]byte(example)))))
	weather := &storm{troubles: map[int]trouble{}}
	for i, n := range random.Perm(calm.Requests())[:min(len(troubles), calm.Requests())] {
		weather.troubles[n+1] = troubles[i]
	}
	server := llmtest.New(t, llmtest.Options{Answer: sometimesRubbish, Respond: weather.respond})
	command := func(timeout string) []string {
		args := []string{"resume", "out.throng"}
		if _, err := os.Stat(u.path("out.throng")); err != nil {
			args = []string{"run", example, "--out", "out.throng", "--model", "compatible/fake"}
			for _, set := range sets {
				args = append(args, "--set", set)
			}
		}
		return append(args, "--base-url", server.URL, "--set", "mind.timeout="+timeout)
	}

	var recorded []string
	stops := map[int]int{} // by exit status
	blows := []blow{kill, kill, kill, fillDisk, fillDisk}
	random.Shuffle(len(blows), func(i, j int) { blows[i], blows[j] = blows[j], blows[i] })
	for round, strike := range blows {
		reached := weather.await(server.Requests() + 1 + random.IntN(1+calm.Requests()/len(blows)))
		var early <-chan time.Time // while the file is being made, opened or replayed
		if delay := time.Duration(random.IntN(200)) * time.Millisecond; round%3 == 0 {
			early = time.After(delay)
		}
		p, ended := u.start(command("500ms")...), make(chan error, 1)
		go func() { ended <- p.Wait() }()
		room := 32<<10 + random.Uint64N(256<<10) // the log's index takes 32 KB, even to read
		select {
		case <-reached:
		case <-early:
		case err := <-ended:
			ended <- err
		}
		strike(p.Process, room)
		weather.release()
		<-ended
		status := p.ProcessState.ExitCode()
		stops[status]++
		if _, err := os.Stat(u.path("out.throng")); err != nil && recorded == nil {
			continue // it appears whole or not at all
		} else if status != 0 && status != -1 && status != 3 {
			t.Errorf("round %d ended with status %d: %s", round, status, &p.err)
		} else if status == 3 && strings.Contains(p.err.String(), "cannot write to") {
			fullDisks++
		}
		recorded = u.stillHas(recorded, replies)
	}

	u.throng(0, command("60s")...)
	if got := u.stillHas(recorded, replies); !slices.Equal(got, plain.Rows(replies)) {
		t.Errorf("its %d replies are not the %d of an undisturbed run", len(got), len(plain.Rows(replies)))
	}
	u.throng(0, "replay", "out.throng")
	r := u.results("out.throng")
	for _, query := range []string{"SELECT status, hash FROM runs ORDER BY run", "SELECT count(*) FROM metrics", "SELECT count(*) FROM events", "SELECT count(*) FROM agents"} {
		r.Want(query, plain.Text(query))
	}
	r.Want("SELECT count(*) >= ? FROM calls", "1", server.Requests())
	if t.Logf("%d calls were needed and %d made; the exit statuses were %v", calm.Requests(), server.Requests(), stops); stops[-1] == 0 {
		t.Error("no kill fell on a running process")
	}
	return fullDisks
}

// stillHas opens the file as a fault left it, and returns a query's rows, which must include those before.
func (u *user) stillHas(before []string, query string) []string {
	u.Helper()
	r := u.results("out.throng")
	defer r.Close()
	r.Want("PRAGMA integrity_check", "ok")
	now := r.Rows(query)
	for _, row := range before {
		if _, found := slices.BinarySearch(now, row); !found {
			u.Fatalf("the file lost %s", row)
		}
	}
	if store.Busy(r.Path) {
		u.Error("the file is still locked")
	}
	return now
}

// A blow befalls a process, unless that has ended.
type blow func(p *os.Process, room uint64)

func kill(p *os.Process, _ uint64) { _ = p.Kill() }

// fillDisk fails every write past so many bytes into a file.
func fillDisk(p *os.Process, room uint64) {
	if p.Signal(unix.Signal(0)) == nil {
		_ = unix.Prlimit(p.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: room, Max: room}, nil)
	}
}

// sometimesRubbish depends on the prompt alone, so that both runs get the same answers.
func sometimesRubbish(r llmtest.Request) string {
	rubbish := []string{"", "Let me think about that.", `{"unfinished": [`, "\x00\ufffd]}"}
	if n := int(crc32.ChecksumIEEE([]byte(r.System+r.User)) % 60); n < len(rubbish) && !r.IsProbe() {
		return rubbish[n]
	}
	return llmtest.Valid(r)
}

// A trouble takes the place of a reply.
type trouble func(http.ResponseWriter)

var troubles = []trouble{
	func(w http.ResponseWriter) { // stalls past the short timeout
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_ = conn.SetDeadline(time.Now().Add(time.Second))
			_, _ = io.Copy(io.Discard, conn)
			_ = conn.Close()
		}
	},
	func(http.ResponseWriter) { panic(http.ErrAbortHandler) }, // drops the connection
	respondWith(http.StatusOK, `{"choi`, "Content-Length", "99"),
	respondWith(http.StatusTooManyRequests, `{"error":{"code":"rate_limit_exceeded"}}`, "Retry-After", "0.02"),
	respondWith(http.StatusBadGateway, "<html>Bad gateway"),
	respondWith(http.StatusOK, strings.Repeat("\xff\x00{", 99)),
}

func respondWith(status int, body string, header ...string) trouble {
	return func(w http.ResponseWriter) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// A storm gives some requests trouble, by their number, and holds one back until a blow has fallen.
type storm struct {
	troubles map[int]trouble

	mu                sync.Mutex
	awaited           int
	reached, released chan struct{}
}

func (s *storm) await(request int) <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.awaited, s.reached, s.released = request, make(chan struct{}), make(chan struct{})
	return s.reached
}

func (s *storm) release() { close(s.released) }

func (s *storm) respond(w http.ResponseWriter, r llmtest.Request) bool {
	s.mu.Lock()
	awaited, reached, released := s.awaited, s.reached, s.released
	s.mu.Unlock()
	if r.N == awaited {
		close(reached)
		<-released
	}
	trouble, troubled := s.troubles[r.N]
	if troubled {
		trouble(w)
	}
	return troubled
}

func TestAStudyThatOutgrowsUlimitIsRefused(t *testing.T) {
	check := exec.CommandContext(t.Context(), "/bin/sh", "-c", `ulimit -v 4000000 && exec "$@"`, "sh", os.Args[0], "check", "million", "--set", "population.size=2e7", "--set", "record=metrics")
	check.Env = commandtest.Env()
	if out, _ := check.CombinedOutput(); check.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), "of memory, and there is") {
		t.Errorf("status %d: %.300s", check.ProcessState.ExitCode(), out)
	}
}
