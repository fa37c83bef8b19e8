package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/llm/task"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/study"
)

type initCommand struct {
	File    string `arg:"" optional:"" default:"study.yaml" help:"The file to write, or a folder to write study.yaml in."`
	Example string `placeholder:"NAME" help:"The example to start from. The default is rumour."`
}

var nameLine = regexp.MustCompile(`(?m)^name: .*$`)

func (i *initCommand) Run(c *console) error {
	path := i.File
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "study.yaml")
	} else if filepath.Ext(path) == "" {
		path += ".yaml"
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if i.Example == "" && slices.Contains(engine.Examples(), name) {
		i.Example = name
	}
	source, err := engine.Example(cmp.Or(i.Example, "rumour"))
	if err != nil {
		return badInput(err)
	}
	text := strings.ReplaceAll(string(source.Text), source.Name, filepath.Base(path))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return badInput(fmt.Errorf("%s exists; name another file", path))
	} else if err != nil {
		return badInput(err)
	}
	_, err = file.WriteString(nameLine.ReplaceAllLiteralString(text, "name: "+strconv.Quote(name)))
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	c.say("Wrote %s. Edit it, then: %s", path, commandLine("run", path))
	return nil
}

type examplesCommand struct {
	Name string `arg:"" optional:"" help:"The example to print."`
}

func (e *examplesCommand) Run(c *console) error {
	if e.Name != "" {
		source, err := engine.Example(e.Name)
		if err == nil {
			c.say("%s", strings.TrimSpace(string(source.Text)))
		}
		return badInput(err)
	}
	for _, name := range engine.Examples() {
		source, err := engine.Example(name)
		if err != nil {
			return err
		}
		design, err := study.Load(source)
		if err != nil {
			return err
		}
		c.say("%-15s %s", name, design.Base.About)
	}
	return nil
}

type doctorCommand struct {
	Study string `arg:"" optional:"" help:"A study whose models to test."`
	overrideFlags
	serverFlags
}

func (d *doctorCommand) Run(c *console) error {
	options, configs := c.options(d.serverFlags, d.sets()), []llm.Config{{Model: d.Model}}
	if d.Study != "" {
		plan, err := runner.Load(c.ctx, d.Study, options)
		if err != nil {
			return err
		}
		configs = plan.Models()
	} else if len(d.Set) > 0 {
		return badInput(errors.New("--set changes a study; name one"))
	}
	if len(configs) == 0 || configs[0].Model == "" || configs[0].Model == study.Rules {
		return badInput(errors.New("there is no model to test; name one, as in --model " + llm.LocalModel))
	}
	var failures []error
	for _, config := range configs {
		found, err := task.Diagnose(c.ctx, config, options.Connect())
		if err != nil {
			failures = append(failures, err)
			continue
		}
		c.say("%s is reachable, and takes format %s.", config.Model, found.Format)
		c.say("  It is asked with the reasoning level %s, and a cap of %d tokens.", cmp.Or(found.Reasoning, "unset"), found.MaxTokens)
		c.say("  %d of %d trial decisions were valid, after %s, at %s each.",
			found.Valid, found.Asked, count(found.Retries, "retry"), found.Each.Round(time.Millisecond))
		c.say("  For example: %s", found.Sample)
		if found.Valid < found.Asked {
			failures = append(failures, fmt.Errorf("%s does not answer reliably, so many answers would be missing; %s", config.Model, found.Remedy))
		}
	}
	return errors.Join(failures...)
}
