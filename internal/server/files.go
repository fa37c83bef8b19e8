package server

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/study"
)

// The endings of the files that can be edited, and uploaded.
var (
	editable   = strings.Fields(".yaml .yml .json .jsonl")
	uploadable = strings.Fields(".pdf .docx .html .htm .md .txt .csv .tsv .xlsx .json .jsonl .yaml .yml .png .jpg .jpeg .webp .pbf .osm .zip " +
		".graphml .gexf .gml .net .paj .mtx .edges .edgelist .gz")
)

const largestUpload = 100 << 20

// A Text is a file that can be edited.
type Text struct {
	Text    string `json:"text"`
	Version string `json:"version" doc:"Send it back with a change, which is refused if the file has changed meanwhile."`
}

// A Saved says where a new file is.
type Saved struct {
	Path string `json:"path"`
}

// A PathInput names a file. Like the other inputs it is exported, so that its fields are read where it is embedded.
type PathInput struct {
	Path string `query:"path" required:"true"`
}

type uploadInput struct {
	PathInput
	body io.Reader
}

// Resolve keeps the body as a stream.
func (u *uploadInput) Resolve(ctx huma.Context) []error {
	u.body = ctx.BodyReader()
	return nil
}

func (s *Server) routeFiles(api huma.API) {
	handle(api, http.MethodGet, "/text", "Read a study, or a JSON file", func(_ context.Context, in *PathInput) (Text, error) { return s.readText(in.Path) })
	handle(api, http.MethodPut, "/text", "Change a study, or a JSON file", func(_ context.Context, in *struct {
		PathInput
		Body Text
	}) (Text, error) {
		return s.writeText(in.Path, in.Body)
	})
	const upload = "Add a document or data file of up to 100 MB, under another name if its own is taken"
	handle(api, http.MethodPost, "/uploads", upload, func(_ context.Context, in *uploadInput) (Saved, error) {
		if err := checkPath(in.Path, uploadable); err != nil {
			return Saved{}, err
		}
		name, err := s.create(in.Path, http.MaxBytesReader(nil, io.NopCloser(in.body), largestUpload))
		if _, large := errors.AsType[*http.MaxBytesError](err); large {
			err = huma.NewError(http.StatusRequestEntityTooLarge,
				fmt.Sprintf("%s is over %d MB; copy it into the folder by hand", path.Base(in.Path), largestUpload>>20))
		}
		return Saved{name}, err
	})
	api.OpenAPI().Paths["/api/uploads"].Post.RequestBody = &huma.RequestBody{
		Required: true, Content: map[string]*huma.MediaType{"application/octet-stream": {Schema: &huma.Schema{Type: "string", Format: "binary"}}},
	}
}

func checkPath(name string, endings []string) error {
	if !engine.Visible(name) {
		return huma.Error403Forbidden(name + " is hidden, or outside the folder that is served")
	}
	if !slices.Contains(endings, strings.ToLower(path.Ext(name))) {
		return badInput(fmt.Errorf("%s is not of a kind that is taken here; the endings are %s", path.Base(name), strings.Join(endings, ", ")))
	}
	return nil
}

// find checks that a path leads to a regular file within the folder, links included.
func (s *Server) find(name string, endings []string) (fs.FileInfo, error) {
	if err := checkPath(name, endings); err != nil {
		return nil, err
	}
	info, err := s.root.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, huma.Error404NotFound("there is no file " + name)
	} else if err != nil || !info.Mode().IsRegular() {
		return nil, huma.Error403Forbidden(name + " is not a file within the folder that is served")
	}
	return info, nil
}

func (s *Server) onDisk(name string) string { return filepath.Join(s.root.Name(), name) }

func (s *Server) readText(name string) (Text, error) {
	if info, err := s.find(name, editable); err != nil {
		return Text{}, err
	} else if info.Size() > largestBody/2 {
		return Text{}, badInput(fmt.Errorf("%s is over %d MB; use a text editor", name, largestBody>>21))
	}
	content, err := s.root.ReadFile(name)
	if err != nil {
		return Text{}, err
	}
	text, err := study.Text(content)
	return Text{text, fmt.Sprintf("%.8x", sha256.Sum256(content))}, badInput(err)
}

// writeText replaces a file whole or not at all.
func (s *Server) writeText(name string, change Text) (Text, error) {
	s.saving.Lock()
	defer s.saving.Unlock()
	if old, err := s.readText(name); err != nil {
		return Text{}, err
	} else if old.Version != change.Version {
		return Text{}, huma.Error409Conflict(name + " was changed elsewhere since it was read here")
	}
	info, err := s.root.Stat(name)
	if err != nil {
		return Text{}, err
	}
	draft, err := s.create(name+"-draft", strings.NewReader(change.Text))
	if err == nil {
		err = errors.Join(s.root.Chmod(draft, info.Mode().Perm()), s.root.Rename(draft, name))
	}
	if err != nil {
		return Text{}, err
	}
	return s.readText(name)
}

// unused is a name, or the first that is like it and free.
func (s *Server) unused(name string) string {
	folder, base := path.Split(name)
	stem, ending, _ := strings.Cut(base, ".")
	for n := 2; ; n++ {
		if _, err := s.root.Lstat(name); err != nil {
			return name
		}
		name = strings.TrimSuffix(fmt.Sprintf("%s%s-%d.%s", folder, stem, n, ending), ".")
	}
}

// create writes a new file under an unused name, and returns that. It may hold people's data, so only its owner can read it.
func (s *Server) create(name string, content io.Reader) (string, error) {
	if err := s.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return "", badInput(err)
	}
	name = s.unused(name)
	file, err := s.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", badInput(err)
	}
	_, err = io.Copy(file, content)
	if err := errors.Join(err, file.Close()); err != nil {
		return "", errors.Join(err, s.root.Remove(name))
	}
	return name, nil
}
