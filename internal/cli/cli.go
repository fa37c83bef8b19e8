// Package cli is the throng command: flags in, calls out.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/internal/world"
	"github.com/throng/throng/sim"
)

// The exit statuses.
const (
	statusDone   = 0
	statusFailed = 1
	statusUsage  = 2
	statusPaused = 3
)

type commands struct {
	Progress time.Duration `default:"5s" placeholder:"TIME" help:"How often to print a line of progress, off a terminal."`

	Run       runCommand       `cmd:"" help:"Run a study, and write its results file."`
	Resume    resumeCommand    `cmd:"" help:"Go on after a pause or a crash."`
	Recover   recoverCommand   `cmd:"" help:"Accept that a results file has lost its -wal file, so that it can go on."`
	Replay    replayCommand    `cmd:"" help:"Run again from recorded answers, offline, and compare hashes."`
	Init      initCommand      `cmd:"" help:"Write a study file to start from."`
	Examples  examplesCommand  `cmd:"" help:"List the built-in studies, or print one."`
	Check     checkCommand     `cmd:"" help:"Find a study's faults without running it."`
	Estimate  estimateCommand  `cmd:"" help:"Work out a study's calls, tokens, dollars and time, without making a call."`
	Power     powerCommand     `cmd:"" help:"Work out from a pilot how many seeds and agents an effect needs, and what they cost."`
	Search    searchCommand    `cmd:"" help:"Find the best of many arms within a budget, and measure its effect afresh."`
	Calibrate calibrateCommand `cmd:"" help:"Fit a study's numbers to observations, and give the range of values that fit."`
	Doctor    doctorCommand    `cmd:"" help:"Test that a model can be reached and can follow a schema."`
	Validate  validateCommand  `cmd:"" help:"Score how near a model's answers come to real people's."`
	Distill   distillCommand   `cmd:"" help:"Train a small, fast surrogate on a model's answers, and measure its error."`
	Ground    groundCommand    `cmd:"" help:"Turn documents, or real posts and news, into a study."`
	Ask       askCommand       `cmd:"" help:"Have an analyst answer a question from the results, or interview agents."`
	Code      codeCommand      `cmd:"" help:"Have a model label the texts of a results file by a codebook."`
	Themes    themesCommand    `cmd:"" help:"Have a model propose a codebook from a sample of the texts."`
	Trace     traceCommand     `cmd:"" help:"Find the versions of a claim in the texts, and follow them as it is retold."`
	Serve     serveCommand     `cmd:"" help:"Serve the dashboard and its API, to set up, watch and question studies in a browser."`
	Worker    workerCommand    `cmd:"" help:"Do the work of studies that are run on a cluster."`
	Report    reportCommand    `cmd:"" help:"Write a results file's findings as one page, with figures."`
	Export    exportCommand    `cmd:"" help:"Write a results file's tables as CSV, Parquet, an OASIS database or GEXF."`
	SQL       sqlCommand       `cmd:"" name:"sql" help:"Query a results file."`

	Schema     schemaCommand     `cmd:"" help:"Print the study file's JSON Schema, for editors."`
	Completion completionCommand `cmd:"" help:"Print a script that completes commands in bash, zsh or fish."`
	Complete   completeCommand   `cmd:"" name:"__complete" hidden:""`
	Version    versionCommand    `cmd:"" help:"Print this build's version."`
}

// A console is what commands run against.
type console struct {
	ctx      context.Context
	out, err io.Writer
	worlds   map[string]func() sim.World
	mu       sync.Mutex
	interval time.Duration // between lines of progress
	log      *slog.Logger  // that takes the place of err, if it is asked for
	bar      io.Writer     // that keeps messages above a progress bar, while there is one
}

