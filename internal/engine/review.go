package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/draft/knowledge"
	"github.com/throng/throng/internal/engine/probe"
	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// A review looks over each condition once it is built. It describes the condition for
// readers of the results, and notes what the user might not expect.
type review struct {
	*Plan
	needs      []*need
	pictures   bool                  // some decision shows one
	underRules map[string]*Condition // by all that rules can read of them
}

func (p *Plan) note(notes ...string) {
	for _, note := range notes {
		if note != "" && !slices.Contains(p.Analysis.Notes, note) {
			p.Analysis.Notes = append(p.Analysis.Notes, note)
		}
	}
}

func (p *Plan) caution(text string) {
	if !slices.Contains(p.Analysis.Cautions, text) {
		p.Analysis.Cautions = append(p.Analysis.Cautions, text)
	}
}

func (v *review) add(r *Run) error {
	c := r.condition
	behaviours, err := r.kernel.Check(sim.Setup{Language: c.Study.Language, Extended: r.extended(), Has: c.gives, Scripts: c.scripts})
	if err != nil {
		return err
	}
	asked := r.askedForms(behaviours)
	c.answerers, c.Asked = answerersOf(r, asked), asked
	v.pictures = v.pictures || slices.ContainsFunc(asked, func(form sim.Form) bool { return form.Visual })
	for _, w := range r.worlds {
		if caveat := behaviours[w.Name].Caveat; caveat != "" {
			c.Caveats = append(c.Caveats, caveat)
		}
	}
	if slices.ContainsFunc(c.Study.Probes, c.followsUp) {
		c.Caveats = append(c.Caveats, "Real answers decide whom a follow-up question is put to. The ends of each range take that to be nobody and everybody.")
	}
	v.note(slices.Concat(c.source.pool.Notes(), c.source.network.Notes(), r.origins, r.notes, r.placeholders.Notes(), r.Catalog().Notes)...)
	r.psyche.GuessesForModels = c.rulesRead && c.models && r.psyche.Reads() && r.psyche.Saved == nil
	v.noteReadings(r)
	v.noteUnheard(r)
	if c.onlyRules {
		v.noteRules(r, behaviours)
	}
	v.noteLives(r)
	v.notePlace(r)
	v.noteNarrator(c)
	v.noteAssumptions(c)
	v.noteShadowed(r)
	v.addNeeds(r, behaviours)
	v.Analysis.AddCell(describe(r), r.Catalog(), r.worlds)
	return checkOutcomes(v.Design.Base, r, &v.Analysis.Cells[len(v.Analysis.Cells)-1])
}

// extended reports whether the run has a world that is not built in.
func (r *Run) extended() bool {
	return slices.ContainsFunc(r.worlds, func(w sim.NamedWorld) bool { return r.condition.plan.Options.Worlds[w.Name] != nil })
}

func (v *review) finish() error {
	base := v.Design.Base
	for _, a := range v.Design.Source.Amendments {
		v.note(a.String())
	}
	if err := v.Design.CheckLevels(); err != nil {
		return err
	}
	v.note(v.Design.Notes()...)
	v.noteNoEffect()
	if err := cmp.Or(v.addCodes(), setOutcomes(&v.Analysis, base)); err != nil {
		return err
	}
	read := v.inputs.reader(map[string]bool{})
	if base.Graph != "" { // reading it has it stored with the results
		content, err := read(base.Graph)
		if err == nil {
			_, err = knowledge.Parse(content)
		}
		if err != nil {
			return base.Blame("", sim.Blame("graph", err))
		}
	}
	return base.Blame("humans", analysis.CheckHumans(v.Analysis, read, v.first.people.Columns()))
}

// noteLives says where generated lives are not the model's, or not the same in every arm.
func (v *review) noteLives(r *Run) {
	c, first := r.condition, v.Conditions[0]
	if c.ruled[people.Name+".generate"] {
		v.note("under rules, population.generate gives plain names and a templated story, which are assumptions and move nothing")
	}
	if !r.people.Generates() || !c.models {
		return
	}
	if c.source == first.source && first.models && c.Before.Part("mind") != first.Before.Part("mind") {
		v.note("arms whose model or sampling settings differ each generate their own lives, " +
			"unless a route gives the kind population the same ones in all")
	}
	if c.Study.CultureText() != first.Study.CultureText() {
		v.note("arms whose language or culture differ each generate their own lives, so their agents differ in names and stories too")
	}
}

// noteShadowed tells of a follow-up that names an earlier probe, and gets the column of that name.
func (v *review) noteShadowed(r *Run) {
	probes := r.condition.Study.Probes
	for i, p := range probes {
		reads := func(later study.Probe) bool {
			return strings.Contains(later.Ask, "{"+p.Name+"}") || formula.Names(later.Where, p.Name)
		}
		if r.condition.hasColumn(p.Name) && slices.ContainsFunc(probes[i+1:], reads) {
			v.note(p.Name + " is both a column and a probe, and later probes read the column; for the answer, write " + p.Name + probe.LatestSuffix)
		}
	}
}

