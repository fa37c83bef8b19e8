package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/llm/prices"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// methods describes the study as a paper would: what was run, and how it was analysed.
func (r *Report) methods() []string {
	builds := distinct(r.results.Runs, func(run analysis.Run) string { return run.Build })
	return []string{
		join(" ", r.society(), r.minds(), r.calibration(), r.design()),
		join(" ", r.estimation(), r.surrogateError(), r.adjustment(), r.missing(),
			"The study was run with Throng "+and(builds)+". Its results file holds the study, its inputs and every model reply, "+
				"from which each run can be replayed offline and checked against its hash."),
	}
}

// varied spells a setting, with its alternatives if cells differ in it.
func (r *Report) varied(setting func(analysis.Cell) string) string {
	return or(distinct(r.plan.Cells, setting))
}

func (r *Report) agents() string {
	return r.varied(func(c analysis.Cell) string { return whole(c.Agents) })
}

func (r *Report) steps() string {
	return r.varied(func(c analysis.Cell) string {
		return count(c.Steps, "step") + when(c.Steps > 1, " of "+span(c.StepLength))
	})
}

func (r *Report) society() string {
	first := r.plan.Cells[0]
	worlds := r.varied(func(c analysis.Cell) string {
		return around("the ", and(c.Worlds), " world"+when(len(c.Worlds) > 1, "s"))
	})
	probes := distinct(first.Probes, func(p analysis.Probe) string { return quoted(p.Ask) })
	return join(" ",
		fmt.Sprintf("We simulated %s agent%s, %s.", r.agents(), when(r.agents() != "1", "s"), r.varied(func(c analysis.Cell) string { return c.Population })),
		around("Their network was ", r.varied(func(c analysis.Cell) string { return c.Network }), "."),
		around("They acted in ", worlds, " for "+r.steps()+around(" (", sim.Line(first.Settings, 240), ")")+"."),
		scripted(first.Timeline),
		when(len(probes) > 0 && len(probes) <= 3, stopped("They were asked in private: "+and(probes))),
		when(len(probes) > 3, "They were asked "+count(len(probes), "question")+" in private."),
		when(len(r.results.Conjoint) > 0, "The effects of attributes (AMCEs) were estimated by least squares, with standard errors clustered by "+
			or(distinct(r.results.Conjoint, func(c analysis.Component) string { return c.Unit }))+"."))
}

func scripted(entries []string) string {
	const mostListed = 6
	listed := entries
	if len(entries) > mostListed {
		listed = slices.Concat(entries[:mostListed], []string{whole(len(entries)-mostListed) + " more"})
	}
	return around("The study scripted "+count(len(entries), "intervention")+": ", strings.Join(listed, "; "), ".")
}

func (r *Report) uses(mind string) bool { return slices.Contains(r.results.Minds, mind) }

func (r *Report) minds() string {
	models := only(r.results.Minds, func(mind string) bool { return analysis.IsModel(mind) && !llm.IsFunction(mind) })
	// A file that an earlier build made has no setups, and only the temperature that its study gave.
	temperature := r.varied(func(c analysis.Cell) string {
		return when(c.HasModel(), cmp.Or(spellIf(c.Temperature, temperatureWords), "the default temperature"))
	})
	makers := join(", or in part by ",
		around("the language model ", or(models), when(r.setups() == "", ", at "+temperature)),
		around("the researcher’s own code, as ", or(only(r.results.Minds, llm.IsFunction)), ""),
		around("", or(only(r.results.Minds, analysis.IsSurrogate)), ", "+r.surrogateWords()),
		when(r.uses(analysis.Cache), "a cache of the model’s answers to similar prompts"),
		when(r.uses(analysis.Rules), "fixed rules, a behavioural baseline whose results follow from its built-in assumptions"))
	served := distinct(r.results.Spending, func(s analysis.Spending) string { return s.ServedBy })
	origins := slices.Concat(each(r.plan.Cells, func(c analysis.Cell) []string { return c.Surrogates })...)
	if len(r.results.Minds) == 1 && r.uses(analysis.Rules) {
		return "Decisions were made by " + makers + "; no language model took part in them."
	}
	return "Decisions were made by " + makers + "." + around(" The server reported its model as ", and(served), ".") +
		when(len(models) == 0, " No language model was asked during the runs.") +
		around(" ", r.results.Sharing(), "") + around(" ", r.setups(), "") +
		around(" ", strings.Join(distinct(origins, func(origin string) string { return origin }), ". "), ".")
}

