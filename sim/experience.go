package sim

import "time"

// Nobody is the Other of an experience that involves no one else.
const Nobody = ^Agent(0)

// An Experience is something that an agent saw, or that was done to it. Its
// numbers are what rules make of it; a model reads its text.
type Experience struct {
	Agent Agent
	Other Agent  // who did or said it, or Nobody
	Text  string // one line, addressed to the agent
	// Valence is from -1, if it harmed or insulted the agent, to 1, if it helped or pleased.
	Valence float64
	// Importance is from 0, for what is soon forgotten, to 1.
	Importance float64
	// Direct says that Other aimed it at the agent, as a reply is and a post is not.
	Direct bool
	// Own says that it is the outcome of what the agent itself did.
	Own bool
	// Said is Other's own words, if it spoke, and the next three are their [Reading].
	// A claim with a stance of 0 is none: for a text that takes no side, call [Beliefs.Hear].
	Said    string
	Claim   Claim
	Warning Alert
	Invite  Invitation
	// Reposted says that Other only passed on Said, which Author wrote.
	Reposted bool
	Author   Agent
	// Tell, if set, is how the agent would put it in a post. It makes the claim too.
	Tell string
}

// A Focus is what an agent is attending to, which decides what comes to its mind.
type Focus struct {
	Text   string    // a decision's view, as it is shown
	Cue    string    // the part of Text that brings memories to mind; empty for all of it
	People []Agent   // who are in it
	Image  []byte    // a PNG or JPEG that goes with the text, or nil
	At     time.Time // when the decision is taken; zero for the start of the step
	// Allowed are the only choices that the answer's Field has this time; see [Kind.Choices].
	Field   string
	Allowed []string
	// Purpose is the full name of the decision, if there is one.
	Purpose string
	// Speaks says that the answer can hold words for other people: it has a field of free text named text, say or attempt.
	Speaks bool
	// ForCode says that a program answers, which knows topics by their names.
	ForCode bool
}

// A Locator is a world that knows where its agents live. Prompts name that place unless the study gives another.
type Locator interface {
	// Place completes "You live in ...", or is empty. It is called once every world has started.
	Place() string
}