// noteAssumptions says what stands in for a model's answers, its memory and its embeddings.
func (v *review) noteAssumptions(c *Condition) {
	for _, p := range c.Study.Probes {
		switch {
		case !c.ruledIn[probe.Name]:
		case p.Instrument != "":
			v.note("under rules, probe " + p.Name + " is answered from an assumed link of mood to temperament, joblessness and money, " +
				"so its effects show who these befall, and not that they depress")
		case p.Attributes != nil:
			v.caution("probe " + p.Name + " is answered without reading its attributes, so their effects are chance alone")
		case p.Topic == "":
			v.caution("probe " + p.Name + " is answered at random, because it has no topic")
		}
	}
	if memory := c.Study.LongTerm(); memory != nil && !c.models && memory.ReflectEvery == 0 {
		v.note("without a model, memories are stored for `throng ask`, but move an attitude only on reflection; for that, set memory.reflect_every")
	} else if memory != nil && !c.models {
		v.note("rules assume that on reflection the claims that come to mind persuade once more, each by its importance")
	}
	for _, m := range []study.Mind{c.Before.Mind, c.Study.Mind} {
		for _, price := range m.Unapplied {
			v.note(price.Key + " is not charged for " + price.Model + ", because it was not given for that model alone; " +
				"a model in the price table needs none, and any other takes one in the same arm, level or command that names it")
		}
		if m.Cache > 0 && m.Model != study.Rules && m.Embeddings == "" {
			v.note("without mind.embeddings, the cache compares prompts by their words alone, " +
				"and cannot see most numbers, word order or “not”; mind.audit measures the harm")
		}
	}
}

// noteRules says what rules make of the study's text, and cautions if they cannot tell two conditions apart.
func (v *review) noteRules(r *Run, behaviours map[string]sim.Behaviour) {
	c, worth := r.condition, "their comparison says nothing"
	if len(c.Study.Components) > 0 {
		v.note("rules answer components by repeating an input, which is an assumption, and no rule reads those answers")
	}
	reader := study.Reader{Read: r.psyche.Guess, Worlds: r.worlds, Arguments: r.arguments}
	for _, w := range r.worlds {
		b := behaviours[w.Name]
		v.note(b.UnderRules)
		worth, reader.TextArguments = cmp.Or(b.TextEffect, worth), append(reader.TextArguments, b.TextArguments...)
	}
	readable := c.RulesFingerprint(reader) + v.cautionAlike(r) + fmt.Sprint(r.psyche.ContextTopics())
	if twin := v.underRules[readable]; twin == nil {
		v.underRules[readable] = c
	} else if twin.Fingerprint() != c.Fingerprint() {
		v.caution(fmt.Sprintf("%s and %s differ only in text or settings that rules cannot read, so %s; run it on a model", twin.Label(), c.Label(), worth))
	}
}

// mostReadings is how many scripted texts are remarked on one by one.
const mostReadings = 20

// cautionAlike points out scripted texts that rules take for the same, and returns all their claims.
func (v *review) cautionAlike(r *Run) string {
	var claims strings.Builder
	alike, cautions := map[sim.Claim]string{}, 0
	for _, reading := range r.psyche.Readings() {
		fmt.Fprint(&claims, reading.Claim)
		other := alike[reading.Claim]
		if other != "" && other != reading.Text && len(r.condition.Study.Treatments) > 0 && cautions < mostReadings {
			cautions++
			v.caution(fmt.Sprintf("nothing tells “%s” from “%s”, so a difference between the treatments that get them is chance",
				sim.Line(other, 40), sim.Line(reading.Text, 40)))
		}
		alike[reading.Claim] = cmp.Or(other, reading.Text)
	}
	return claims.String()
}

// noteReadings says who reads the scripted texts that leave their topic or stance open and, if rules do, what they make of them.
func (v *review) noteReadings(r *Run) {
	topics, guessed := r.psyche.Topics(), map[string]bool{}
	if r.psyche.Saved != nil {
		v.noteUnsaved(r.psyche.Unsaved())
		return
	}
	if r.psyche.GuessesForModels {
		v.note("rules read texts by counting their words, which often gets the stance wrong; give the kind " + sim.ReadPurpose + " to a language model")
	}
	for _, reading := range r.psyche.Readings() {
		if !reading.Guessed || len(topics) == 0 {
			continue
		}
		if !r.condition.rulesRead {
			v.note("the model reads which topic each scripted text is on, and its side; " +
				"the table readings will show what it found, and topic and stance, under with, can say otherwise")
			return
		}
		if guessed[reading.Text] = true; len(guessed) > mostReadings {
			continue
		}
		taken := "on no topic, so it moves no attitude"
		if claim := reading.Claim; claim.Topic != sim.NoTopic && claim.Stance > 0 {
			taken = "for " + topics[claim.Topic].Name
		} else if claim.Topic != sim.NoTopic {
			taken = "against " + topics[claim.Topic].Name
		}
		v.note(fmt.Sprintf("rules read “%s” as %s; topic and stance, under with, can say otherwise", sim.Line(reading.Text, 50), taken))
	}
	if more := len(guessed) - mostReadings; more > 0 {
		v.note(fmt.Sprintf("rules guess the topic and stance of %d more scripted texts in the same way", more))
	}
}

// noteUnsaved cautions of the scripted texts that a surrogate's teacher never read.
func (v *review) noteUnsaved(texts []string) {
	for _, text := range texts[:min(len(texts), mostReadings)] {
		v.caution(fmt.Sprintf("the surrogate's teacher never read “%s”, so rules read it by counting words, which often gets the stance wrong; "+
			"distil again, give its topic and stance under with, or give the kind %s to a language model", sim.Line(text, 50), sim.ReadPurpose))
	}
}

// noteUnheard tells of a topic that nobody can come to hear of, in any condition, and of a context that tells nobody anything.
func (v *review) noteUnheard(r *Run) {
	c := r.condition
	v.need("memory.context", c.gives("memory.context"), c.models || c.surrogates || r.psyche.ContextTopics() != nil,
		"a model to read it, or a topic that rules find in it and that someone has not heard of")
	for t, topic := range r.psyche.Topics() {
		v.need("topics."+topic.Name, true, r.extended() || r.psyche.MayBeHeard(t, !c.rulesRead || r.psyche.Saved != nil),
			"anyone who hears of it: nobody knows of it at the start, and no text in the study is on it; "+
				"give it heard: all or an initial attitude, or script a text on it")
	}
}
