package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/throng/throng/internal/errand"
	"github.com/throng/throng/internal/ground"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/study"
)

type groundCommand struct {
	Posts    string `placeholder:"FILE" help:"A Reddit dump or a table of users' posts, to make people from."`
	People   *int   `placeholder:"100" help:"The most authors to draw from --posts."`
	MinPosts *int   `placeholder:"3" help:"The fewest posts that an author needs."`
	News     string `placeholder:"FILE|URL" help:"RSS, Atom or NewsAPI, for a news account to post. NewsAPI's key is read from NEWSAPI_KEY."`
	Items    *int   `placeholder:"48" help:"The most items to take from --news."`
	Setting  string `placeholder:"TEXT" help:"Have the model rewrite the news into this setting."`
	World    string `enum:"twitter,reddit,mastodon" default:"twitter" help:"The study's platform: twitter, reddit or mastodon."`
	Out      string `required:"" placeholder:"DIR" help:"The folder for study.yaml and its files."`
	Force    bool   `help:"Write into a folder that is not empty, replacing files of the same names."`
	overrideFlags
	serverFlags
	jsonFlag
}

func (g *groundCommand) Validate() error {
	switch {
	case g.Posts == "" && g.News == "":
		return errors.New("give --posts FILE, --news FILE|URL, or both")
	case g.Posts == "" && (g.People != nil || g.MinPosts != nil):
		return errors.New("--people and --min-posts go with --posts")
	case g.News == "" && (g.Items != nil || g.Setting != ""):
		return errors.New("--items and --setting go with --news")
	case min(or(g.People, 1), or(g.MinPosts, 1), or(g.Items, 1)) < 1:
		return errors.New("--people, --min-posts and --items are at least 1")
	}
	return nil
}

func or(given *int, otherwise int) int {
	if given == nil {
		return otherwise
	}
	return *given
}

func (g *groundCommand) Run(c *console) error {
	start := time.Now()
	if _, err := os.Lstat(g.Out); errors.Is(err, os.ErrNotExist) {
		defer func() { _ = os.Remove(g.Out) }() // which it does only if a failure left it empty
	}
	folder, err := g.folder()
	if err != nil {
		return badInput(err)
	}
	// The journal holds the posts, so it stays out of a folder that may be passed on.
	desk, err := runner.NewDesk(folder+".calls", c.options(g.serverFlags, g.sets()))
	if err != nil {
		return err
	}
	draft := &ground.Draft{Name: strings.NewReplacer(":", "-", `\`, "-").Replace(filepath.Base(folder)), World: g.World}
	if err := errors.Join(g.fill(c, draft, desk), desk.Close()); err != nil {
		return resumable(err)
	}
	files, err := draft.Files()
	if err != nil {
		return err
	}
	outputs := make([]output, len(files))
	for i, file := range files {
		write := func(w io.Writer) error { _, err := w.Write(file.Content); return err }
		outputs[i] = output{filepath.Join(g.Out, file.Name), write, func(*io.SectionReader) bool { return false }}
	}
	if err := writeAll(outputs, g.Force); err != nil {
		return err
	}
	return g.report(c, draft, desk, time.Since(start))
}

// folder finds out, before anything is paid for, whether the study can be saved.
func (g *groundCommand) folder() (string, error) {
	if err := os.MkdirAll(g.Out, 0o777); err != nil {
		return "", output{path: g.Out}.unwritable(err)
	}
	if entries, err := os.ReadDir(g.Out); err != nil {
		return "", err
	} else if len(entries) > 0 && !g.Force {
		return "", fmt.Errorf("%s is not empty; choose another folder with --out, or replace its files with --force, which keeps the model's recorded answers", g.Out)
	}
	if name := filepath.Base(filepath.Clean(g.Out)); name == "." || name == ".." {
		return filepath.Abs(g.Out)
	}
	return filepath.Clean(g.Out), nil
}

// fill reads every source before the first call, so that a fault in one costs nothing.
func (g *groundCommand) fill(c *console, draft *ground.Draft, desk *runner.Desk) error {
	web, modelled := ground.NewWeb(g.AllowHost), desk.Model != study.Rules
	var err error
	switch {
	case g.Setting != "" && !modelled:
		err = errors.New("--setting needs a model to rewrite the news; name one with --model")
	case g.Setting == "" && g.Posts == "" && modelled:
		err = errors.New("--model has no effect on news without --setting; add that, or remove the model")
	case g.News != "":
		err = draft.ReadNews(c.ctx, web, g.News, or(g.Items, 48))
	}
	if err == nil && g.Posts != "" {
		c.tell("Reading %s.", g.Posts)
		err = draft.ReadPosts(c.ctx, g.Posts, or(g.People, 100), or(g.MinPosts, 3))
	}
	if err != nil && c.ctx.Err() == nil {
		return badInput(err)
	}
	stage := func(noun, gaps string, errands []errand.Errand) error {
		err := c.runErrands(desk, noun, errands)
		if missing := desk.Missing(); err == nil && missing != nil {
			c.tell("Warning: %v; %s", missing, gaps)
		}
		return err
	}
	if err == nil && modelled && g.Posts != "" {
		err = stage("person", "those people keep a plain summary, and people.json marks them", draft.Summaries(desk.Model))
	}
	if err == nil && g.Setting != "" {
		err = stage("item", "those items are left out, and news-sources.csv marks them", draft.Rewritings(desk.Model, g.Setting))
	}
	if err != nil {
		return err
	}
	return draft.FetchPictures(c.ctx, web)
}

func (g *groundCommand) report(c *console, draft *ground.Draft, desk *runner.Desk, took time.Duration) error {
	for _, note := range draft.Notes {
		c.tell("Note: %s", note)
	}
	pictures, troubles := draft.Pictures()
	for _, trouble := range troubles {
		c.tell("Warning: %s", trouble)
	}
	if g.Posts != "" && desk.Model != study.Rules {
		c.tell("Note: %s quotes the posts, without handles; keep it as private as they are", desk.Journal)
	}
	path, posted := filepath.Join(g.Out, ground.StudyFile), len(draft.Posted())
	if g.JSON {
		return c.sayJSON(map[string]any{
			"file": path, "model": desk.Model, "read": draft.Census, "people": len(draft.People), "plain": draft.Plain(),
			"items": posted, "items_left_out": len(draft.News) - posted, "pictures": pictures, "pictures_missing": len(troubles),
			"calls": desk.Spent().Calls, "cost_usd": desk.Spent().CostUSD, "seconds": took.Seconds(),
		})
	}
	if n := draft.Census; n != nil {
		c.say("Read %s by %s. Left out %s, %s, and %s with too few posts.",
			count(n.Posts, "post"), count(n.Accounts, "account"), count(n.Deleted, "deleted post"), count(n.Bots, "bot"), count(n.Quiet, "account"))
		c.say("Made %s: %d by a model, and %d plain, from counts of words.", count(len(draft.People), "persona"), len(draft.People)-draft.Plain(), draft.Plain())
	}
	if g.News != "" {
		c.say("Scheduled %s, %d with a picture.", count(posted, "news item"), pictures)
	}
	c.say("Wrote %s. Run it with: %s", path, commandLine("run", path))
	return nil
}
