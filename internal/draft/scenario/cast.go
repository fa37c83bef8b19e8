package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/draft/knowledge"
	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/sim"
)

// An Account is a row of people.json. What is left out of one is missing.
type Account struct {
	Name   string `json:"name"`
	Role   string `json:"role"`
	Entity string `json:"entity,omitempty"` // its name in the graph
	Type   string `json:"entity_type,omitempty"`
	Notice string `json:"notice"`
	Persona
	Habits
	Phrasing      string `json:"phrasing,omitempty"`
	Followers     int    `json:"followers"`
	Karma         int    `json:"karma"`
	PersonaSource string `json:"persona_source"`
	HabitsSource  string `json:"habits_source"`

	role   *role
	entity int    // in the graph, if it is from there
	survey string // its row, as JSON, if it is from one
}

const notice = "simulated speech"

func newAccount(name string, r *role) Account {
	random := sim.NewDraws(0, "reach", name).For(0, 0)
	return Account{
		Name: name, Role: r.name, Notice: notice, Habits: r.habits, Phrasing: r.phrasing,
		Followers: r.reach.draw(&random), Karma: r.reach.karma().draw(&random),
		PersonaSource: byRules, HabitsSource: byRules, role: r,
	}
}

// castEntities gives an account to each entity that could hold one. A group's goes
// to an invented member.
func (s *Scenario) castEntities(names people.Register, most int, omit []int) {
	for i := range s.Graph.Entities {
		e := &s.Graph.Entities[i]
		if e.Kind == knowledge.Thing || slices.Contains(omit, i) {
			continue
		} else if most > 0 && len(s.Cast) == most {
			s.Omitted++
			continue
		}
		name, random := sim.Line(e.Name, 80), sim.NewDraws(0, "cast", e.Name).For(0, 0)
		if e.Kind == knowledge.Group {
			name = people.NameIn(s.Graph.Language, "", &random)
		} else if _, err := strconv.ParseFloat(name, 64); err == nil || table.Blank(name) {
			name += " (account)" // or else it would be read as an id, or as missing
		}
		a := newAccount(names.Claim(name), roleOf(e))
		a.Entity, a.Type, a.entity = e.Name, e.Type, i
		if a.Persona = s.plainPersona(&a); e.Kind != knowledge.Institution {
			a.MBTI = drawMBTI(&random)
		}
		s.Cast = append(s.Cast, a)
	}
	s.drawn = len(s.Cast)
}

// identity says who an account is, in one sentence addressed to it.
func (s *Scenario) identity(a *Account) string {
	switch e := &s.Graph.Entities[a.entity]; {
	case e.Kind == knowledge.Group:
		return "You are one of these: " + e.Name + "."
	case e.Kind == knowledge.Institution:
		return "You run its official account."
	case e.Attributes["role"] != "":
		return "You are known as: " + sim.Line(e.Attributes["role"], 80) + "."
	}
	return "You are named in the news."
}

// plainPersona holds what the documents say of an entity, and guesses nothing about it.
func (s *Scenario) plainPersona(a *Account) Persona {
	e := &s.Graph.Entities[a.entity]
	var quotes, related []string
	for _, f := range s.Graph.Facts {
		if f.From == a.entity || f.To == a.entity {
			quotes, related = append(quotes, f.Quote), append(related, s.Graph.Entities[f.From+f.To-a.entity].Name)
		}
	}
	if related = few(related, 4, itemLength); len(related) == 0 {
		related = []string{sim.Line(e.Name, itemLength)}
	}
	p := Persona{
		Bio: sim.Line(cmp.Or(e.Attributes["role"], e.Type), bioLength), Story: s.identity(a), Profession: sim.Line(e.Attributes["role"], itemLength),
		PriorStance: "You have not said where you stand, beyond what is reported of you.", Stakes: "You are part of this story, so your name is at stake.",
		Triggers: append([]string{"being named"}, "news of "+related[0]), Style: a.role.style, Topics: related,
	}
	for _, quote := range few(quotes, 2, (storyLength-150)/2) {
		p.Story += fmt.Sprintf(" It is reported: “%s”", quote)
	}
	if a.role.institutional() {
		p.Register, p.Forbidden, p.Controversy = "Formal.", []string{"rumours", "private matters"}, "You state confirmed facts, and do not argue."
	}
	return p
}

// addCrowd appends ordinary people, each with the persona that its survey gives it.
func (s *Scenario) addCrowd(names people.Register, pool *people.Pool) error {
	if pool == nil {
		return nil
	}
	// The study's own persona states these. Of the rest, the files get those that the crowd's personas state, or that are kept.
	if err := pool.Withhold([]string{"age", "gender", "sex", "profession", "country"}); err != nil {
		return err
	}
	crowd, draws := pool.Draw(0), sim.NewDraws(0, "crowd")
	for i := range sim.Agent(crowd.Len()) {
		gender, _ := cmp.Or(crowd.Value(i, "gender"), crowd.Value(i, "sex")).(string)
		random := draws.For(i, 0)
		a := newAccount(names.Claim(people.NameIn(s.Graph.Language, gender, &random)), public)
		a.Story, a.PersonaSource, a.survey = crowd.Persona(i), "survey", crowd.ProfileJSON(crowd.Profile(i))
		s.Cast = append(s.Cast, a)
	}
	s.Crowd = crowd.Len()
	return nil
}

// addNewswire invents an account to break the news, so that no party to the story has to.
func (s *Scenario) addNewswire(names people.Register) {
	if slices.ContainsFunc(s.Cast, func(a Account) bool { return a.role == media || a.role == journalist }) {
		return
	}
	a := newAccount(names.Claim("Newswire (invented)"), media)
	a.Bio, a.Story, a.Style = "News", "You run the account of a news agency that covers this story and takes no side.", media.style
	s.Cast = append(s.Cast, a)
}

// The sixteen types, with the percentage of US adults that the MBTI Manual (1998) gives each.
var (
	mbtiTypes  = strings.Fields("ISFJ ESFJ ISTJ ISFP ESTJ ESFP ENFP ISTP INFP ESTP INTP ENTP ENFJ INTJ ENTJ INFJ")
	mbtiShares = []float64{13.8, 12.3, 11.6, 8.8, 8.7, 8.5, 8.1, 5.4, 4.4, 4.3, 3.3, 3.2, 2.5, 2.1, 1.8, 1.5}
)

func drawMBTI(r *sim.Rand) string { return mbtiTypes[r.Pick(mbtiShares)] }

// fittest is the most central account in the first of the roles that has one which
// is not yet taken; failing that, anyone who is not taken, or anyone.
func (s *Scenario) fittest(taken []int, roles ...*role) int {
	for _, r := range append(roles, nil) {
		for i, a := range s.Cast {
			if (a.role == r || r == nil) && !slices.Contains(taken, i) {
				return i
			}
		}
	}
	return len(taken) % len(s.Cast)
}
