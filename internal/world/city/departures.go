package city

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/world/city/transit"
	"github.com/throng/throng/sim"
)

// departures has residents choose how to travel, and sends them off.
type departures struct {
	c       *city
	kind    *sim.Kind[tripView, tripChoice]
	queue   sim.Queue[departure]
	leaves  []float64 // by resident: when it next sets off, or +Inf
	turns   []uint32  // by resident: how often it has been asked
	batch   []*outset // being decided; its items are used again
	inBatch []*outset // by resident, or nil
	// The decisions so far of residents who were not yet left out of measures.
	asked, answered int
	decisions       []sim.Decision[tripView, tripChoice]
}

type departure struct {
	agent   sim.Agent
	version uint32
}

// An outset is a journey whose way is still to be chosen.
type outset struct {
	*journey
	luck    float64 // the rule's draw
	options [ways]option
	rides   [transit.Modes]transit.Journey // that options point to
	count   int                            // of those that it was offered
	tour    tour                           // if it could take a car from home
	chosen  way
	factor  float64 // by which its answer multiplies what it counts for

	match    liftMatch
	partner  *outset // with whom it could share a car
	drives   bool    // that car
	offered  liftOffer
	declined bool // its offer was
}

func (o *outset) has(w way) bool { return o.options[w].Seconds > 0 }

func (c *city) startDepartures(env *sim.Env) error {
	people := env.People.Len()
	c.departures = departures{
		c: c, kind: c.travelKind(), leaves: slices.Repeat([]float64{math.Inf(1)}, people), turns: make([]uint32, people), inBatch: make([]*outset, people),
	}
	c.departures.kind.Declare(env)
	return nil
}

// schedule sets when a resident next leaves, in place of any earlier time.
func (c *city) schedule(a sim.Agent, now float64) {
	res := &c.residents[a]
	res.version++
	c.departures.leaves[a] = math.Inf(1)
	if e, _, leaves := c.next(a, now); leaves && res.journey == nil {
		c.departures.push(a, e.leave)
	}
}

func (d *departures) push(a sim.Agent, at float64) {
	d.leaves[a] = at
	d.queue.Push(duration(at), 0, departure{a, d.c.residents[a].version})
}

// setOff starts the journeys that are due in the minute from now. If there are any, it also starts all that are
// known before the horizon, so that a model is asked about many at once.
func (d *departures) setOff(s *sim.Step, now, horizon float64) error {
	for d.collect(now, now+minute); len(d.batch) > 0; d.collect(now, now+minute) {
		d.collect(now, horizon)
		d.each(s, func(o *outset) {
			o.luck = d.c.aim(o.journey)
			o.match = d.findLift(o.journey)
		})
		d.pair()
		d.each(s, func(o *outset) {
			if o.moves() {
				d.c.listOptions(o)
			}
			if o.drives && o.moves() {
				d.c.planLift(o, o.partner.journey)
			}
		})
		if err := d.choose(s); err != nil {
			return err
		}
		d.each(s, func(o *outset) {
			if o.moves() {
				d.c.take(o.journey, &o.options[o.chosen])
			}
		})
		for _, o := range d.batch {
			d.start(s, o)
			d.inBatch[o.agent] = nil
		}
		d.batch = d.batch[:0]
	}
	return nil
}

func (d *departures) each(s *sim.Step, f func(*outset)) {
	s.Parallel(len(d.batch), func(from, to int) {
		for _, o := range d.batch[from:to] {
			f(o)
		}
	})
}

// collect adds those who are due before a time to the batch.
func (d *departures) collect(now, before float64) {
	for _, due := range d.queue.Before(duration(before)) {
		if d.c.residents[due.agent].version == due.version {
			d.add(due.agent, max(d.leaves[due.agent], now))
		}
	}
}

func (d *departures) add(a sim.Agent, depart float64) *outset {
	n := len(d.batch)
	if d.batch = slices.Grow(d.batch, 1)[:n+1]; d.batch[n] == nil {
		d.batch[n] = new(outset)
	}
	*d.batch[n] = outset{journey: &journey{agent: a, depart: depart, sharedWith: sim.Nobody}, factor: 1}
	d.inBatch[a] = d.batch[n]
	return d.batch[n]
}

