package cli_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/throng/throng/internal/cli"
	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/test/shareddata"
)

// onlyParsed says why the commands that hold these words are parsed, and not run.
var onlyParsed = map[string]string{
	"serve":         "it listens on a fixed port until it is stopped",
	"--cluster":     "it needs other machines, or fixed ports",
	"--mastodon":    "it needs a Mastodon server",
	"--news https:": "it fetches a feed from the internet",
	"town/study":    "that feed makes its study",
	"anes2020.csv":  "the survey is not part of the repository",
}

// assumed is what a page takes the reader to have run already.
var assumed = map[string][]string{
	"docs/reference/tables.md": {"run rumour"},
	"docs/reference/models.md": {"run rumour"},
}

// alwaysRun lists the pages whose commands are run in a quick test too.
var alwaysRun = []string{
	"README.md", "docs/how-to/sweep-a-parameter.md", "docs/how-to/export-to-r-or-pandas.md", "docs/how-to/move-from-oasis.md",
}

// readersFiles stand for those that the pages leave to the reader. All are invented.
var readersFiles = map[string]string{
	"user_data_36.json": `[{"username": "ann", "persona": "A nurse."}, {"username": "bo", "persona": "A baker."}]`,
	"policy.md": "Mayor Ada Pike has proposed a toll on Mill Bridge. The Harbour Union opposes the toll. " +
		"Ada Pike will meet the Harbour Union on Monday.",
	"news.html":    "<p>Bo Marsh of the Harbour Union said that the toll is unfair. Bo Marsh wrote to Ada Pike.</p>",
	"survey.csv":   "wt,partyid7\n0.5,1\n1,2\n2,4\n1,6\n0.5,7\n",
	"codebook.csv": "column,code,label\npartyid7,1,Strong Democrat\npartyid7,7,Strong Republican\n",
	"votes.csv":    "caseid,vote,age,p_romney,p_obama\n" + strings.Repeat("1,a,30,0.2,0.8\n2,b,60,0.7,0.3\n", 50),
}

// standIns replace the files that are not plain text.
var standIns = strings.NewReplacer("policy.pdf", "policy.md", "news/*.html", "news.html", "map: newport.osm.pbf, gtfs: newport-gtfs.zip", "")

// quicker is what a study needs, besides few people and seeds, to run in a moment.
var quicker = map[string]string{
	"billion": "steps=3", "fidelity": "steps=3", "opinion": "steps=5", "leak": "steps=4 timeline= population.size=",
	"outbreak": "steps=24 outcomes= arms=", "trust": "factors=", "case/study.yaml": "population.size=",
	"income.yaml": "population.size=100",
}

var commandStart = regexp.MustCompile(`(?m)^ *(\w+=\S+ )*(throng|go run \./cmd/throng) `)

// A reader follows one page from top to bottom, in one folder.
type reader struct {
	*user
	model *llmtest.Server
}

func TestTheManualsCommandsRunAndItsStudiesLoad(t *testing.T) {
	manual := readManual(t)
	for _, path := range slices.Sorted(maps.Keys(manual)) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			r := reader{newUser(t), llmtest.New(t, llmtest.Options{Answer: answerOrAnalyse})}
			runs := shareddata.Thorough() || slices.Contains(alwaysRun, path)
			for name, content := range readersFiles {
				r.write(name, content)
			}
			for _, line := range assumed[path] {
				if runs {
					r.follow(command{args: strings.Fields(line)})
				}
			}
			for _, block := range manual[path].blocks {
				if block.text = standIns.Replace(block.text); block.file != "" {
					r.write(block.file, block.text)
				}
				if block.language == "yaml" {
					r.check(block.text)
				}
				for _, c := range r.commandsIn(block.text) {
					if err := cli.Parse(c.args); err != nil {
						t.Errorf("throng %s: %v", strings.Join(c.args, " "), err)
					} else if runs {
						r.follow(c)
					}
				}
			}
		})
	}
}

