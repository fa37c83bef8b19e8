package people

import "slices"

// A Trait is one thing that personas say of people.
type Trait struct {
	Name string
	// Values has one for each profile: a float64, a string (a coded column's
	// label, or a list's items), or nil where the persona does not say.
	Values []any
	// Prose marks free text and lists.
	Prose bool
	// Added is set if only added people have the trait.
	Added bool
}

// Traits returns what a model is told about each profile, apart from its name.
func (p *Pool) Traits() []Trait {
	worded := p.columnsIn(p.wording)
	var traits []Trait
	for _, c := range p.columns {
		story := slices.Contains(p.stories, c)
		t := Trait{Name: c.Name, Values: make([]any, p.Profiles()), Prose: story, Added: true}
		stated, held := slices.Contains(worded, c), false
		for profile, cell := range c.all() {
			plain := p.wording == "" || profile >= p.rows
			if cell == nil || c == p.name || !stated && (!plain || !c.plain() && c != p.storyOf(profile)) {
				continue
			}
			t.Values[profile], t.Added, held = c.shown(cell), t.Added && profile >= p.rows, true
			if _, list := cell.([]any); list {
				t.Values[profile], t.Prose = spell(cell), true
			}
		}
		if held {
			traits = append(traits, t)
		}
	}
	return traits
}

// Numbers returns a function that yields the numbers behind what a profile's persona states. A coded
// column gives its code, which keeps the order of a scale where its labels do not.
func (p *Pool) Numbers() func(profile int, yield func(column string, number float64)) {
	worded := p.columnsIn(p.wording)
	stated := slices.DeleteFunc(slices.Clone(p.columns), func(c *column) bool { return !slices.Contains(worded, c) && (p.wording != "" || !c.plain()) })
	return func(profile int, yield func(string, float64)) {
		for _, c := range stated {
			if number, is := c.at(profile).(float64); is {
				yield(c.Name, number)
			}
		}
	}
}

// storyOf is the column that a profile's story comes from, or nil.
func (p *Pool) storyOf(profile int) *column {
	for _, c := range p.stories {
		if spell(c.at(profile)) != "" {
			return c
		}
	}
	return nil
}
