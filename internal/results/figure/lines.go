package figure

import (
	"maps"
	"math"
	"slices"
)

// Lines is a chart of values against a number, such as the step.
type Lines struct {
	Axis           *Axis
	XLabel, YLabel string
	// Levels, if given, names the places 0, 1, 2... of the horizontal axis. Each
	// interval is then a bar, and otherwise part of a band.
	Levels []string
	// Steps, if above 0, says that the horizontal axis is so many steps of a run.
	Steps int
	// Stacked draws the lines as areas, each on top of the last, or as bars if they are sparse. They must have the same X.
	Stacked bool
	Lines   []Line
}

// A Line is one series, in order of X. It has at least one value.
type Line struct {
	Key
	X      []float64
	Values []Value
	// Marks are the places at which something was done to the series. Each is a wedge on the horizontal axis.
	Marks []float64
	// Unjoined has each value drawn as a marker, with no line between them.
	Unjoined bool
}

// Add adds a line, unless it is empty, and widens the axis to hold it.
func (l *Lines) Add(line Line) {
	for _, v := range line.Values {
		l.Axis.Cover(v)
	}
	if line.X != nil {
		l.Lines = append(l.Lines, line)
	}
}

// Add adds a point after the others.
func (l *Line) Add(x float64, v Value) { l.X, l.Values = append(l.X, x), append(l.Values, v) }

func (l Lines) draw(c *canvas) {
	var keys []Key
	for _, line := range l.Lines {
		keys = append(keys, line.Key)
	}
	if l.Stacked {
		c.legend(keys, c.squareMarker)
	} else {
		c.legend(keys, c.solidMarker)
	}
	c.paragraph(l.YLabel, small)
	x, y := c.frame(l.Axis, l.XLabel, l.horizontal)
	if l.addTips(c, x, y); l.Steps > 1 {
		c.steps = [2]scale{x, y}
	}
	if l.Stacked {
		l.drawStack(c, x, y)
		return
	}
	l.drawMarks(c, x, y)
	for i, line := range l.Lines {
		if l.Levels == nil {
			line.drawBand(c, x, y)
		} else {
			line.drawBars(c, x, y, (float64(i)-float64(len(l.Lines)-1)/2)*0.7/float64(len(l.Lines)))
		}
	}
	for i := 0; i < len(l.Lines) && l.Levels == nil; i++ {
		l.Lines[i].drawCurve(c, x, y)
	}
	if r := l.Axis.Reference; r != nil {
		c.dashes(point{x.start - inset, y.at(r.Value)}, point{c.width, y.at(r.Value)})
		c.text(r.Label, plain, x.start-inset+4, y.at(r.Value)-9)
	}
}

// drawMarks gives a mark its line's ink, or black if several lines have it.
func (l Lines) drawMarks(c *canvas, x, y scale) {
	inks := map[float64]Ink{}
	for _, line := range l.Lines {
		for _, at := range line.Marks {
			if _, shared := inks[at]; shared {
				inks[at] = Black
			} else {
				inks[at] = line.Ink
			}
		}
	}
	for _, at := range slices.Sorted(maps.Keys(inks)) {
		c.area(inks[at], 1, point{x.at(at) - 3, y.start}, point{x.at(at), y.start - 7}, point{x.at(at) + 3, y.start})
	}
}

// inset is from a frame's left edge to the start of its horizontal scale.
const inset = 10

// frame draws a chart's grid and axes, and returns their scales.
func (c *canvas) frame(axis *Axis, xLabel string, horizontal func(start, end float64) (scale, []Tick)) (x, y scale) {
	const height = 190
	y = axis.scale(c.height+height+6, c.height+6)
	ticks, left := axis.ticks(y, 6), 0.0
	for _, tick := range ticks {
		left = max(left, small.width(tick.Label)+8)
	}
	across := func(value float64) []point { return []point{{left, y.at(value)}, {c.width, y.at(value)}} }
	for _, tick := range ticks {
		c.line(faint, 1, across(tick.Value)...)
		c.text(tick.Label, small.anchored(1), left-7, y.at(tick.Value))
	}
	if axis.Zero {
		c.line(Grey, 1, across(0)...)
	}
	c.line(Grey, 1, across(y.low)...)
	x, places := horizontal(left+inset, c.width-14)
	for _, tick := range places {
		c.line(Grey, 1, point{x.at(tick.Value), y.start}, point{x.at(tick.Value), y.start + 4})
		c.text(tick.Label, small.anchored(0.5), x.at(tick.Value), y.start+14)
	}
	c.text(xLabel, small.anchored(0.5), (left+c.width)/2, y.start+31)
	c.height = y.start + 40
	return x, y
}

