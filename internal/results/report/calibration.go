package report

import (
	"fmt"
	"slices"

	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/figure"
)

// calibration says what was fitted, to what, and how well.
func (r *Report) calibration() string {
	c := r.plan.Calibration
	if c == nil {
		return ""
	}
	keys := each(c.Parameters, func(e analysis.FitEstimate) string {
		return fmt.Sprintf("%s (median %s, 90%% range %s to %s%s)", e.Key, e.Spell(e.Estimate), e.Spell(e.Low), e.Spell(e.High),
			when(c.Settled && !e.Identified, ", not pinned down"))
	})
	var fitted, heldOut []string
	add := func(list *[]string, name string, e *analysis.FitErrors) {
		if e != nil {
			*list = append(*list, fmt.Sprintf("%s of %s (root mean square error %s, against %s without a fit)",
				count(e.Observations, "observation"), name, analysis.Figure(e.Error), analysis.Figure(e.Before)))
		}
	}
	for _, s := range c.Targets {
		add(&fitted, s.Name, s.Fitted)
		add(&heldOut, s.Name, s.HeldOut)
	}
	return fmt.Sprintf("By approximate Bayesian computation with %s, we fitted %s to %s. ", count(c.Trials, "trial"), and(keys), and(fitted)) +
		either(heldOut == nil, "Nothing was held out to test the fit.", "To test the fit, we held out "+and(heldOut)+".")
}

// CalibrationFiles returns the figures of a fit that a mind made, as SVG and as PDF.
func CalibrationFiles(c *analysis.Calibration, mind string) ([]File, error) {
	return filesOf([]gallery{{kind: "calibration", exhibits: exhibitsOf(calibrationFigures(c))}}, []string{mind})
}

var (
	fittedRuns  = figure.Key{Name: "Fitted runs", Ink: 0}
	fittedTo    = figure.Key{Name: "Observed", Ink: figure.Black}
	heldOutFrom = figure.Key{Name: "Observed, held out", Ink: 1}
)

// calibrationFigures gives each series a chart over steps, and a target's single observations one of rows. A larger target gets a scatter.
func calibrationFigures(c *analysis.Calibration) (figures []figure.Figure) {
	const mostSeries, mostRows = 6, 30
	const caption = "The median of fresh runs with fitted values, and the limits of 90% of them. The fit never saw what was held out."
	for i := 0; c != nil && i < len(c.Targets); i++ {
		s := c.Targets[i]
		byMetric := groupBy(s.Points, func(p analysis.FitPoint) string { return p.Metric })
		series := only(byMetric, func(points []analysis.FitPoint) bool { return len(points) > 1 })
		singles := slices.Concat(only(byMetric, func(points []analysis.FitPoint) bool { return len(points) == 1 })...)
		if len(series) > mostSeries || len(singles) > mostRows {
			figures = append(figures, figure.Figure{Title: "Fit to " + s.Name, Chart: fitScatter(s.Points), Caption: "Points on the line are matched exactly."})
			continue
		}
		for _, points := range series {
			figures = append(figures, figure.Figure{Title: "Fit to " + points[0].Metric, Chart: fitLines(points), Caption: caption})
		}
		if len(singles) > 0 {
			figures = append(figures, figure.Figure{Title: "Fit to " + s.Name, Chart: fitRows(singles), Caption: caption})
		}
	}
	return figures
}

func observedKey(p analysis.FitPoint) figure.Key {
	if p.HeldOut {
		return heldOutFrom
	}
	return fittedTo
}

func runsAt(p analysis.FitPoint) figure.Value {
	return figure.Value{Estimate: p.Median, Low: &p.Low, High: &p.High}
}

func fitLines(points []analysis.FitPoint) figure.Lines {
	chart, runs := figure.Lines{Axis: &figure.Axis{}, XLabel: "Step"}, figure.Line{Key: fittedRuns}
	for _, p := range points {
		runs.Add(float64(p.Step), runsAt(p))
	}
	chart.Add(runs)
	for _, part := range groupBy(points, observedKey) {
		observed := figure.Line{Key: observedKey(part[0]), Unjoined: true}
		for _, p := range part {
			observed.Add(float64(p.Step), figure.Value{Estimate: p.Observed})
		}
		chart.Add(observed)
	}
	return chart
}

func fitRows(points []analysis.FitPoint) figure.Rows {
	chart := figure.Rows{Axis: &figure.Axis{}, Keys: append([]figure.Key{fittedRuns}, distinct(points, observedKey)...)}
	for _, p := range points {
		marks := []figure.Mark{{Value: runsAt(p), Ink: fittedRuns.Ink}, {Value: figure.Value{Estimate: p.Observed}, Ink: observedKey(p).Ink}}
		for _, m := range marks {
			chart.Axis.Cover(m.Value)
		}
		chart.Rows = append(chart.Rows, figure.Row{Label: p.Metric, Marks: marks})
	}
	return chart
}

func fitScatter(points []analysis.FitPoint) figure.Scatter {
	chart := figure.Scatter{XLabel: "Observed", YLabel: "Median of fitted runs"}
	for _, part := range groupBy(points, observedKey) {
		chart.Clouds = append(chart.Clouds, figure.Cloud{
			Key: observedKey(part[0]), Slope: 1,
			X: each(part, func(p analysis.FitPoint) float64 { return p.Observed }), Y: each(part, func(p analysis.FitPoint) float64 { return p.Median }),
		})
	}
	return chart
}
