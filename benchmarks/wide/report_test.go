//go:build unix

package wide

import "testing"

// BenchmarkReportShare holds the time of `throng report` against that of `throng run` under rules, which includes a report.
func BenchmarkReportShare(b *testing.B) {
	const mostShare = 0.2
	for _, c := range []struct {
		name  string
		input func(size) files
		at    size
	}{
		{"twitter", inSociety("worlds: {twitter: {}}"), size{"agents": 10_000, "steps": 48}},
		{"post_treatments", inSociety(postTreatments), size{"agents": 200, "steps": 5000}},
		{"economy", inSociety("step_length: 1mo\nworlds: {economy: {}}"), size{"agents": 5000, "steps": 60}},
		{"long_survey", survey, size{"agents": 1000, "questions": 100}},
		{"large_survey", splitSurvey, size{"agents": 500_000, "questions": 1}},
	} {
		b.Run(c.name, func(b *testing.B) {
			costs := useCase{input: c.input, operations: []operation{run, report}}.measure(b, c.at)
			share := costs[1].seconds / costs[0].seconds
			b.ReportMetric(costs[0].seconds, "s-run")
			b.ReportMetric(costs[1].seconds, "s-report")
			if b.ReportMetric(share, "share"); share > mostShare {
				b.Errorf("the report takes %.2f s, which is %.2f of the run's %.2f; the target is at most %g", costs[1].seconds, share, costs[0].seconds, mostShare)
			}
		})
	}
}
