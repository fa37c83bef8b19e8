package game

import "github.com/throng/throng/sim"

// declare declares means over a round's events of one action.
func declare(env *sim.Env, action string, metrics ...sim.Metric) {
	for _, m := range metrics {
		m.Name, m.Action, m.Mean = env.World+"."+m.Name, action, true
		env.Metric(m)
	}
}
