package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/internal/results/analysis"
)

// A Finding is a claim in a plain sentence, the part of the study that it is
// about, and the evidence for it.
type Finding struct {
	Kind     string `json:"kind"` // a class of the style sheet
	Claim    string `json:"claim"`
	Scope    string `json:"scope"`
	Evidence string `json:"evidence"`
	Caution  string `json:"caution,omitempty"`
}

var (
	kinds = map[string]string{
		analysis.Higher: "higher", analysis.Lower: "lower", analysis.Undetectable: "none",
		analysis.Suggestive: "open", analysis.TooFew: "open", analysis.NoInterval: "open",
	}
	// doubt orders the verdicts. A detected effect has none.
	doubt = map[string]int{analysis.Suggestive: 1, analysis.TooFew: 2, analysis.NoInterval: 2, analysis.Undetectable: 3}
)

func (r *Report) tested() []analysis.Effect {
	return only(r.results.Effects, func(e analysis.Effect) bool { return !e.Placebo })
}

// findings states the effects: the detected first, and otherwise those on everyone
// before those on groups. An outcome without effects has its levels stated. An unsupported study has no findings.
func (r *Report) findings() (all []Finding) {
	if r.results.Unsupported != nil {
		return nil
	}
	effects := r.tested()
	slices.SortStableFunc(effects, func(a, b analysis.Effect) int {
		return cmp.Or(min(doubt[a.Verdict], 1)-min(doubt[b.Verdict], 1), min(len(a.Group), 1)-min(len(b.Group), 1), doubt[a.Verdict]-doubt[b.Verdict])
	})
	spread := r.spread()
	// Whether an effect differs between groups goes before what it is in each.
	overall := slices.IndexFunc(effects, func(e analysis.Effect) bool { return e.Group != "" || !e.Detected() })
	if overall < 0 {
		overall = len(effects)
	}
	tests := r.results.Interactions
	all = slices.Concat(each(effects[:overall], r.effectFinding), each(only(tests, analysis.Effect.Detected), r.interactionFinding),
		each(effects[overall:], r.effectFinding), each(only(tests, func(e analysis.Effect) bool { return !e.Detected() }), r.interactionFinding),
		r.doseFindings(), r.conjointFindings(), each(spread, r.spreadFinding))
	uncompared := only(analysis.Uncompared(r.results.Levels, effects), func(l analysis.Level) bool {
		stated := func(t analysis.Trajectory) bool { return t.Metric == l.Outcome }
		return len(r.plan.Cells) > 1 || l.Reference != nil || !slices.ContainsFunc(spread, stated)
	})
	all = append(all, each(byOutcome(only(uncompared, func(l analysis.Level) bool { return l.By == "" })), r.levelFinding)...)
	ordered := only(r.results.Gaps, func(gap analysis.Effect) bool { return gap.Ordered })
	all = append(all, each(groupBy(ordered, outcomeInGroup), r.gapFinding)...)
	for _, levels := range byOutcome(only(uncompared, func(l analysis.Level) bool { return l.By != "" })) {
		stated := func(gap analysis.Effect) bool { return subject(gap.Slice) == subject(levels[0].Slice) }
		if !slices.ContainsFunc(ordered, stated) {
			all = append(all, r.groupFinding(levels))
		}
	}
	return all
}

// tally counts the verdicts, so that findings are read against all that was tried.
func (r *Report) tally() string {
	effects := r.tested()
	judged := only(effects, func(e analysis.Effect) bool { return e.Low != nil })
	switch found := len(only(effects, analysis.Effect.Detected)); {
	case len(r.finished()) == 0:
		return "No run has finished, so there are no findings yet."
	case r.results.Unsupported != nil:
		return "There are no findings. The estimates below are unsupported."
	case len(judged) < 2:
		return ""
	case found == 0:
		return fmt.Sprintf("None of the %s shows a detectable difference, after adjusting for their number.", count(len(judged), "comparison"))
	default:
		return fmt.Sprintf("%s of %s %s a detectable difference, after adjusting for their number.",
			whole(found), count(len(judged), "comparison"), "show"+when(found == 1, "s"))
	}
}

