package economy_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// randomPolicy is any within what a finance ministry might try.
func randomPolicy(r *rand.Rand) []string {
	upTo := func(most float64) float64 { return most * r.Float64() }
	return []string{
		fmt.Sprint("seed=", 1+r.IntN(1000)), fmt.Sprint("population.size=", 60+r.IntN(140)), fmt.Sprint(".firms=", 2+r.IntN(10)),
		fmt.Sprintf(".ubi={amount: %.0f, at: %dmo, financing: %s}", upTo(1500), r.IntN(600), []string{"tax", "debt", "money"}[r.IntN(3)]),
		fmt.Sprintf(".government={taxes: [{from: 0, rate: %.2f}, {from: %.0f, rate: %.2f}], benefit: %.2f, benefit_for: %dmo, pension: %.0f, support: %.0f, purchases: %.2f, shocks: %.3f, repayment: %dmo}",
			upTo(0.3), 1e4+upTo(1e5), upTo(0.7), upTo(0.9), r.IntN(24), upTo(2000), upTo(1000), upTo(0.3), upTo(0.04), 12+r.IntN(200)),
		fmt.Sprintf(".bank={target: %.3f, neutral: %.3f, inflation: %.2f, unemployment: %.2f, spread: %.3f}", upTo(0.05), upTo(0.03), upTo(3), upTo(2), upTo(0.15)),
		timeline(fmt.Sprintf("{step: %d, sample: %.2f, do: dismiss}", r.IntN(1200), 0.05+upTo(0.5)), fmt.Sprintf("{step: %d, agents: all, do: grant, with: {amount: %.0f}}", r.IntN(1200), upTo(5000))),
	}
}

func TestACenturyAddsUpUnderAnyPolicy(t *testing.T) {
	for seed := range uint64(12) {
		policy := randomPolicy(rand.New(rand.NewPCG(seed, 0)))
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			t.Log(policy)
			r := run(t, append(policy, "steps=1200", "record=metrics")...)
			addsUp(r)
			for metric, limits := range map[string][2]float64{
				"gdp": {0, 1e7}, "prices": {0.01, 1e4}, "inflation": {-0.5, 1}, "unemployment": {0, 1}, "hours": {0, 80}, "consumption": {0, 1e5},
				"gini": {0, 1}, "poverty": {0, 1}, "wealth": {-1e5, 1e7}, "rate": {0, 0.5},
			} { // a NaN is not stored, and so is not counted
				r.Want("SELECT ?, count(*) FROM metrics WHERE name = 'economy.' || ?1 AND value BETWEEN ? AND ?", metric+"|1200", metric, limits[0], limits[1])
			}
		})
	}
}

func TestEachHouseholdsAndFirmsBooksAgreeWithTheWhole(t *testing.T) {
	r := run(t, "record=all", "steps=60", ".ubi={amount: 300, at: 20mo}", timeline("{step: 30, sample: 0.3, do: start_business}"))
	addsUp(r)
	r.Want("SELECT sum(balance) FROM budgets GROUP BY step", r.Text("SELECT cents FROM balances WHERE sector = 'households'"))
	r.Want("SELECT sum(balance) FROM firms GROUP BY step", r.Text("SELECT cents FROM balances WHERE sector = 'firms'"))
	r.Want("SELECT sum(stock), min(stock) >= 0 FROM firms GROUP BY step", r.Text("SELECT closing, 1 FROM goods"))
	r.Want("SELECT total(wages), total(tax) FROM budgets", r.Text(paid("wages"))+"|"+r.Text(paid("taxes")))
	// Only founding a firm and going bankrupt move money that a budget does not list.
	r.Want(`SELECT count(*) FROM (SELECT *, lag(balance) OVER (PARTITION BY agent ORDER BY step) AS before FROM budgets) b
		WHERE before + wages + dividends + transfers - tax + interest - spent != balance
		AND (step, agent) NOT IN (SELECT step, agent FROM events WHERE ok AND action IN ('start_business', 'bankrupt'))`, "0")
	r.Want("SELECT count(DISTINCT action) FROM events WHERE ok AND action IN ('hired', 'lost_job', 'firm_failed', 'start_business', 'buy_car')", "5")
}

func TestMeasuresFollowFromTheBudgets(t *testing.T) {
	r := run(t, "record=all", "steps=3", "population.size=120")
	const last = `WITH last AS (SELECT (wages + dividends + transfers - tax) / 100.0 / prices AS income, spent / 100.0 / prices AS spent, hours * 7 / 30 AS hours
		FROM budgets, (SELECT value AS prices FROM metrics WHERE name = 'economy.prices' AND step = 2) WHERE step = 2) `
	for metric, query := range map[string]string{
		"gini":        "SELECT avg(abs(a.income - b.income)) / 2 / avg(a.income) FROM last a, last b",
		"poverty":     "SELECT avg(income < 1063) FROM last",
		"consumption": "SELECT avg(spent) FROM last",
		"hours":       "SELECT avg(hours) FROM last",
		"gdp":         "SELECT made / 100.0 FROM goods WHERE step = 2",
	} {
		r.Want(last+"SELECT name, abs(value - ("+query+")) < 1e-6 FROM metrics WHERE step = 2 AND name = ?", "economy."+metric+"|1", "economy."+metric)
	}
}

func TestTaxesFollowTheTable(t *testing.T) {
	// In the first month prices are 1. An hour a week at 70 an hour is 300 a month.
	r := run(t, "record=all", "steps=1", ".households={works: 1, wage: 70, hours: 'agent % 2 == 0 ? 10 : 40'}", ".government.taxes=[{from: 12000, rate: 0.1}, {from: 72000, rate: 0.5}]")
	r.Want(`SELECT count(*) > 300, max(abs(tax - due - (earned - due) * (SELECT value FROM metrics WHERE name = 'economy.levy')) / earned) < 0.001
		FROM (SELECT *, 0.1 * max(earned - 100000, 0) + 0.4 * max(earned - 600000, 0) AS due FROM (SELECT tax, wages + dividends AS earned FROM budgets WHERE wages > 0))`, "1|1")
}
