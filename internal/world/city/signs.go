package city

import (
	"cmp"
	"slices"
	"strings"

	"github.com/throng/throng/internal/lib/picture"
	"github.com/throng/throng/internal/world/city/town"
	"github.com/throng/throng/internal/world/city/transit"
	"github.com/throng/throng/sim"
)

// A Sign is seen by those who pass within its radius.
type Sign struct {
	Name string `study:"name"`
	Message
	At     []string `study:"required"` // places, streets or points
	Radius float64  `min:"0"`          // in metres; the default is 60
	Image  string   `rules:"nothing"`  // a picture file, which a model with vision is shown
}

const usualSignRadius = 60

type sign struct {
	text   func(sim.Agent) string
	script sim.Script
	image  []byte
	area   area
	up     bool
	seen   []bool // by resident
}

// A sighting is a resident's first sight of a sign.
type sighting struct {
	viewer sim.Agent
	sign   *sign
}

// signs are all the signs, indexed by where they can be seen from.
type signs struct {
	all   []*sign
	along [town.Modes]map[int32][]*sign // by edge
	near  map[int32][]*sign             // by place
	fresh []sighting                    // first sights in this step
	kind  *sim.Kind[signView, impression]
}

func (c *city) startSigns(env *sim.Env) error {
	c.signs.kind = seeKind()
	c.signs.near = map[int32][]*sign{}
	for m := range c.signs.along {
		c.signs.along[m] = map[int32][]*sign{}
	}
	for _, given := range c.w.Signs {
		made, err := c.makeSign(env, given)
		if err != nil {
			return sim.Blame("signs."+given.Name, err)
		}
		made.up = true
	}
	return nil
}

func (c *city) makeSign(env *sim.Env, given Sign) (made *sign, err error) {
	made = &sign{seen: make([]bool, len(c.residents))}
	if made.text, made.script, err = given.prepare(env); err != nil {
		return nil, err
	}
	made.area = area{[]town.Point{}, cmp.Or(given.Radius, usualSignRadius)}
	if len(given.At) == 0 {
		return nil, sim.BadSetting("at", "name at least one place or street")
	}
	for _, at := range given.At {
		points, err := c.town.Locate(at, c.fleet.Stops())
		if err != nil {
			return nil, sim.Blame("at", err)
		}
		made.area.centres = append(made.area.centres, points...)
	}
	if given.Image != "" {
		file, err := env.ReadFile(given.Image)
		if err == nil {
			made.image, err = picture.Prepare(given.Image, file)
		}
		if err != nil {
			return nil, sim.Blame("image", err)
		}
		if !slices.ContainsFunc(c.signs.all, func(s *sign) bool { return s.image != nil }) {
			c.signs.kind.Declare(env)
		}
	}
	c.signs.all = append(c.signs.all, made)
	if !c.signs.index(c.town, made) {
		return nil, sim.BadSetting("radius", "no street or place is within %g m of it, so nobody would see it; raise this", made.area.radius)
	}
	return made, nil
}

// index lists a sign under the streets and places in sight of it, and reports whether there are any.
func (ss *signs) index(t *town.Town, made *sign) (visible bool) {
	for m, net := range t.Streets {
		for i, e := range net.Edges {
			from, to := net.Nodes[e.From], net.Nodes[e.To]
			if slices.ContainsFunc(made.area.centres, func(p town.Point) bool { return offLine(p, from, to) <= made.area.radius }) {
				ss.along[m][int32(i)], visible = append(ss.along[m][int32(i)], made), true
			}
		}
	}
	for i, p := range t.Places {
		if made.area.holds(p.At) {
			ss.near[int32(i)], visible = append(ss.near[int32(i)], made), true
		}
	}
	return visible
}

// offLine is how far a point is from the line between two others.
func offLine(p, from, to town.Point) float64 {
	dx, dy := to.X-from.X, to.Y-from.Y
	along := min(max(((p.X-from.X)*dx+(p.Y-from.Y)*dy)/max(dx*dx+dy*dy, 1e-6), 0), 1)
	return p.To(town.Point{X: from.X + along*dx, Y: from.Y + along*dy})
}

func (ss *signs) pass(a sim.Agent, passed []*sign) {
	for _, s := range passed {
		if s.up && !s.seen[a] {
			s.seen[a], ss.fresh = true, append(ss.fresh, sighting{a, s})
		}
	}
}

func (ss *signs) passAlong(a sim.Agent, m town.Mode, path []int32) {
	for i := 0; len(ss.all) > 0 && i < len(path); i++ {
		ss.pass(a, ss.along[m][path[i]])
	}
}

// passByTransit takes a vehicle to go straight from stop to stop.
func (ss *signs) passByTransit(a sim.Agent, ride transit.Ride) {
	for i, s := range ss.all {
		for from, to := range ride.Stretches {
			if !s.seen[a] && slices.ContainsFunc(s.area.centres, func(p town.Point) bool { return offLine(p, from, to) <= s.area.radius }) {
				ss.pass(a, ss.all[i:i+1])
			}
		}
	}
}

// read finds what each sign says to those who have just passed it.
func (ss *signs) read(s *sim.Step) (_ map[*sign]func(text string) sim.Reading, err error) {
	filled, readings := map[*sign][]string{}, map[*sign]func(string) sim.Reading{}
	for _, v := range ss.fresh {
		filled[v.sign] = append(filled[v.sign], v.sign.text(v.viewer))
	}
	for _, one := range ss.all {
		if filled[one] != nil && err == nil {
			readings[one], err = one.script.ReadFilled(s, filled[one])
		}
	}
	return readings, err
}

// look has residents take in the signs that they passed for the first time.
func (c *city) look(s *sim.Step) error {
	var pictures []sim.Decision[signView, impression]
	for _, v := range c.signs.fresh {
		if v.sign.image != nil {
			n, view := uint32(slices.Index(c.signs.all, v.sign)), signView{v.sign.text(v.viewer), v.sign.image}
			pictures = append(pictures, sim.Decision[signView, impression]{Agent: v.viewer, N: n, View: view})
		}
	}
	if err := c.signs.kind.Ask(s, pictures); err != nil {
		return err
	}
	readings, err := c.signs.read(s)
	if err != nil {
		return err
	}
	for _, v := range c.signs.fresh {
		text := v.sign.text(v.viewer)
		reading := readings[v.sign](text)
		event := sim.Event{
			Agent: v.viewer, Action: "see_sign", Target: int64(slices.Index(c.signs.all, v.sign)),
			Value: c.residents[v.viewer].countsFor, Data: saying(text),
		}
		if v.sign.image != nil {
			d := pictures[0]
			if pictures, event.Call, event.Reason = pictures[1:], d.Call, sim.Line(d.Answer.Impression, textLength); d.Status != sim.OK {
				s.NoAnswer(d.Agent, d.Status, d.Call)
			}
		}
		s.Event(event)
		c.deliver(s, sim.Experience{
			Agent: v.viewer, Other: sim.Nobody, Said: text, Claim: reading.Claim, Warning: reading.Warning, Invite: reading.Invite, Importance: 0.4,
			Text: strings.TrimSpace("You passed a sign: “" + text + "” " + event.Reason),
		}, nil, "sign")
	}
	c.signs.fresh = c.signs.fresh[:0]
	return nil
}