func (l Lines) horizontal(start, end float64) (x scale, ticks []Tick) {
	if l.Levels != nil {
		for i, level := range l.Levels {
			ticks = append(ticks, Tick{float64(i), level})
		}
		return scale{-0.5, float64(len(ticks)) - 0.5, start, end}, ticks
	}
	x = scale{math.Inf(1), math.Inf(-1), start, end}
	if l.Steps > 0 {
		x.low, x.high = 0, float64(l.Steps-1)
	}
	finest := 1.0
	for _, line := range l.Lines {
		for _, at := range line.X {
			if x.low, x.high = min(x.low, at), max(x.high, at); at != math.Trunc(at) {
				finest = 0
			}
		}
	}
	if x.low == x.high {
		x.low, x.high = x.low-0.9, x.high+0.9
	}
	return x, x.ticks(6, finest)
}

// sparse is the most points of a series that are drawn one by one.
const sparse = 12

func (l Line) at(x float64) (Value, bool) {
	if i, found := slices.BinarySearch(l.X, x); found {
		return l.Values[i], true
	}
	return Value{}, false
}

func (l Lines) drawStack(c *canvas, x, y scale) {
	places := l.Lines[0].X
	sums, half := make([]float64, len(places)), inset-1.0
	for i := 1; i < len(places); i++ {
		half = min(half, 0.4*(x.at(places[i])-x.at(places[i-1])))
	}
	for _, line := range l.Lines {
		var upper, lower []point
		for i, at := range places {
			v, _ := line.at(at)
			lower = append(lower, point{x.at(at), y.at(sums[i])})
			sums[i] += v.Estimate
			if upper = append(upper, point{x.at(at), y.at(sums[i])}); len(places) <= sparse {
				c.box(line.Ink, point{x.at(at) - half, upper[i].y}, point{x.at(at) + half, lower[i].y})
			}
		}
		if slices.Reverse(lower); len(places) > sparse {
			c.area(line.Ink, 0.9, slices.Concat(upper, lower)...)
		}
	}
}

// drawBand shades each stretch of values that have limits.
func (l Line) drawBand(c *canvas, x, y scale) {
	var upper, lower []point
	for i, v := range l.Values {
		if v.Low != nil {
			upper, lower = append(upper, point{x.at(l.X[i]), y.at(*v.High)}), append(lower, point{x.at(l.X[i]), y.at(*v.Low)})
		}
		if v.Low != nil && i < len(l.Values)-1 {
			continue
		}
		if slices.Reverse(lower); len(upper) == 1 {
			c.line(l.Ink, 1.5, upper[0], lower[0])
		} else if len(upper) > 1 {
			c.area(l.Ink, 0.15, slices.Concat(upper, lower)...)
		}
		upper, lower = nil, nil
	}
}

// drawCurve marks every point of a sparse series, and the last of a dense one.
func (l Line) drawCurve(c *canvas, x, y scale) {
	points := make([]point, len(l.X))
	for i, v := range l.Values {
		points[i] = point{x.at(l.X[i]), y.at(v.Estimate)}
	}
	if l.Unjoined {
		for _, p := range points {
			c.marker(p, l.Ink, false)
		}
		return
	}
	if c.line(l.Ink, 1.8, points...); len(points) > sparse {
		points = points[len(points)-1:]
	}
	for _, p := range points {
		c.shape(p, l.Ink, l.Ink, 0.8)
	}
}

func (l Line) drawBars(c *canvas, x, y scale, shift float64) {
	for i, v := range l.Values {
		at := x.at(l.X[i] + shift)
		c.scatter(v, l.Ink, func(value, offset float64) point { return point{at - 11 + 4*offset, y.at(value)} })
		if v.Low != nil {
			c.line(l.Ink, 2, point{at, y.at(*v.Low)}, point{at, y.at(*v.High)})
		}
		c.marker(point{at, y.at(v.Estimate)}, l.Ink, false)
	}
}
