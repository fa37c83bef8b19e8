package examples_test

import "testing"

func TestBridgingTiesAndTrustFollowFromWhatAgentsSee(t *testing.T) {
	r, _ := run(t, "bridging", "replicates=1", "population.size=80", "steps=36", "record=events", "arms.unlearning={psyche.rules.learning: 0}")
	at := func(arm, metric string, step int) float64 {
		return r.Number("SELECT value FROM metrics JOIN runs USING (run) WHERE arm = ? AND name = ? AND step = ?", arm, metric, step)
	}
	const sorting = "twitter.wells.assortativity"
	if with, without := at("corrections", sorting, 35), at("unlearning", sorting, 35); with < without+0.1 {
		t.Errorf("assortativity is %.2f where trust moves, and %.2f where it does not", with, without)
	}
	r.Want("SELECT arm, min(step) FROM metrics JOIN runs USING (run) WHERE name = 'psyche.trust_in.checkers' GROUP BY run", "corrections|24; bridging_feed|24; common_ground|22; unlearning|24")
	if before, after := at("corrections", "believers_trust", 24), at("corrections", "believers_trust", 35); before == after {
		t.Errorf("trust in the checkers stayed at %g", before)
	}
}