func (r *Report) design() string {
	arms, seeds := r.arms(), r.plan.Seeds
	var described, parts []string
	for i, c := range arms {
		changes := sim.Line(strings.Join(c.Changes, "; "), 120)
		if r.plan.IsPlacebo(i) { // the first cells are these
			changes = "a placebo, which only redraws randomness and replies"
		}
		details := join("; ", when(i == 0, "the baseline"), forkWords(c), when(c.FromStep > 0, "from step "+whole(c.FromStep)), changes)
		described = append(described, c.Arm+around(" (", details, ")"))
	}
	factors := each(r.factors, func(f factor) string {
		return f.Key + " (" + either(f.Numbered, count(len(f.Levels), "version"), strings.Join(f.Levels, ", ")) + ")"
	})
	if len(arms) > 1 {
		parts = append(parts, fmt.Sprintf("There were %d arms: %s.", len(arms), and(described)), around("They were crossed with ", and(factors), "."))
	} else {
		parts = append(parts, around("We varied ", and(factors), "."))
	}
	for _, t := range r.plan.Cells[0].Treatments {
		parts = append(parts, fmt.Sprintf("Within each run, %s were assigned at random to a level of %s (%s), the first being the control.",
			either(t.World == "", "agents", "new posts"), t.Name, strings.Join(t.Levels, ", ")))
	}
	ran := fmt.Sprintf("run once, with seed %d", seeds[0])
	if len(seeds) > 1 {
		ran = fmt.Sprintf("run %s times, with seeds %d to %d", whole(len(seeds)), seeds[0], seeds[len(seeds)-1])
	}
	return join(" ", append(parts, either(len(r.plan.Cells) > 1, "Each condition was ", "The study was ")+ran+".",
		when(len(arms) > 1, "Arms of one seed shared their random draws until they differed."),
		when(len(r.finished()) < len(r.results.Runs), fmt.Sprintf("Of %s, %s finished, and only those were analysed.",
			count(len(r.results.Runs), "run"), whole(len(r.finished())))))...)
}

func (r *Report) estimation() string {
	units := distinct(r.results.Levels, func(l analysis.Level) string { return l.Unit })
	byRun, byRespondent := slices.Contains(units, analysis.UnitRun), slices.Contains(units, analysis.UnitRespondent)
	interact := slices.ContainsFunc(r.plan.Cells, func(c analysis.Cell) bool { return c.Interact })
	windowed := slices.ContainsFunc(r.plan.Outcomes, func(o study.Outcome) bool { return o.From != nil || o.To != nil })
	parts := []string{"Each outcome is a metric’s last value" + when(windowed, ", or its mean over the stated steps") + "."}
	if slices.ContainsFunc(r.results.Levels, func(l analysis.Level) bool { return l.Low != nil }) {
		parts = append(parts, "Limits are cut to the range that a metric can take.")
	}
	if byRespondent {
		parts = append(parts, when(byRun, "For outcomes measured on agents who did not interact, the")+when(!byRun, "Agents did not interact, so the")+
			" unit of analysis was the respondent: we report weighted means pooled over replicates, with 95% Student’s t intervals "+
			"whose variance sums each respondent’s influence on the estimate, which counts each person once, and pairs one who appears "+
			"on both sides of a difference. Shares of a choice have Wilson’s interval on the effective sample size, "+
			"and their differences a variance with two pseudo-observations on each side. "+
			"These intervals leave out the error of the "+either(r.results.Learned(), "model", "mind")+" itself.")
	}
	if byRun {
		why := when(interact, "Because agents influence each other, the") + when(!interact, "The")
		if r.plan.Drawn != nil {
			parts = append(parts, "Each replicate drew its fitted values from a calibration. Doubt about them does not average out, "+
				"so the part of the variance between replicates that a regression on them explains was added in full to that of the mean.")
			why = "The"
		}
		if byRespondent {
			why = "For the other outcomes the"
		}
		parts = append(parts, why+" unit of analysis was the run"+
			when(len(r.plan.Seeds) == 1, ", and one replicate gives no interval.")+
			when(len(r.plan.Seeds) > 1, ": we report means over replicates with 95% Student’s t intervals"+
				when(len(r.results.Effects)+len(r.results.Gaps) > 0, ", taking differences within each seed")+"."))
	}
	if slices.ContainsFunc(r.results.Humans, func(c analysis.Comparison) bool { return c.Rows[0].Corrected != nil }) {
		parts = append(parts, "Corrected estimates combine agents’ answers with those of matched people by prediction-powered inference (PPI++), "+
			"with normal intervals for means and Wilson’s for shares.")
	}
	return join(" ", parts...)
}

