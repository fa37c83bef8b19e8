package city

import "github.com/throng/throng/sim"

// A purse is residents' money. Each day they spend most of their usual income on living.
// Those with a job are paid for the hours that they work, and the others by the day.
type purse struct {
	income  []float32 // a day, by resident
	savings []float64 // by household
}

const (
	livingShare = 0.8      // of income
	hoursADay   = 40.0 / 7 // that a job takes, over the week
)

func newPurse(residents, households int) purse {
	return purse{make([]float32, residents), make([]float64, households)}
}

func (c *city) employed(a sim.Agent) bool {
	return c.residents[a].job != nowhere && !c.residents[a].student
}

func (c *city) balance(a sim.Agent) float64 { return c.purse.savings[c.residents[a].household] }

func (c *city) spend(a sim.Agent, amount float64) {
	c.purse.savings[c.residents[a].household] = max(c.balance(a)-amount, 0)
}

func (c *city) earn(a sim.Agent, seconds float64) {
	c.spend(a, -float64(c.purse.income[a])*seconds/hour/hoursADay)
}

func (c *city) payForDay(a sim.Agent) {
	if !c.employed(a) {
		c.earn(a, hoursADay*hour)
	}
	c.spend(a, livingShare*float64(c.purse.income[a]))
}

// worth is what a minute of travel is worth to a resident: half its wage.
func (c *city) worth(a sim.Agent) float64 {
	return max(float64(c.purse.income[a])/hoursADay/60/2, 0.02)
}

// DaysOfMoney is how long a resident's share of its household's savings would last
// without pay, and whether it has a job.
func (w *World) DaysOfMoney(a sim.Agent) (days float64, works bool) {
	members := len(w.households[w.residents[a].household].members)
	return w.balance(a) / float64(members) / max(livingShare*float64(w.purse.income[a]), 0.01), w.employed(a)
}
