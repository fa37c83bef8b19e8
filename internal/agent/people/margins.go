package people

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/lib/suggest"
	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/sim"
)

// A margin is the share of people at each level of a column.
type margin struct {
	column string
	levels []level
	// levelOf has each row's level, or -1 if its value is missing.
	levelOf []int
}

// A level is a text, a number or a range of numbers.
type level struct {
	name      string
	share     float64
	low, high float64 // inclusive; NaN for a text
	row       int     // of the margins file
}

func parseLevel(t *table.Table, name string) (low, high float64) {
	if x, ok := t.Parse(name); ok {
		return x, x
	}
	ends := table.Range.FindStringSubmatch(name)
	if ends == nil {
		return math.NaN(), math.NaN()
	}
	low, ok := t.Parse(ends[1])
	if high = math.Inf(1); ok && ends[2] != "" {
		high, ok = t.Parse(ends[2])
	}
	if !ok {
		return math.NaN(), math.NaN()
	}
	return low, high
}

// parseMargins accepts shares that add up to about 1 or 100 in each column.
func parseMargins(t *table.Table) ([]margin, error) {
	at, err := requireAll(t, nil, "column variable", "value level", "share proportion percent")
	if err != nil {
		return nil, err
	}
	var margins []margin
	for row, cells := range t.Rows {
		l := level{name: cells[at[1]], row: row}
		if l.share, err = t.Share(row, at[2]); err != nil {
			return nil, err
		}
		if l.low, l.high = parseLevel(t, l.name); l.share < 0 || l.low > l.high {
			return nil, t.Errorf(row, "the share is negative or the range runs backward; correct it")
		}
		i := slices.IndexFunc(margins, func(m margin) bool { return isOneOf(cells[at[0]], m.column) })
		if i < 0 {
			i, margins = len(margins), append(margins, margin{column: cells[at[0]]})
		}
		for _, other := range margins[i].levels {
			if strings.EqualFold(other.name, l.name) || other.low <= l.high && l.low <= other.high {
				return nil, t.Errorf(row, "%s %q overlaps %q on line %d; give each value one share", margins[i].column, l.name, other.name, t.Line(other.row))
			}
		}
		margins[i].levels = append(margins[i].levels, l)
	}
	for _, m := range margins {
		total := 0.0
		for _, l := range m.levels {
			total += l.share
		}
		if math.Abs(total-1) > 0.025 && math.Abs(total-100) > 2.5 {
			return nil, t.Errorf(m.levels[0].row, "the shares of %s add up to %.4g; list all its values, with shares that add up to 1 or 100", m.column, total)
		}
		for i := range m.levels {
			m.levels[i].share /= total
		}
	}
	return margins, nil
}

// match finds each row's level. Every row needs one, and every share some row.
func (p *Pool) match(t *table.Table, m *margin) error {
	c := p.find(m.column)
	if c == nil {
		return t.Errorf(m.levels[0].row, "%w", noColumn(m.column, p.ColumnNames()))
	}
	if err := c.use(); err != nil {
		return err
	}
	m.column, m.levelOf = c.Name, slices.Repeat([]int{-1}, p.rows)
	var unlisted []string
	for row, cell := range c.first(p.rows) {
		if cell == nil {
			continue
		}
		shown := spell(c.shown(cell))
		i := slices.IndexFunc(m.levels, func(l level) bool { return strings.EqualFold(l.name, shown) })
		if x, ok := cell.(float64); ok && i < 0 {
			i = slices.IndexFunc(m.levels, func(l level) bool { return l.low <= x && x <= l.high })
		}
		if m.levelOf[row] = i; i < 0 && len(unlisted) < 50 && !slices.Contains(unlisted, shown) {
			unlisted = append(unlisted, shown)
		}
	}
	for i, l := range m.levels {
		if l.share == 0 || slices.Contains(m.levelOf, i) {
			continue
		}
		remedy := "merge it with another level, or delete it"
		if len(unlisted) > 0 {
			remedy = suggest.Hint(l.name, unlisted)
		}
		return t.Errorf(l.row, "nobody in the population has %s %q; %s", c.Name, l.name, remedy)
	}
	if len(unlisted) > 0 {
		return t.Errorf(m.levels[0].row, "the population has %s %q, which has no share; give it one, or filter those rows out", c.Name, unlisted[0])
	}
	return nil
}