func (r *Report) effectFinding(e analysis.Effect) Finding {
	arm, baseline, label, size := when(e.Within != "", treatmentOf(e)+" ")+quoted(e.Arm), quoted(e.Baseline), e.Wording.Label, sizeOf(e)
	f := Finding{Kind: kinds[e.Verdict], Scope: join(", ", groupWords(e.Slice), r.setting(e)), Evidence: "Difference " + effectEvidence(e)}
	switch {
	case e.Detected() && e.Association:
		f.Claim = fmt.Sprintf("With %s, %s was %s %s than with %s.", arm, label, size, direction(e), baseline)
	case e.Detected():
		f.Claim = fmt.Sprintf("Compared with %s, %s %s %s by %s.", baseline, arm, either(e.Estimate > 0, "raised", "lowered"), label, size)
	case e.Verdict == analysis.Suggestive:
		f.Claim = fmt.Sprintf("With %s, %s may be %s than with %s.", arm, label, direction(e), baseline)
		f.Evidence += " It is not significant after adjustment for many comparisons."
	case e.Verdict == analysis.TooFew:
		f.Claim = fmt.Sprintf("With %s, %s was %s %s than with %s every time, which could be chance.", arm, label, size, direction(e), baseline)
		f.Evidence += " That is too few to tell: it takes at least " + whole(e.Needed) + " equal differences."
	case e.Verdict == analysis.NoInterval && e.Estimate == 0:
		f.Claim = fmt.Sprintf("With %s, %s was the same as with %s.", arm, label, baseline)
	case e.Verdict == analysis.NoInterval:
		f.Claim = fmt.Sprintf("With %s, %s was %s %s than with %s, which could be %s.", arm, label, size, direction(e), baseline, r.mere(e))
	default:
		f.Claim = fmt.Sprintf("No detectable difference in %s between %s and %s.", label, arm, baseline)
		f.Evidence += when(*e.Low == 0 && *e.High == 0, " The two were exactly equal.")
		f.Evidence += around(" ", toSettle(e), when(splitsRespondents(e), " in each group")+
			" would have an 80% chance of detecting a difference of this size.")
		cause, remedy := r.lastingError()
		f.Evidence += when(e.NeedsBudget, " "+cause+" would hide a difference of this size, so it would take "+remedy+" to detect one.")
	}
	f.Evidence += when(e.Association, " "+associationWords)
	f.Evidence += when(e.Low == nil && r.results.Learned(), " The surrogate’s error is unknown; replicates would give it.")
	f.Caution = cautionOf(e.Slice)
	return f
}

// mere names what else a difference that is not detected could be.
func (r *Report) mere(e analysis.Effect) string {
	return "chance" + when(e.Low == nil && r.results.Learned(), " or the surrogate’s error")
}

func cautionOf(s analysis.Slice) string { return around("This ", s.Caution, ".") }

// cautionOfLevels is that of the first level that has one.
func cautionOfLevels(levels []analysis.Level) string {
	return cautionOf(levels[max(slices.IndexFunc(levels, func(l analysis.Level) bool { return l.Caution != "" }), 0)].Slice)
}

func direction(e analysis.Effect) string { return either(e.Estimate < 0, "lower", "higher") }

// splitsRespondents reports whether an effect's N counts only one of its two groups.
func splitsRespondents(e analysis.Effect) bool {
	return e.Within != "" && e.Unit == analysis.UnitRespondent
}

// evidence goes on from an estimate to what it rests on.
func evidence(in analysis.Interval, s spelt) string {
	return either(in.Low == nil, "; no interval from ", "; 95% interval "+s.low+" to "+s.high+"; ") + count(in.N, unitName(in))
}

func sizeOf(e analysis.Effect) string {
	return withUnit(spellDifference(e.Interval, e.Wording).size, e.Wording)
}

