package opinion

import (
	"math/bits"
	"runtime/debug"

	"github.com/throng/throng/internal/lib/vec"
	"github.com/throng/throng/sim"
)

// audiences is who hears each influencer that a forecast has: its neighbours, or
// where ties are one-way its followers, apart from other influencers.
type audiences struct {
	forecast
	shift    uint      // from a speaker's id to its section
	sections []section // one for each bucket of ids
}

// place returns an influencer's section, and its number there.
func (au *audiences) place(speaker, rank sim.Agent) (*section, int) {
	section := &au.sections[speaker>>au.shift]
	return section, int(au.ranks.rank(rank) - section.first)
}

// findAudiences passes over the network once, and never holds more of it than the audiences.
func findAudiences(s *sim.Step, society sim.Society, influencers set, f forecast, report func(float64)) (*audiences, error) {
	const sweeping = 0.85 // its usual part of the time
	agents := society.People.Len()
	w, speakers := newSweeper(s, society.Network, agents, whenFilling), influencers.subset(s, f.ranks)
	au := &audiences{f, w.shift, make([]section, w.buckets())}
	for i := range au.sections {
		last := speakers[min((i+1)<<w.shift/perWord, len(speakers))-1]
		first := speakers.rank(sim.Agent(i << w.shift))
		au.sections[i] = section{first: first, speakers: int(last.before-first) + bits.OnesCount32(last.members)}
	}
	err := w.sweep(pass{write: func(updates []update, ties [][2]sim.Agent) []update {
		// Whether a listener's followee speaks is quicker to look up once sorted.
		if updates, ties = influencers.split(updates, ties); society.Network.Mutual {
			updates = append(updates, influencers.keep(speakers.keep(ties, follower, inside), followee, outside)...)
		}
		return updates
	}, fetch: func(from, to int) {
		vec.Claim(speakers[from/perWord : to/perWord])
	}, deliver: func(updates []update) {
		if updates = speakers.keep(updates, 0, inside); len(updates) > 0 {
			au.sections[updates[0][0]>>au.shift].add(updates, speakers)
		}
	}}, func(done float64) { report(sweeping * done) })
	if err != nil {
		return nil, err
	}
	freeMemory(agents)
	report(sweeping)
	rooms := make(chan []sim.Agent, len(au.sections)) // not a pool, which would outlast the next collection
	s.Tasks(len(au.sections), func(i int) {
		var room []sim.Agent
		select {
		case room = <-rooms:
		default:
		}
		rooms <- au.sections[i].sort(room)
	})
	report(1)
	return au, nil
}

// freeMemory frees garbage in a very large run. Go would wait until there was as much
// of it as of all else.
func freeMemory(agents int) {
	if agents > 1<<26 {
		debug.FreeOSMemory()
	}
}
