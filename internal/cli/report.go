package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/analyst"
	"github.com/throng/throng/internal/results/report"
	"github.com/throng/throng/internal/results/store"
)

type reportCommand struct {
	File      string `arg:"" help:"A results file."`
	Out       string `placeholder:"PAGE.html" help:"The page. The default is NAME.html beside the results file, or with --json, none."`
	Figures   string `placeholder:"DIR" help:"Also write each figure into this folder, as SVG and PDF."`
	Force     bool   `help:"Replace files that are not Throng's pages or figures."`
	Narrative bool   `help:"Have a model write an account, with each figure and quotation checked against its rows."`
	overrideFlags
	serverFlags
	jsonFlag

	narrative *analyst.Answer
}

func (r *reportCommand) Run(c *console) error {
	if r.Narrative {
		if err := r.narrate(c); err != nil {
			return err
		}
	} else if len(r.sets())+len(r.words()) > 0 {
		return badInput(errors.New("--model, --set, --base-url and --allow-host have no effect without --narrative; add it"))
	}
	return withResults(r.File, func(file *store.File) error {
		results, err := analysis.Analyse(file)
		if err != nil {
			return err
		}
		c.tellWarnings(results)
		if !r.JSON || r.Out != "" || r.Figures != "" {
			err = r.write(c, file, results)
		}
		if err != nil || !r.JSON {
			return err
		}
		return c.sayJSON(struct {
			*analysis.Results
			Narrative *analyst.Answer `json:"narrative,omitempty"`
		}{results, r.narrative})
	})
}

// narrate comes first, so that the page counts its calls among the costs.
func (r *reportCommand) narrate(c *console) (err error) {
	file, err := store.Edit(r.File)
	if err != nil {
		return badInput(err)
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if r.narrative, _, err = c.analyse(file, "", r.overrideFlags, r.serverFlags); err != nil {
		return err
	}
	if r.narrative.Failure != "" {
		c.tell("Warning: %s, so the narrative holds only its evidence.", r.narrative.Failure)
	} else if withheld := len(r.narrative.Withheld); withheld > 0 {
		c.tell("Warning: the narrative has %s withheld.", count(withheld, "statement"))
	}
	return nil
}

// writePage writes a finished study's page. The results are safe by then, so a
// failure is only worth a warning.
func (c *console) writePage(file *store.File, results *analysis.Results, asJSON bool) {
	command := reportCommand{File: file.Path, Out: pageOf(file.Path), jsonFlag: jsonFlag{asJSON}}
	if err := command.write(c, file, results); err != nil {
		c.tell("Warning: no report was written. `%s` says: %v", commandLine("report", file.Path), err)
	}
}

func pageOf(results string) string { return strings.TrimSuffix(results, ".throng") + ".html" }

func (r *reportCommand) write(c *console, file *store.File, results *analysis.Results) error {
	made, err := report.New(file, results)
	if err != nil {
		return err
	}
	made.Narrative = r.narrative
	var outputs []output
	var lines []string
	if !r.JSON || r.Out != "" {
		page, err := made.Page()
		if err != nil {
			return err
		}
		path := cmp.Or(r.Out, pageOf(r.File))
		outputs, lines = append(outputs, reportOutput(path, page)), append(lines, "Report: "+path)
	}
	if r.Figures != "" {
		figures, err := made.Figures()
		if err != nil {
			return err
		}
		outputs = append(outputs, c.figureOutputs(r.Figures, figures)...)
		lines = append(lines, fmt.Sprintf("Figures: %s as SVG and PDF in %s", count(len(figures)/2, "figure"), r.Figures))
	}
	if err := writeAll(outputs, r.Force); err != nil {
		return err
	}
	if r.JSON {
		c.tell("%s", strings.Join(lines, "\n"))
	} else {
		c.say("%s", strings.Join(lines, "\n"))
	}
	return nil
}

func (c *console) figureOutputs(folder string, figures []report.File) (outputs []output) {
	for _, f := range figures {
		outputs = append(outputs, reportOutput(filepath.Join(folder, f.Name), f.Content))
		if f.Inexact {
			c.tell("Warning: %s spells characters that its font lacks as code points, such as <U+4E2D>; the SVG has the text itself.", f.Name)
		}
	}
	return outputs
}

func reportOutput(path string, content []byte) output {
	return output{
		path: path,
		write: func(w io.Writer) error {
			_, err := w.Write(content)
			return err
		},
		ours: func(old *io.SectionReader) bool {
			start, _ := io.ReadAll(io.LimitReader(old, 16<<20)) // more than any figure
			return report.Made(start)
		},
	}
}
