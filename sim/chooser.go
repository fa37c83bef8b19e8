package sim

// A NetworkMind is a mind that answers some forms by one small network alone.
type NetworkMind interface {
	// Network returns the name to credit and the network, or nil if the form is answered in any other way in this step.
	Network(*Step, Form) (name string, network Chances)
}

// Chances writes label l's chance in case i to chances[l*n+i], for n cases whose inputs come one after another.
// n is a multiple of 8. It is safe for concurrent use.
type Chances func(inputs, chances []float32, n int)

// A Chooser draws the labels that [Kind.Ask] would in one step, with no views or answers in between.
// It is for a world with millions of decisions in a step, and is safe for concurrent use.
type Chooser struct {
	step       *Step
	kind, mind string
	draws      Draws
	labels     int
	network    Chances
}

// MostChoices is how many decisions a [Chooser] takes at once.
const MostChoices = 512

// Choices are decisions in columns.
type Choices struct {
	Agents [MostChoices]Agent
	N      [MostChoices]uint32
	Inputs []float32 // those of [Choice.Read], one decision after another
	Labels [MostChoices]int32

	chances []float32
}

// NewChoices has room for the inputs of decisions with these features.
func NewChoices(f *Features) *Choices {
	return &Choices{Inputs: make([]float32, MostChoices*len(f.Inputs)), chances: make([]float32, MostChoices*len(f.Labels))}
}

// Chooser returns nil unless one network answers all the kind's decisions in this step.
func (k *Kind[V, A]) Chooser(s *Step) *Chooser {
	mind, ok := s.run.config.Mind.(NetworkMind)
	if !ok || k.Choice == nil {
		return nil
	}
	name, network := mind.Network(s, k.form(s.World))
	if network == nil {
		return nil
	}
	return &Chooser{s, k.Name, name, s.Draws(k.Name), len(k.Choice.Labels), network}
}

// Choose sets the first n labels. It changes nothing else, so a decision can be chosen again with other inputs.
func (c *Chooser) Choose(choices *Choices, n int) {
	stride := (n + 7) &^ 7
	c.network(choices.Inputs, choices.chances, stride)
	labels, draws := choices.Labels[:n], c.draws
	for i := range labels {
		labels[i] = fraction(draws.For(choices.Agents[i], choices.N[i]))
	}
	drawLabels(labels, choices.chances, stride, c.labels)
}

// Count adds to the run's decisions those whose labels the world has taken.
func (c *Chooser) Count(n int) {
	run := c.step.run
	run.counting.Lock()
	defer run.counting.Unlock()
	run.decided += n
	c.step.countDecisions(c.kind, c.mind, [statuses]int{OK: n})
}