func (r *Report) adjustment() string {
	judged := func(e analysis.Effect) bool { return e.P != nil }
	signTested := slices.ContainsFunc(slices.Concat(r.results.Effects, r.results.Gaps), analysis.Effect.Constant)
	effects, gaps := len(only(r.tested(), judged)), len(only(r.results.Gaps, judged))
	return join(" ",
		when(signTested, "Where all differences were equal, the p-value is the sign test’s."),
		when(effects == 1, "The one effect was tested two-sided at the 5% level."),
		when(effects > 1, fmt.Sprintf("Two-sided p-values were adjusted by Holm’s method over all %s%s, "+
			"and judged at the 5%% level; intervals are not adjusted.",
			count(effects, "effect"), when(len(r.tested()) < len(r.results.Effects), " other than placebos"))),
		when(len(r.results.Gaps) > 0, "Gaps, the last group less the first, are associations"+
			when(gaps > 1, fmt.Sprintf("; Holm’s adjustment treats the %s of them as a family of their own", whole(gaps)))+"."),
		when(len(r.results.Interactions) > 0, "Whether an effect differs between groups was tested on the pair that differs most clearly, "+
			"with Bonferroni’s allowance for all pairs, and Holm’s over such tests."),
		when(len(r.results.Contrasts) > 0, "Contrasts between the levels of a numeric factor, and slopes, are each a further family for Holm’s adjustment."),
		join(" ", each(r.codes, func(c codePart) string { return "For the code " + c.Name + ", " + c.About })...))
}

func (r *Report) missing() string {
	total := r.results.HealthTotal()
	switch {
	case total.Decisions == 0:
		return ""
	case len(total.Missing) == 0:
		return "No answer was missing in " + count(total.Decisions, "decision") + "."
	}
	cautioned := slices.ContainsFunc(r.results.Levels, func(l analysis.Level) bool { return l.Caution != "" })
	asked := 0
	for _, h := range r.results.Health {
		asked += h.Asked()
	}
	return fmt.Sprintf("Of %s, %s had no usable answer: %s. These were treated as missing, and left out of the measures of those decisions.",
		count(asked, "decision")+when(asked < total.Decisions, " that the surrogate did not make"), share(total.Missing.Total(), asked), listed(total.Missing)) +
		when(cautioned, " Counts of actions were scaled up for them. The simulation went on without them, which can affect what followed.")
}

// setups says how each model was asked in the runs, and at what rates its calls were counted.
func (r *Report) setups() string {
	all := slices.Concat(each(r.results.Spending, func(s analysis.Spending) []llm.Setup { return s.Setups })...)
	asked := only(all, func(s llm.Setup) bool { return s.InRun && !s.Embeddings })
	priced := only(all, func(s llm.Setup) bool { return s.PriceSource != "" })
	return join(" ", append(distinct(asked, askedWords), distinct(priced, pricedWords)...)...)
}

func temperatureWords(t float64) string { return fmt.Sprint("temperature ", t) }

func askedWords(s llm.Setup) string {
	temperature := cmp.Or(spellIf(s.Temperature, temperatureWords), "the server’s default temperature")
	reasoning := cmp.Or(around("the reasoning level “", s.Reasoning, "”"), "no reasoning level set")
	if strings.HasPrefix(s.Reasoning, "{") {
		reasoning = "the reasoning options " + s.Reasoning
	}
	return fmt.Sprintf("Calls to %s had %s, %s, and a cap of %s tokens on a reply%s.",
		s.Model, temperature, reasoning, whole(s.MaxTokens), when(s.Reasons, " and the reasoning before it"))
}

func pricedWords(s llm.Setup) string {
	var rates []string
	for _, period := range s.Prices {
		hours := around(" between ", strings.Join(period.Hours, " and "), " UTC")
		for _, tier := range period.Tiers {
			prompts := when(tier.Above > 0, " for prompts of over "+whole(int(tier.Above))+" tokens")
			rates = append(rates, rateWords(tier)+hours+around(" from ", period.From, "")+prompts)
		}
	}
	return fmt.Sprintf("The prices of %s, in US dollars for a million tokens, were taken from %s: %s.", s.Model, s.PriceSource, strings.Join(rates, "; "))
}

func rateWords(r prices.Rates) string {
	optional := func(rate *float64, name string) string {
		return spellIf(rate, func(rate float64) string { return when(rate != r.Input, fmt.Sprintf("%.4g %s", rate, name)) })
	}
	return join(", ", fmt.Sprintf("%.4g in", r.Input), when(r.Output > 0, fmt.Sprintf("%.4g out", r.Output)),
		optional(r.CacheRead, "read from a cache"), optional(r.CacheWrite, "written to a cache"), optional(r.Reasoning, "for reasoning"))
}