// effectEvidence gives a difference, and what it rests on.
func effectEvidence(e analysis.Effect) string {
	s := spellDifference(e.Interval, e.Wording)
	return withUnit(s.signed, e.Wording) + evidence(e.Interval, s) + when(splitsRespondents(e), " in the smaller group") + "."
}

func toSettle(e analysis.Effect) string {
	return when(e.Needed > 0, either(e.Needed >= analysis.MostNeeded, "Only over ", "About ")+count(min(e.Needed, analysis.MostNeeded), unitName(e.Interval)))
}

func byEstimate(a, b analysis.Level) int { return cmp.Compare(a.Estimate, b.Estimate) }

// levelFinding states one outcome, given in each cell.
func (r *Report) levelFinding(levels []analysis.Level) Finding {
	low, high := slices.MinFunc(levels, byEstimate), slices.MaxFunc(levels, byEstimate)
	w := low.Wording
	f := Finding{Kind: "level", Claim: fmt.Sprintf("%s was %s.", opening(w), amount(low.Estimate, w)), Caution: cautionOfLevels(levels)}
	f.Evidence = r.about(low.Slice)
	if len(levels) == 1 {
		s := spellLevel(low.Interval, w)
		f.Evidence = join(" ", f.Evidence, "Estimate "+s.estimate+evidence(low.Interval, s)+".")
	} else if low.Estimate < high.Estimate {
		f.Claim = fmt.Sprintf("%s was between %s and %s.", opening(w), amount(low.Estimate, w), amount(high.Estimate, w))
		f.Evidence = join(" ", f.Evidence, fmt.Sprintf("Lowest with %s, and highest with %s.",
			r.cellWords(r.cellOfLevel(low)), r.cellWords(r.cellOfLevel(high))))
	}
	if ref := low.Reference; ref != nil {
		f.Claim = strings.TrimSuffix(f.Claim, ".") + "; the human value is " + amount(ref.Value, w) + "."
		f.Evidence = join(" ", f.Evidence, cite(ref))
	}
	return f
}

// fullest returns the items of the first cell with the most agents, which speaks
// for the others in a finding. It is chosen without looking at any result.
func fullest[T any](r *Report, items []T, cellOf func(T) int) []T {
	return slices.MaxFunc(groupBy(items, cellOf), func(a, b []T) int {
		return r.plan.Cells[cellOf(a[0])].Agents - r.plan.Cells[cellOf(b[0])].Agents
	})
}

// gapFinding states one gap, given in each cell.
func (r *Report) gapFinding(gaps []analysis.Effect) Finding {
	e := fullest(r, gaps, r.cellOfEffect)[0]
	f := Finding{Kind: "level", Scope: join(", ", groupWords(e.Slice), r.setting(e)), Evidence: "An association, not an effect. Gap " + effectEvidence(e)}
	f.Caution = cautionOf(e.Slice)
	if e.Verdict == analysis.Undetectable || e.Estimate == 0 {
		f.Claim = fmt.Sprintf("No detectable gap in %s between %s “%s” and “%s”.", e.Wording.Label, treatmentOf(e), e.Arm, e.Baseline)
	} else {
		f.Claim = fmt.Sprintf("%s was %s %s for %s “%s” than for “%s”%s.",
			opening(e.Wording), sizeOf(e), direction(e), treatmentOf(e), e.Arm, e.Baseline, when(!e.Detected(), ", which could be "+r.mere(e)))
	}
	if len(gaps) > 1 && e.Low != nil {
		f.Evidence += fmt.Sprintf(" A gap is detected in %d of %d conditions.", len(only(gaps, analysis.Effect.Detected)), len(gaps))
	}
	return f
}

