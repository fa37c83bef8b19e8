package server

import (
	"crypto/sha256"
	"net"
	"net/http"
	"sync"
	"time"
)

// An address may try mostGuesses different wrong tokens in each guessWindow.
const (
	mostGuesses = 20
	guessWindow = time.Minute
)

// guesses counts wrong tokens. A repeat does not count, since a page that is left open keeps sending an old one.
type guesses struct {
	mu    sync.Mutex
	since time.Time
	wrong map[string]map[[sha256.Size]byte]bool // by address
}

// of returns the wrong tokens of a request's address in this window. The caller holds mu.
func (g *guesses) of(r *http.Request) (address string, wrong map[[sha256.Size]byte]bool) {
	if time.Since(g.since) >= guessWindow {
		g.since, g.wrong = time.Now(), map[string]map[[sha256.Size]byte]bool{}
	}
	address, _, _ = net.SplitHostPort(r.RemoteAddr)
	return address, g.wrong[address]
}

func (g *guesses) spent(r *http.Request) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	_, wrong := g.of(r)
	return len(wrong) >= mostGuesses
}

// judge reports whether a token is right and its sender has guesses left. Requests that come
// together have all passed spent, so it looks again.
func (g *guesses) judge(r *http.Request, digest [sha256.Size]byte, right bool) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	address, wrong := g.of(r)
	switch {
	case len(wrong) >= mostGuesses:
		return false
	case right:
	case wrong == nil:
		g.wrong[address] = map[[sha256.Size]byte]bool{digest: true}
	default:
		wrong[digest] = true
	}
	return right
}