// Main runs one command and returns its exit status.
func Main(args []string, stdout, stderr io.Writer, worlds map[string]func() sim.World) int {
	ctx := context.Background()
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		// A closing terminal may hang up twice, so this one stays caught.
		hangup, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
		defer stop()
		ctx = hangup
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends the process at once
	c := &console{ctx: ctx, out: stdout, err: stderr, worlds: worlds}

	helped, given := false, &commands{}
	parser := newParser(given, kong.Writers(stdout, stderr), kong.Exit(func(int) { helped = true }))
	if len(args) == 0 || args[0] == "help" {
		args = append(args[min(len(args), 1):], "--help")
	}
	command, err := parser.Parse(args)
	switch {
	case helped:
		return statusDone
	case err != nil:
		c.tell("throng: %v; see throng --help", err)
		return statusUsage
	}
	c.interval = max(given.Progress, time.Millisecond)
	if err = command.Run(c); err == nil {
		return statusDone
	}
	if _, input := errors.AsType[*study.InputError](err); input {
		if unwritten, ok := errors.AsType[*store.WriteError](err); ok { // before any step, and no fault of the input
			c.tell("%v", &pausedError{unwritten, "the same command"})
			return statusPaused
		}
		c.tell("throng: %v", err)
		return statusUsage
	}
	if paused, ok := errors.AsType[*pausedError](err); ok {
		c.tell("%v", paused)
		return statusPaused
	}
	c.tell("throng: %v", err)
	return statusFailed
}

// A pausedError says why a command stopped, and how to go on.
type pausedError struct {
	cause error
	next  string
}

func (e *pausedError) Error() string {
	if errors.Is(e.cause, context.Canceled) {
		return "Paused. Go on with: " + e.next
	}
	return fmt.Sprintf("Paused: %v\nThen go on with: %s", e.cause, e.next)
}

// badInput marks an error as the user's to fix.
func badInput(err error) error {
	if err == nil {
		return nil
	}
	return &study.InputError{Err: err}
}

// tell writes a line of progress or warning.
func (c *console) tell(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.log != nil {
		c.logLine(fmt.Sprintf(format, args...))
		return
	}
	w, erase := c.err, ""
	if c.bar != nil {
		w, erase = c.bar, "\r\x1b[K" // an echoed ^C moves the cursor, so the bar misses its own start
	}
	fmt.Fprintln(w, erase+printable(fmt.Sprintf(format, args...)))
}

// say writes a line of results.
func (c *console) say(format string, args ...any) {
	fmt.Fprintln(c.out, printable(fmt.Sprintf(format, args...)))
}

func (c *console) sayJSON(value any) error {
	encoder := json.NewEncoder(c.out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printable keeps text from agents, files and servers from steering a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// commandLine spells a command of this program so that it can be pasted into a shell.
func commandLine(words ...string) string {
	var line []string
	for _, word := range append(program(), words...) {
		if !plainWord.MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		line = append(line, word)
	}
	return strings.Join(line, " ")
}

// program is how to start this one again. Under another name, it may have worlds that throng lacks.
func program() []string {
	path := os.Args[0]
	named := strings.TrimSuffix(filepath.Base(path), ".exe") == "throng"
	build, known := debug.ReadBuildInfo()
	switch goRun := strings.Contains(path, "go-build"); { // so not on the path
	case strings.HasSuffix(path, ".test"), named && !goRun:
		return []string{"throng"}
	case named:
		return []string{"go", "run", "./cmd/throng"}
	case goRun && known:
		return []string{"go", "run", build.Path}
	}
	return []string{path}
}

// withResults opens a results file for the length of use.
func withResults(path string, use func(*store.File) error) error {
	file, err := store.Open(path)
	if err != nil {
		return badInput(err)
	}
	if err = store.Diagnose(path, use(file)); errors.Is(err, store.ErrDamaged) {
		err = badInput(err)
	}
	return errors.Join(err, file.Close())
}

func newParser(into *commands, options ...kong.Option) *kong.Kong {
	platforms := world.Platforms()
	return kong.Must(into, append(options, kong.Name("throng"), kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Description("A laboratory for simulated societies. Start with: throng run rumour"),
		kong.Vars{"platforms": strings.Join(platforms, ","), "platform": platforms[0]})...)
}