// groupFinding states the range of an outcome over groups that have no known order.
func (r *Report) groupFinding(levels []analysis.Level) Finding {
	levels = fullest(r, levels, r.cellOfLevel)
	low, high := slices.MinFunc(levels, byEstimate), slices.MaxFunc(levels, byEstimate)
	w := low.Wording
	f := Finding{Kind: "level", Scope: r.cellWords(r.cellOfLevel(low)), Evidence: r.about(low.Slice), Caution: cautionOfLevels(levels)}
	if low.Estimate == high.Estimate {
		f.Claim = fmt.Sprintf("%s was %s in every group of %s.", opening(w), amount(low.Estimate, w), low.By)
		return f
	}
	f.Claim = fmt.Sprintf("%s ranged from %s where %s to %s where %s.",
		opening(w), amount(low.Estimate, w), groupWords(low.Slice), amount(high.Estimate, w), groupWords(high.Slice))
	f.Evidence = join(" ", f.Evidence, "These are the extremes of "+count(len(levels), "group")+"; their difference is not tested.")
	return f
}

// A Summary is a report's findings, in words.
type Summary struct {
	Unsupported *analysis.Shortfall `json:"unsupported,omitempty" doc:"Why the budget cannot support the study, if it cannot."`
	Sharing     string              `json:"sharing,omitempty" doc:"What the model answered, if a learned surrogate answered the rest."`
	Tally       string              `json:"tally"`
	Findings    []Finding           `json:"findings"`
	Cautions    []string            `json:"cautions"`
	ByRule      []analysis.Decided  `json:"by_rule" doc:"What was not left to the model."`
}

// Summary words results as the page does, but for why runs stopped.
func (r *Report) Summary() Summary {
	cautions := slices.Clone(r.results.Warnings)
	for _, c := range r.robustness() {
		if c.Verdict != analysis.Holds {
			cautions = append(cautions, c.Claim+". "+strings.Join(slices.Concat(c.Cases.Shown, c.Cases.More), " "))
		}
	}
	return Summary{r.results.Unsupported, r.results.Sharing(), r.tally(), r.findings(), cautions, r.results.StandIns()}
}

// A check is a claim about robustness, and the cases that it is made of.
type check struct {
	Verdict, Claim string
	Cases          fold[string]
}

// robustness puts the findings that depend on a factor before those that hold.
func (r *Report) robustness() (checks []check) {
	claimOf := func(found analysis.Robustness) string {
		return cmp.Or(found.Claim, "These findings hold across "+found.Factor)
	}
	for _, verdict := range []string{analysis.Depends, analysis.Unclear, analysis.Holds} {
		for _, group := range groupBy(only(r.results.Robustness, func(found analysis.Robustness) bool { return found.Verdict == verdict }), claimOf) {
			checks = append(checks, check{verdict, claimOf(group[0]), folded(distinct(group, caseOf), 2)})
		}
	}
	return checks
}

// caseOf words a case of robustness with its outcome's label and unit.
func caseOf(found analysis.Robustness) string {
	w := found.About.Wording
	if found.Arm == "" {
		return found.Case(opening(w), func(x float64) string { return amount(x, w) })
	}
	effect := "the effect of " + quoted(found.Arm) + " on " + w.Label + around(" (", groupWords(found.About), ")")
	return capital(found.Case(effect, func(x float64) string {
		return withUnit(spellDifference(analysis.Interval{Estimate: x}, w).signed, w)
	}))
}

// cautions is what must be read before the findings, gravest first.
func (r *Report) cautions() (all []string) {
	halted := only(r.results.Runs, func(run analysis.Run) bool { return run.Error != "" })
	for _, runs := range groupBy(halted, func(run analysis.Run) string { return run.Status }) {
		all = append(all, stopped(count(len(runs), "run")+" "+runs[0].Status+": "+runs[0].Error))
	}
	return append(all, r.results.Warnings...)
}

// lastingError names the error that more replicates would not shrink, and what would.
func (r *Report) lastingError() (cause, remedy string) {
	switch {
	case r.plan.Drawn != nil:
		return "Doubt about the fitted values", "more or better observations"
	case len(r.plan.Codes) == 0 || r.results.Learned():
		return "The surrogate’s error", "a larger budget"
	}
	return "The error of coding", "more labelled texts"
}
