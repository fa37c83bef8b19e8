package cli

import (
	"errors"
	"path/filepath"
	"time"

	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/draft/ground"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/llm/task"
	"github.com/throng/throng/internal/study"
)

// fromPosts grounds a study in posts and news.
func (g *groundCommand) fromPosts(c *console, name, journal string) error {
	start := time.Now()
	tasks, err := task.FromFlags(journal, g.sets(), c.options(g.serverFlags, nil).Connect())
	if err != nil {
		return err
	}
	if g.Words > 0 {
		tasks.AnswerTokens = llm.DefaultMaxTokens + people.TokensFor(g.Words)
	}
	draft := &ground.Draft{Name: name, World: or(g.World, "")}
	if err := errors.Join(g.fill(c, draft, tasks), tasks.Close()); err != nil {
		return resumable(err)
	}
	if err := g.write(draft.Files()); err != nil {
		return err
	}
	return g.report(c, draft, tasks, time.Since(start))
}

// fill reads every source before the first call, so that a fault in one costs nothing.
func (g *groundCommand) fill(c *console, draft *ground.Draft, tasks *task.Runner) error {
	web, modelled := ground.NewWeb(g.AllowHost), tasks.Model != study.Rules
	var err error
	switch {
	case g.Setting != "" && !modelled:
		err = errors.New("--setting needs a model to rewrite the news; name one with --model")
	case g.Words > 0 && !modelled:
		err = errors.New("--words needs a model to write the personas; name one with --model")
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
	do := c.do(tasks)
	if err == nil && modelled && g.Posts != "" {
		err = do(draft.Summaries(tasks.Model, g.Words))
	}
	if err == nil && g.Setting != "" {
		err = do(draft.Rewritings(tasks.Model, g.Setting))
	}
	if err != nil {
		return err
	}
	return draft.FetchPictures(c.ctx, web)
}

func (g *groundCommand) report(c *console, draft *ground.Draft, tasks *task.Runner, took time.Duration) error {
	for _, note := range draft.Notes {
		c.tell("Note: %s", note)
	}
	pictures, troubles := draft.Pictures()
	for _, trouble := range troubles {
		c.tell("Warning: %s", trouble)
	}
	if g.Posts != "" && tasks.Model != study.Rules {
		c.tell("Note: %s quotes the posts, without handles; keep it as private as they are", tasks.Journal)
	}
	path, posted := filepath.Join(g.Out, ground.StudyFile), len(draft.Posted())
	if g.JSON {
		return c.sayJSON(map[string]any{
			"file": path, "model": tasks.Model, "read": draft.Census, "people": len(draft.People), "plain": draft.Plain(),
			"items": posted, "items_left_out": len(draft.News) - posted, "pictures": pictures, "pictures_missing": len(troubles),
			"calls": tasks.Spent().Calls, "cost_usd": tasks.Spent().CostUSD, "seconds": took.Seconds(),
		})
	}
	if n := draft.Census; n != nil {
		c.say("Read %s by %s. Left out %s, %s, %s, and %s with too few posts.",
			count(n.Posts, "post"), count(n.Accounts, "account"),
			count(n.Reposts, "repost"), count(n.Deleted, "deleted post"), count(n.Bots, "bot"), count(n.Quiet, "account"))
		c.say("Made %s: %d by a model, and %d plain, from counts of words.", count(len(draft.People), "persona"), len(draft.People)-draft.Plain(), draft.Plain())
	}
	if g.News != "" {
		c.say("Scheduled %s, %d with a picture.", count(posted, "news item"), pictures)
	}
	c.say("Wrote %s. Run it with: %s", path, commandLine("run", path))
	return nil
}
