package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/throng/throng/internal/server/mastoapi"
)

// A guard lets through only the requests of the dashboard's own page, and of programs.
type guard struct {
	token   string
	hosts   []string
	guesses *guesses
	next    http.Handler
	// mastodon gets the requests of Mastodon clients, whose tokens are its own.
	mastodon http.Handler
}

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

func (g guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer",
		"Cross-Origin-Resource-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin", "Cache-Control": "no-store",
	} {
		w.Header().Set(name, value)
	}
	switch {
	case !g.knowsHost(r.Host):
		http.Error(w, "This server is not known by that name. Use its address, or start it with --host NAME.", http.StatusForbidden)
	case isForeign(r):
		http.Error(w, "Another site may not use this server.", http.StatusForbidden)
	case g.guesses.spent(r):
		w.Header().Set("Retry-After", fmt.Sprint(guessWindow.Seconds()))
		http.Error(w, fmt.Sprintf("This address has tried %d wrong tokens, which is the limit for a minute. Wait, and try again.", mostGuesses), http.StatusTooManyRequests)
	case mastoapi.Owns(r.URL.Path):
		g.mastodon.ServeHTTP(w, r)
	case g.token != "" && r.URL.Path == "/" && g.isToken(r, r.URL.Query().Get("token")):
		http.SetCookie(w, &http.Cookie{Name: g.cookie(r), Value: url.QueryEscape(g.token), Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case g.token != "" && !g.admits(r):
		http.Error(w, "This needs the token. Open the link that `throng serve` printed, or send Authorization: Bearer TOKEN.", http.StatusUnauthorized)
	default:
		g.next.ServeHTTP(w, r)
	}
}

// knowsHost refuses a name that another site could have pointed at this machine. No site can do that with an address.
func (g guard) knowsHost(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	_, err := netip.ParseAddr(name)
	return err == nil || name == "localhost" || slices.ContainsFunc(g.hosts, func(known string) bool { return strings.EqualFold(known, name) })
}

// isForeign lets another site link to the page, and do nothing else.
func isForeign(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host {
		return true
	}
	return r.URL.Path != "/" && !slices.Contains([]string{"", "same-origin", "none"}, r.Header.Get("Sec-Fetch-Site"))
}

// cookie is named by the port, since browsers share cookies among a host's ports.
func (g guard) cookie(r *http.Request) string { return "throng" + (&url.URL{Host: r.Host}).Port() }

func (g guard) admits(r *http.Request) bool {
	if cookie, err := r.Cookie(g.cookie(r)); err == nil {
		if token, _ := url.QueryUnescape(cookie.Value); g.isToken(r, token) {
			return true
		}
	}
	return g.isToken(r, strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
}

func (g guard) isToken(r *http.Request, given string) bool {
	got, want := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(g.token))
	return given != "" && g.guesses.judge(r, got, subtle.ConstantTimeCompare(got[:], want[:]) == 1)
}
