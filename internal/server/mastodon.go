package server

import (
	"context"
	"net/http"

	"github.com/throng/throng/internal/analysis"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/server/mastoapi"
	"github.com/throng/throng/web"
)

// mastodon serves the Mastodon client API, whose password is the guard's token.
func (s *Server) mastodon(g guard) http.Handler {
	var opens func(*http.Request, string) bool
	if g.token != "" {
		opens = g.isToken
	}
	api := mastoapi.New(folder{s}, opens)
	for _, name := range []string{"app.css", "icon.svg"} { // for the login page, which comes before the token
		api.Handle("GET /mastodon/"+name, http.StripPrefix("/mastodon", http.FileServerFS(web.Files)))
	}
	return api
}

// A folder is what the Mastodon API has of the server.
type folder struct{ s *Server }

func (f folder) Results(ctx context.Context) (files []string, err error) {
	library, err := f.s.library(ctx, nil)
	for _, entry := range library.Results {
		if entry.Fault == "" {
			files = append(files, entry.Path)
		}
	}
	return files, err
}

func (f folder) Read(file string, use func(*analysis.Reader) error) error {
	_, err := read(f.s, file, func(r *analysis.Reader) (any, error) { return nil, use(r) })
	return withStatus(err)
}

func (f folder) Give(ctx context.Context, file string, run int64, live runner.Live) (int, error) {
	return f.s.give(ctx, file, run, live)
}
