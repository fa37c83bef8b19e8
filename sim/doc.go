// Package sim is Throng's kernel: time, agents, keyed randomness, decisions and
// append-only tables.
//
// Everything an agent does is a decision. A [World] describes a sort of
// decision with a [Kind], builds a view for each agent, and calls [Kind.Ask]; a
// [Mind] answers; the world applies the answers and records what happened with
// [Step.Event] and [Table.Add].
//
// A run must be a function of its seed and of the replies it gets, because
// resuming is replaying. So a world reads no clock, disk, network or global
// random source, and never lets map order or goroutine order reach a table. It
// draws through [Step.Draws], reads inputs through [Env.ReadFile], and wraps
// anything else in [Outside].
//
// To write a world, start from these:
//
//   - settings: the fields and tags of a [World]
//   - decisions: [Kind], and [FieldsOf] for the tags of an answer
//   - results: [Env.Metric], [Step.Measure] and [NewTable]
//   - actions for a study's timeline: [Offer] and [Decree]
//   - time: [Step.Due] for what is slower than a step, and [Queue] for what is faster
//
// Package throng then runs it in a study. [Start] runs one alone, as in a test.
package sim
