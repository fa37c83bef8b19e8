package engine

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/internal/agent/network"
	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// FitFormat is the version of a fit's file.
const FitFormat = 1

// A Fit is a calibration's file.
type Fit struct {
	analysis.Calibration
	Format int `json:"format"`
	// Question is a digest of the parameters and the observations.
	Question string `json:"question"`
	// Settings has a digest of each part of the study that was fitted, and of each file that it read.
	Settings map[string]string `json:"settings"`
	// Draws are equally likely sets of values, in the parameters' order. A run takes the one that its seed gives.
	Draws [][]string `json:"draws"`
}

const filePart = "the file "

// NewFit returns a fit of the plan's study with no draws.
func (p *Plan) NewFit() (Fit, error) {
	base := p.Design.Base
	question, settings, answers := sha256.New(), p.Design.Fitted(), []string{base.FitFile()}
	for i, t := range base.Calibrate.Targets {
		dated := t.Step != nil
		if t.File != "" {
			content, err := p.Read(t.File)
			if err != nil {
				return Fit{}, base.Blame("calibrate.targets", sim.Blame(strconv.Itoa(i), err))
			}
			question.Write(content)
			rows, err := table.Read(t.File, content) // whose fault calibrating reports
			dated, answers = dated || err == nil && rows.Column("step") >= 0, append(answers, t.File)
		}
		if !dated { // so it is of the last step
			settings["steps"] = strconv.Itoa(base.Steps)
		}
	}
	if err := json.NewEncoder(question).Encode([]any{p.Design.Parameters, base.Calibrate.Targets}); err != nil {
		return Fit{}, err
	}
	for key, text := range settings {
		settings[key] = fmt.Sprintf("%.8x", sha256.Sum256([]byte(text)))
	}
	for name, file := range p.Inputs() {
		if !slices.Contains(answers, name) {
			settings[filePart+name] = fmt.Sprintf("%.8x", file.Sum())
		}
	}
	return Fit{Format: FitFormat, Question: fmt.Sprintf("%.16x", question.Sum(nil)), Settings: settings}, nil
}

// Read returns a file that the study names, and has it stored with the results.
func (p *Plan) Read(name string) ([]byte, error) { return p.inputs.reader(map[string]bool{})(name) }

// readFit finds the values that the plan's runs draw from, if it has any.
func (p *Plan) readFit() error {
	base := p.Design.Base
	if p.draws = p.Options.Draws; base.Calibrate == nil || p.draws != nil {
		return nil
	}
	wanted, err := p.NewFit()
	if err != nil {
		return err
	}
	name := base.FitFile()
	content, err := p.Read(name)
	if err != nil {
		p.note("the study has not been calibrated, since " + name +
			" cannot be read; it runs with its values as they are written until `throng calibrate` has fitted it")
		return nil
	}
	var fit Fit
	err = json.Unmarshal(content, &fit)
	drawn := fit.values(p.Design.Parameters)
	switch {
	case err == nil && fit.Format == FitFormat && fit.Question != wanted.Question:
		return base.Blame("calibrate", sim.BadSetting("", "%s was fitted with other parameters or observations; run `throng calibrate` again", name))
	case err != nil || fit.Format != FitFormat || drawn == nil:
		return base.Blame("calibrate", sim.BadSetting("", "%s is damaged, or is not a fit that this build can read; run `throng calibrate` again", name))
	}
	p.draws, p.fitted, p.Analysis.Drawn, p.Analysis.Calibration = fit.Draws, fit.Settings, drawn, &fit.Calibration
	p.note("each replicate draws its fitted values from " + name + ", the same in every arm, so intervals include the doubt about them")
	for _, warning := range fit.Warnings {
		p.note(name + ": " + strings.TrimSuffix(warning, "."))
	}
	return nil
}

// values returns the draws as numbers, or nil if any is amiss.
func (f Fit) values(parameters []study.Parameter) (all analysis.FittedValues) {
	for _, draw := range f.Draws {
		if len(draw) != len(parameters) {
			return nil
		}
		values, ok := make([]float64, len(draw)), false
		for i, text := range draw {
			if values[i], ok = parameters[i].Value(text); !ok {
				return nil
			}
		}
		all = append(all, values)
	}
	return all
}

// noteStaleFit names what has changed since the fit was made, once the study's files have been read. A further metric, probe or file changes nothing.
func (p *Plan) noteStaleFit() error {
	if p.fitted == nil {
		return nil
	}
	now, err := p.NewFit()
	keys := slices.Concat(slices.Collect(maps.Keys(p.fitted)), slices.Collect(maps.Keys(now.Settings)))
	changed := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(keys))), func(key string) bool {
		was, is := p.fitted[key], now.Settings[key]
		if strings.HasPrefix(key, filePart) && (was == "" || is == "") { // a setting then differs too, if it matters
			return true
		}
		return was == is || was == "" && (strings.HasPrefix(key, "metrics.") || strings.HasPrefix(key, "probes."))
	})
	if len(changed) > 0 {
		p.note(p.Design.Base.FitFile() + " was fitted before a change to " + strings.Join(changed, ", ") +
			", so these runs may not match the observations; calibrate again")
	}
	return err
}

// drawn returns the condition with the fitted values of a seed.
func (c *Condition) drawn(seed uint64) (*Condition, error) {
	draws := c.plan.draws
	if len(draws) == 0 || c.Study.Written() != c.Study {
		return c, nil
	}
	return c.With(draws[seed%uint64(len(draws))])
}

// With returns a copy of the condition that has these values for the study's parameters, whatever its seed.
func (c *Condition) With(values []string) (_ *Condition, err error) {
	with := *c
	if with.Cell, err = c.plan.Design.With(c.Cell, values); err != nil {
		return nil, err
	}
	if s := with.Study; s.Network.File == "" && s.Part("network") != c.Study.Part("network") {
		if with.network, err = network.Load(s.Network, nil); err != nil {
			return nil, s.Blame("network", err)
		}
	}
	return &with, nil
}
