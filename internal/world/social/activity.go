package social

import (
	"slices"
	"time"

	"github.com/throng/throng/sim"
)

// day holds a multiplier for each hour from midnight.
type day [24]float64

// activity decides who visits, and how soon they act.
type activity struct {
	people   sim.People
	hours    day
	habits   map[int]*day // by profile, for those that have their own hours
	maxHabit day
	waking   wakingHours
	// By agent, or nil if the study gives no formula.
	weights, postsPerDay, delays, influence []float32
	maxWeight, maxPostsPerDay               float64
}

func (p *platform) startActivity(env *sim.Env) error {
	act, hours := &p.activity, p.Hours
	if hours == nil {
		hours = slices.Repeat([]float64{1}, len(day{}))
	}
	if len(hours) != len(day{}) {
		return sim.BadSetting("hours", "there are %d; give 24 numbers, one for each hour from midnight", len(hours))
	}
	act.people, act.hours, act.maxWeight = env.People, day(hours), 1
	for _, f := range []struct {
		into        *[]float32
		key, source string
	}{{&act.weights, "weights", p.Weights}, {&act.postsPerDay, "posts_per_day", p.PostsPerDay}, {&act.delays, "delay", p.Delay}, {&act.influence, "influence", p.Influence}} {
		var err error
		if *f.into, err = env.Column(f.key, f.source, 1e9); err != nil {
			return err
		}
	}
	if act.weights != nil {
		act.maxWeight = float64(slices.Max(act.weights))
	}
	var err error
	if act.waking, err = readWakingHours(env, p.ActiveHours); err != nil {
		return err
	}
	for a := range act.postsPerDay {
		act.postsPerDay[a] *= float32(act.waking.crowding(sim.Agent(a)))
	}
	if act.postsPerDay != nil {
		act.maxPostsPerDay = float64(slices.Max(act.postsPerDay))
	}
	if act.maxPostsPerDay*days(env.Clock.StepLength) > 1.001 {
		env.Note("%s: an agent posts at most once in a step, so some fall short of posts_per_day; shorten step_length", env.World)
	}
	if act.loadHabits(); len(act.habits) > 0 {
		env.Note("%s: each agent's chance of visiting follows its activity_level_frequency by hour, scaled so that the mean is activation", env.World)
	}
	return nil
}

func days(d time.Duration) float64 { return d.Hours() / 24 }

func (act *activity) influenceOf(a sim.Agent) float64 {
	if act.influence == nil {
		return 1
	}
	return float64(act.influence[a])
}

// writers draws those who visit in order to post, by id.
func (act *activity) writers(s *sim.Step) []sim.Agent {
	length, parts := days(s.Clock.StepLength), hoursOf(s)
	return s.Draws("posting").Sample(len(act.postsPerDay), act.maxPostsPerDay*length, func(a sim.Agent) float64 {
		return float64(act.postsPerDay[a]) * length * act.waking.share(a, &parts)
	})
}

// loadHabits scales profiles' hourly counts by their mean over all agents and hours.
func (act *activity) loadHabits() {
	act.habits, act.maxHabit = map[int]*day{}, day(slices.Repeat([]float64{1}, len(day{})))
	var total, cells float64
	for a := range sim.Agent(act.people.Len()) {
		counts, _ := act.people.Value(a, "activity_level_frequency").([]any)
		if len(counts) != len(day{}) {
			continue
		}
		var habit day
		for hour, count := range counts {
			habit[hour], _ = count.(float64)
			total, cells = total+habit[hour], cells+1
		}
		act.habits[act.people.Profile(a)] = &habit
	}
	for _, habit := range act.habits {
		for hour := range habit {
			if total > 0 {
				habit[hour] *= cells / total
			}
			act.maxHabit[hour] = max(act.maxHabit[hour], habit[hour])
		}
	}
}

// hoursOf is the share of a step that lies in each hour.
func hoursOf(s *sim.Step) (parts day) {
	for at, end := s.Now(), s.Now().Add(s.Clock.StepLength); at.Before(end); {
		next := at.Truncate(time.Hour).Add(time.Hour)
		parts[at.Hour()] += min(next.Sub(at), end.Sub(at)).Seconds() / s.Clock.StepLength.Seconds()
		at = next
	}
	return parts
}

// wait is how long an agent takes to act on a decision, in whole steps. It decides at
// some moment in its step, so a delay of half a step crosses into the next half the time.
func (act *activity) wait(s *sim.Step, a sim.Agent, n uint32) time.Duration {
	if act.delays == nil {
		return 0
	}
	moment, length := s.Draws("moment").For(a, n), s.Clock.StepLength
	steps := min(float64(act.delays[a])/length.Minutes()+moment.Float64(), float64(s.Clock.Steps-s.Index))
	if steps < 1 {
		return 0
	}
	return act.waking.postpone(a, s.Now(), time.Duration(steps)*length)
}

// visitors draws this step's visitors, by id.
func (act *activity) visitors(s *sim.Step, activation float64) []sim.Agent {
	mix := hoursOf(s)
	for hour := range mix {
		mix[hour] *= act.hours[hour]
	}
	over := func(habit *day) (mean float64) {
		for hour, share := range mix {
			if habit != nil {
				share *= habit[hour]
			}
			mean += share
		}
		return activation * mean
	}
	usual := over(nil)
	return s.Draws("activation").Sample(act.people.Len(), over(&act.maxHabit)*act.maxWeight, func(a sim.Agent) float64 {
		chance := usual
		if len(act.habits) > 0 {
			chance = over(act.habits[act.people.Profile(a)])
		}
		if act.weights != nil {
			chance *= float64(act.weights[a])
		}
		return chance * act.waking.share(a, &mix)
	})
}
