package site

import (
	"slices"

	"github.com/throng/throng/sim"
)

// Follows is who follows whom.
type Follows struct {
	Initial int // how many follows the network gave

	followees [][]sim.Agent // sorted
	followers []uint32
	audiences [][]sim.Agent // each account's followers, sorted; nil until one is asked for
	changed   []sim.Agent
}

func newFollows(agents int, network sim.Network) Follows {
	f := Follows{followees: make([][]sim.Agent, agents), followers: make([]uint32, agents)}
	eachTie := func(visit func(follower, followee sim.Agent)) {
		for ties := range network.Ties {
			for _, tie := range ties {
				if visit(tie[0], tie[1]); network.Mutual {
					visit(tie[1], tie[0])
				}
			}
		}
	}
	// Two passes put all the lists in one block of exactly the right size.
	sizes := make([]uint32, agents)
	eachTie(func(follower, _ sim.Agent) { sizes[follower]++; f.Initial++ })
	block := make([]sim.Agent, f.Initial)
	for a, size := range sizes {
		f.followees[a], block = block[:0:size], block[size:]
	}
	eachTie(func(follower, followee sim.Agent) { f.followees[follower] = append(f.followees[follower], followee) })
	for a, list := range f.followees {
		slices.Sort(list)
		for _, followee := range list {
			f.followers[followee]++
		}
		if len(list) > 0 {
			f.changed = append(f.changed, sim.Agent(a))
		}
	}
	return f
}

// Followees lists, in order, those whom an agent follows. It is valid until the next change.
func (f *Follows) Followees(a sim.Agent) []sim.Agent { return f.followees[a] }

// Followers is how many follow an agent.
func (f *Follows) Followers(a sim.Agent) int { return int(f.followers[a]) }

// Audience lists, in order, those who follow an agent. It is valid until the next change, and is not for concurrent use.
func (f *Follows) Audience(a sim.Agent) []sim.Agent {
	if f.audiences == nil {
		f.audiences = make([][]sim.Agent, len(f.followees))
		for follower, followees := range f.followees {
			for _, followee := range followees {
				f.audiences[followee] = append(f.audiences[followee], sim.Agent(follower))
			}
		}
	}
	return f.audiences[a]
}

// Has reports whether one agent follows another.
func (f *Follows) Has(follower, followee sim.Agent) bool {
	_, found := slices.BinarySearch(f.followees[follower], followee)
	return found
}

// Set makes or breaks a follow.
func (f *Follows) Set(follower, followee sim.Agent, follows bool) {
	switch {
	case f.Has(follower, followee) == follows:
		return
	case follows:
		f.followers[followee]++
	default:
		f.followers[followee]--
	}
	if f.followees[follower] = toggle(f.followees[follower], followee); f.audiences != nil {
		f.audiences[followee] = toggle(f.audiences[followee], follower)
	}
	f.changed = append(f.changed, follower)
}

// toggle takes an agent out of a sorted list, or puts it in if it is absent.
func toggle(list []sim.Agent, a sim.Agent) []sim.Agent {
	i, found := slices.BinarySearch(list, a)
	if found {
		return slices.Delete(list, i, i+1)
	}
	return slices.Insert(list, i, a)
}

// Replace gives an agent a sorted list of followees, which it keeps.
func (f *Follows) Replace(follower sim.Agent, followees []sim.Agent) {
	for _, a := range f.followees[follower] {
		f.followers[a]--
	}
	for _, a := range followees {
		f.followers[a]++
	}
	f.followees[follower], f.audiences = followees, nil
}

// TakeChanged lists, in order, the agents whose followees were set since the last call.
func (f *Follows) TakeChanged() []sim.Agent {
	changed := f.changed
	f.changed = nil
	slices.Sort(changed)
	return slices.Compact(changed)
}

// A Barrier is one way in which an account is kept from another.
type Barrier uint8

// The barriers.
const (
	Muted Barrier = 1 << iota
	Blocked
	Severed // by a moderator, for good
)

type pair struct{ from, to sim.Agent }

type barriers struct {
	raised   map[pair]Barrier
	involved []bool // by agent: ever at either end of one, so that most agents skip the map
	banned   []bool
}

// Raise puts up a barrier. Any but a mute ends the follows between the two accounts, both ways.
func (s *Site) Raise(from, to sim.Agent, kind Barrier) {
	s.raised[pair{from, to}] |= kind
	s.involved[from], s.involved[to] = true, true
	if kind != Muted {
		s.Follows.Set(from, to, false)
		s.Follows.Set(to, from, false)
	}
}

// HasRaised reports whether one account has a barrier against another.
func (b *barriers) HasRaised(from, to sim.Agent, kind Barrier) bool {
	return b.involved[from] && b.raised[pair{from, to}]&kind != 0
}

// Apart reports whether two accounts can have nothing to do with each other.
func (b *barriers) Apart(x, y sim.Agent) bool {
	return b.HasRaised(x, y, Blocked|Severed) || b.involved[x] && b.HasRaised(y, x, Blocked|Severed)
}

// Hides reports whether nothing of an account's may be shown to a reader.
func (b *barriers) Hides(reader, account sim.Agent) bool {
	return b.banned[account] || b.involved[reader] && (b.HasRaised(reader, account, Muted) || b.Apart(reader, account))
}

// Findable reports whether a search may show an account to a reader. Unlike
// other pages it shows those whom the reader muted or blocked, so that this can be undone.
func (b *barriers) Findable(reader, account sim.Agent) bool {
	return !b.banned[account] && !b.HasRaised(account, reader, Blocked)
}

// Ban stops an account from acting, and hides it.
func (b *barriers) Ban(a sim.Agent) { b.banned[a] = true }

// Banned reports whether moderators have banned an account.
func (b *barriers) Banned(a sim.Agent) bool { return b.banned[a] }