// shares returns each level's part of the weight of the rows that have a level.
func (m margin) shares(weights []float64) []float64 {
	shares := make([]float64, len(m.levels))
	for row, i := range m.levelOf {
		if i >= 0 {
			shares[i] += weights[row]
		}
	}
	if total := sum(shares); total > 0 {
		for i := range shares {
			shares[i] /= total
		}
	}
	return shares
}

// rake scales the weights to each margin in turn until all hold (iterative
// proportional fitting). A margin leaves alone the rows that lack its value.
func (p *Pool) rake(t *table.Table) (err error) {
	const rounds, tolerance = 1000, 1e-6
	if p.margins, err = parseMargins(t); err != nil {
		return err
	}
	for i := range p.margins {
		if err := p.match(t, &p.margins[i]); err != nil {
			return err
		}
	}
	var worst level
	for range rounds {
		gap := 0.0
		for _, m := range p.margins {
			shares := m.shares(p.weights)
			for i, l := range m.levels {
				if off := math.Abs(shares[i] - l.share); off > gap {
					gap, worst = off, l
				}
			}
			for row, i := range m.levelOf {
				if i >= 0 && shares[i] > 0 {
					p.weights[row] = p.weights[row] / shares[i] * m.levels[i].share
				}
			}
		}
		if gap < tolerance {
			normalise(p.weights)
			squares := 0.0
			for _, w := range p.weights {
				squares += w * w
			}
			p.note("%s: after raking, %d profiles count as %.0f of equal weight, and the largest weight is %.1f times the mean", t.Name, p.rows,
				float64(p.rows)*float64(p.rows)/squares, slices.Max(p.weights))
			return nil
		}
	}
	return t.Errorf(worst.row, "no weights meet the share of %q together with the other margins; merge rare levels, or rake on fewer columns", worst.name)
}

// synthesize makes profiles from margins alone. Each column meets its shares to
// one profile, and is shuffled apart from the others.
func (p *Pool) synthesize(t *table.Table) (err error) {
	if p.margins, err = parseMargins(t); err != nil {
		return err
	}
	p.rows, p.weights = synthetic, slices.Repeat([]float64{1}, synthetic)
	p.note("%s: people were drawn from margins alone, so their columns are independent; add a file or builtin to keep real associations", t.Name)
	for n := range p.margins {
		m := &p.margins[n]
		upTo := 0.0
		for i, l := range m.levels {
			upTo += l.share * synthetic
			m.levelOf = append(m.levelOf, slices.Repeat([]int{i}, int(math.Round(upTo))-len(m.levelOf))...)
		}
		r := sim.NewDraws(0, "margins", table.Key(m.column)).For(0, 0)
		rand.New(&r).Shuffle(synthetic, func(i, j int) { m.levelOf[i], m.levelOf[j] = m.levelOf[j], m.levelOf[i] })
		p.columns = append(p.columns, m.invent(&r))
	}
	return nil
}

// invent gives each row a value at its level. Whole numbers are uniform in a
// range, and an open range is as wide as the widest closed one.
func (m margin) invent(r *sim.Rand) *column {
	c, widest := &column{Column: Column{Name: m.column}}, 0.0
	for _, l := range m.levels {
		if math.IsNaN(l.low) {
			c.Type = formula.Text
		} else if !math.IsInf(l.high, 1) {
			widest = max(widest, l.high-l.low)
		}
	}
	for row, i := range m.levelOf {
		l := m.levels[i]
		if c.Type == formula.Text {
			c.set(row, l.name)
		} else {
			c.set(row, l.low+math.Floor(r.Float64()*math.Floor(min(l.high-l.low, widest)+1)))
		}
	}
	return c
}