func TestTheREADMEShowsWhatItsFirstCommandPrints(t *testing.T) {
	r, blocks := reader{user: newUser(t)}, readManual(t)["README.md"].blocks
	printed := r.throng(0, r.commandsIn(blocks[0].text)[0].args...).out.String()
	if !strings.Contains(printed, blocks[1].text) {
		t.Errorf("the README shows:\n%sbut the command prints:\n%s", blocks[1].text, printed)
	}
}

// answerOrAnalyse gives any valid answer or, as the analyst, one that passes the check.
func answerOrAnalyse(r llmtest.Request) string {
	if strings.Contains(string(r.Schema), `"statements"`) {
		return `{"tool": "done", "statements": [{"text": "Little stands out.", "evidence": [1]}]}`
	}
	return llmtest.Valid(r)
}

func (r reader) write(name, content string) {
	if err := os.WriteFile(r.path(name), []byte(content), 0o600); err != nil {
		r.Fatal(err)
	}
}

// check checks a block that is a whole study.
func (r reader) check(block string) {
	var keys struct{ Population, Worlds, Probes any }
	if err := yaml.Unmarshal([]byte(block), &keys); err != nil {
		r.Errorf("%v in:\n%s", err, block)
	}
	if keys.Population == nil || keys.Worlds == nil && keys.Probes == nil || strings.Contains(block, "fishery:") { // whose own test builds it
		return
	}
	r.write("block.yaml", block)
	r.throng(0, "check", "block.yaml")
}

type command struct {
	args   []string
	output string // the file that follows >, if any
}

// commandsIn splits each command of a block into its arguments, as a shell would.
func (r reader) commandsIn(block string) (commands []command) {
	for _, at := range commandStart.FindAllStringIndex(block, -1) {
		for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader("throng " + block[at[1]:])) {
			if err != nil {
				r.Fatalf("%v in:\n%s", err, block)
			}
			call, ok := statement.Cmd.(*syntax.CallExpr)
			if !ok {
				r.Fatalf("a command is not alone on its line in:\n%s", block)
			}
			args, err := expand.Fields(&expand.Config{Env: expand.ListEnviron("server=https://lab.example.org")}, call.Args[1:]...)
			if err != nil {
				r.Fatal(err)
			}
			c := command{args: args}
			for _, redirect := range statement.Redirs {
				if redirect.Op == syntax.RdrOut && redirect.N == nil {
					c.output = redirect.Word.Lit()
				}
			}
			commands = append(commands, c)
			break
		}
	}
	return commands
}

// follow runs a command in small, with the fake model in place of any other.
func (r reader) follow(c command) {
	args := c.args
	for words, why := range onlyParsed {
		if line := strings.Join(args, " "); strings.Contains(" "+line, " "+words) || strings.Contains(line, "="+words) {
			r.Logf("not run, because %s: throng %s", why, line)
			return
		}
	}
	for i := slices.Index(args, "--base-url"); i >= 0; i = slices.Index(args, "--base-url") {
		args = slices.Delete(args, i, i+2)
	}
	if i := slices.Index(args, "--model"); i >= 0 && args[0] != "estimate" {
		if args[i+1] = "compatible/fake"; strings.Contains(strings.Join(args, " "), "mind.budget.usd=") {
			args = append(args, "--set", "mind.price={input: 0.1, output: 0.5}")
		}
		if args = append(args, "--base-url", r.model.URL); args[0] == "run" {
			args = append(args, "--force") // a page may offer several models for one study
		}
	}
	if slices.Contains([]string{"run", "estimate", "distill"}, args[0]) && args[1] != "--table" {
		given := strings.Join(args, " ")
		for _, set := range strings.Fields("replicates=2 population.size=20 " + quicker[args[1]]) {
			if key, _, _ := strings.Cut(set, "="); !strings.Contains(given, " "+key+"=") {
				args = append(args, "--set", set)
			}
		}
	}
	if args[0] == "distill" && args[1] != "--table" {
		args = append(args, "--samples", "100", "--held-out", "50")
	}
	status := 0
	if slices.Contains(args, "--prepare") {
		status = 3 // paused
	}
	if p := r.throng(status, args...); c.output != "" && filepath.Dir(c.output) == "." {
		r.write(c.output, p.out.String())
	}
}