// aim finds where a journey goes, and returns the rule's draw for it. It changes nothing else.
func (c *city) aim(j *journey) (luck float64) {
	res := &c.residents[j.agent]
	luck, r := c.tripDraws(j.agent, 0)
	j.entry, j.planned, _ = c.next(j.agent, j.depart)
	j.from, j.refusal = res.at, c.locate(j.agent, &j.entry, j.depart, &r)
	return luck
}

// tripDraws are the rule's draw for a resident's next trip, or one further ahead, and those for its place.
func (c *city) tripDraws(a sim.Agent, ahead int) (luck float64, r sim.Rand) {
	r = c.draws.For(a, uint32(int(c.residents[a].trips)+ahead))
	luck = r.Float64() // first, so that arms share it
	return luck, r
}

// choose asks drivers before those whom they could take, who then know whether a lift is offered. A driver who is turned down chooses again.
func (d *departures) choose(s *sim.Step) error {
	if err := d.ask(s, func(o *outset) bool { return !o.awaitsLift() }); err != nil {
		return err
	}
	if !slices.ContainsFunc(d.batch, (*outset).awaitsLift) {
		return nil
	}
	for _, o := range d.batch {
		if o.awaitsLift() && o.partner.chosen == wayGiveLift {
			d.c.offer(o, o.partner.offered.ride)
		}
	}
	if err := d.ask(s, (*outset).awaitsLift); err != nil {
		return err
	}
	for _, o := range d.batch {
		if o.awaitsLift() {
			d.settleLift(o.partner, o)
		}
	}
	return d.ask(s, func(o *outset) bool { return o.declined })
}

// ask has some of the batch choose. One who has a single way takes it unasked. Without an answer the rule
// chooses, and the resident is left out of measures as after a missing plan.
func (d *departures) ask(s *sim.Step, turn func(*outset) bool) error {
	c, decisions := d.c, d.decisions[:0]
	for _, o := range d.batch {
		switch {
		case !o.moves() || !turn(o):
		case o.count == either(o.declined, 2, 1):
			o.chosen = way(slices.IndexFunc(o.options[:], func(opt option) bool { return opt.Seconds > 0 }))
		default:
			decisions = append(decisions, sim.Decision[tripView, tripChoice]{Agent: o.agent, N: d.turns[o.agent]})
			d.turns[o.agent]++
		}
	}
	d.decisions = decisions
	s.Parallel(len(decisions), func(from, to int) {
		for i := from; i < to; i++ {
			c.fillTripView(&decisions[i].View, d.inBatch[decisions[i].Agent])
		}
	})
	if err := d.kind.Ask(s, decisions); err != nil {
		return err
	}
	for i := range decisions {
		if c.residents[decisions[i].Agent].countsFor > 0 {
			d.asked, d.answered = d.asked+1, d.answered+either(decisions[i].Status == sim.OK, 1, 0)
		}
	}
	for i := range decisions {
		q, o := &decisions[i], d.inBatch[decisions[i].Agent]
		if o.factor = float64(max(d.asked, 1)) / float64(max(d.answered, 1)); q.Status != sim.OK {
			s.NoAnswer(q.Agent, q.Status, q.Call)
			q.Answer, o.factor = c.chooseWay(&q.View, s.Draws(d.kind.Name).For(q.Agent, q.N)), 0
		}
		o.chosen, o.reason, o.call = wayNamed(q.Answer.By), sim.Line(q.Answer.Reason, textLength), q.Call
		c.discount(o.agent, o.factor)
	}
	return nil
}

// start begins a journey, with that of any passenger. Whoever finds its vehicle gone chooses again.
func (d *departures) start(s *sim.Step, o *outset) {
	if o.chosen == wayTakeLift {
		return
	}
	party := []*outset{o, o.partner}[:either(o.chosen == wayGiveLift, 2, 1)]
	booked := !o.moves() || d.c.book(o.journey)
	for _, one := range party {
		if !booked {
			d.push(one.agent, max(d.leaves[one.agent], o.depart))
			continue
		}
		if one.moves() && one.mode == car {
			d.c.keepTo(one.agent, one.tour)
		}
		d.leaves[one.agent], one.choices = math.Inf(1), one.count
		d.c.begin(s, one.journey)
	}
}
