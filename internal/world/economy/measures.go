package economy

import (
	"fmt"
	"math"
	"slices"

	"github.com/throng/throng/sim"
)

// The actions of events that are not a household's own.
const hired, lostJob, firmFailed, worked, spent = "hired", "lost_job", "firm_failed", "work", "spend"

type measures struct {
	months            int      // that the run will close
	jobless, shortage float64  // as the last month closed
	goods             goodsRow // this month's
	incomes           []cents
	years             years
	bands             []band
	books
}

var metrics = []sim.Metric{
	{Name: "gdp", About: "output in a month, at the starting prices"},
	{Name: "prices", About: "the price level, which starts at 1"},
	{Name: "inflation", About: "the rise in prices over twelve months"},
	{Name: "unemployment", About: "share of those who have or seek a job that lack one"},
	{Name: "employment", About: "share of adults who have a job"},
	{Name: "low_wage_jobs", About: "share of adults who have a job that pays under low_wage, at the starting prices"},
	{Name: "wage", About: "mean hourly pay in jobs, at the starting prices"},
	{Name: "hours", About: "hours that an adult works in a week, counting those without a job", Action: worked, Mean: true},
	{Name: "consumption", About: "what an adult spends in a month, at the starting prices", Action: spent, Mean: true},
	{Name: "income", About: "an adult's mean income in a month, after tax and at the starting prices"},
	{Name: "wealth", About: "an adult's mean savings less debts, at the starting prices"},
	{Name: "gini", About: "Gini coefficient of adults' incomes after tax"},
	{Name: "poverty", About: "share of adults whose income after tax is under the poverty line"},
	{Name: "cars", About: "share of adults who have a car"},
	{Name: "firms", About: "firms in business"},
	{Name: "shortage", About: "share of orders that firms had no goods for"},
	{Name: "debt", About: "government debt, as a share of a year's output at this month's rate"},
	{Name: "levy", About: "the flat tax on what the table of taxes leaves of earnings"},
	{Name: "rate", About: "the bank's yearly interest rate"},
	{Name: "imbalance", About: "the sum of all balances, in cents"},
	{Name: "jobs_lost", About: "jobs lost so far", Action: lostJob},
	{Name: "quits", About: "jobs quit so far", Action: quitJob},
	{Name: "startups", About: "businesses started so far", Action: startBusiness},
	{Name: "failures", About: "firms that have failed so far", Action: firmFailed},
}

func (e *economy) startMeasures(env *sim.Env) (err error) {
	m := &e.measures
	m.jobless, _ = e.unemployment()
	for _, metric := range metrics {
		metric.Name = env.World + "." + metric.Name
		env.Metric(metric)
	}
	if e.w.Incomes != "" {
		env.Metric(sim.Metric{Name: env.World + ".divergence", About: "Jensen-Shannon divergence, from 0 to 1, of the last month's incomes from the study's table"})
	}
	if m.bands, err = readBands(env, e.w.Incomes); err != nil {
		return &sim.SettingError{Key: "incomes", Err: err}
	}
	if m.years, err = startYears(env, e.w.Observed); err != nil {
		return &sim.SettingError{Key: "observed", Err: err}
	}
	e.startBooks(env)
	return nil
}

// measureStep records what can change within a month.
func (e *economy) measureStep(s *sim.Step) {
	var sum cents
	for _, balance := range e.balances {
		sum += balance
	}
	rate, employed := e.unemployment()
	s.Measure(s.World+".imbalance", float64(sum))
	s.Measure(s.World+".unemployment", rate)
	s.Measure(s.World+".employment", float64(employed)/float64(len(e.adults)))
}

// Past these, whole cents could overflow, or no longer price anything.
const mostPrices, mostMoney = 1e5, 1e17

func (e *economy) measureMonth(s *sim.Step) error {
	m, adults, detailed := &e.measures, float64(len(e.adults)), s.Detailed()
	e.measureInflation()
	var hours, spending, income, wealth, gross, poor, lowWage, cars, jobs, wages float64
	m.incomes = m.incomes[:0]
	for _, a := range e.adults {
		h, balance := &e.households[a], float64(e.balances[accountOf(a)])
		weekly, bought := h.last.hours/weeks, e.real(h.last.spent)/100
		if hours, spending = hours+weekly, spending+bought; detailed { // so that the means can be split by group
			s.Detail(sim.Event{Agent: a, Action: worked, Target: sim.NoTarget, Value: weekly})
			s.Detail(sim.Event{Agent: a, Action: spent, Target: sim.NoTarget, Value: bought})
		}
		own := e.real(h.last.income()) / 100
		income, wealth, gross = income+own, wealth+balance, gross+math.Abs(balance)
		poor, cars, m.incomes = poor+flag(own < e.w.PovertyLine), cars+flag(h.car), append(m.incomes, h.last.income())
		if h.employer != nil {
			hourly := h.skill * h.employer.wage / e.prices / 100
			jobs, wages, lowWage = jobs+1, wages+hourly, lowWage+flag(hourly < e.w.LowWage)
		}
	}
	if gross > mostMoney || e.prices > mostPrices || e.prices < 1/mostPrices {
		return fmt.Errorf("the economy ran away in month %d, with prices at %.3g times their start; its policies pay out more than taxes can raise", e.months, e.prices)
	}
	output := float64(m.goods.Made)
	for _, measured := range []struct {
		name  string
		value float64
	}{
		{"gdp", output / 100}, {"prices", e.prices}, {"inflation", e.rates.inflation}, {"low_wage_jobs", lowWage / adults}, {"wage", wages / jobs},
		{"hours", hours / adults}, {"consumption", spending / adults},
		{"income", income / adults}, {"wealth", wealth / e.prices / 100 / adults}, {"gini", gini(m.incomes)}, {"poverty", poor / adults},
		{"cars", cars / adults}, {"firms", float64(len(e.firms))}, {"shortage", m.shortage}, {"levy", e.treasury.levy}, {"rate", e.rates.policy},
	} {
		s.Measure(s.World+"."+measured.name, measured.value)
	}
	if output > 0 {
		s.Measure(s.World+".debt", -e.real(e.balances[government])/(12*output))
	}
	m.jobless, _ = e.unemployment()
	m.years.add(s, reading{output, e.prices, m.jobless})
	if e.months == m.months-1 {
		e.recordIncomes(s)
	}
	e.recordMonth(s)
	return nil
}

// gini sorts the amounts. It is NaN if they sum to 0.
func gini(amounts []cents) float64 {
	slices.Sort(amounts)
	var sum, ranked float64
	for i, amount := range amounts {
		sum, ranked = sum+float64(amount), ranked+float64(2*i+1-len(amounts))*float64(amount)
	}
	return ranked / (sum * float64(len(amounts)))
}
