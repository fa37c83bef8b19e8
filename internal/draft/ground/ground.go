// Package ground turns real material into a folder that holds an ordinary study.
//
// Each source fills in part of a [Draft] with no model. A model then improves on
// that through tasks, and [Draft.Files] writes the study.
package ground

import (
	"bytes"
	_ "embed" // for the template
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/template"
	"time"
)

// StudyFile is the study's name in its folder.
const StudyFile = "study.yaml"

// A Draft is a study in the making.
type Draft struct {
	Name   string
	World  string // the platform; empty for the template's own
	People []Person
	Census *Census // nil without posts
	News   []Item
	Notes  []string

	pictures []File
}

// A File is named relative to the study's folder.
type File struct {
	Name    string
	Content []byte
}

func (d *Draft) note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

// Posted lists the news that the study's account posts.
func (d *Draft) Posted() []Item {
	return slices.DeleteFunc(slices.Clone(d.News), func(item Item) bool { return item.text == "" })
}

// Plain counts the people whose summary no model wrote.
func (d *Draft) Plain() (n int) {
	for _, p := range d.People {
		if strings.HasPrefix(p.Source, plainSource) {
			n++
		}
	}
	return n
}

//go:embed study.tmpl
var studyTemplate string

// Files returns the folder's contents, the study last.
func (d *Draft) Files() ([]File, error) {
	const day, crowd, follows = 48, 100, 10
	files, posted := slices.Clone(d.pictures), len(d.Posted())
	agents := crowd
	if len(d.People) > 0 {
		content, err := json.MarshalIndent(d.People, "", "  ")
		if err != nil {
			return nil, err
		}
		files, agents = append(files, File{"people.json", append(content, '\n')}), len(d.People)
	}
	if len(d.News) > 0 {
		files = append(files, d.newsTables()...)
	}
	steps, rows, every := day, (posted+day-1)/day, max(1, (day+posted/2)/max(posted, 1))
	if posted > 0 { // the run ends when the news does
		steps = every * ((posted + rows - 1) / rows)
	}
	var study bytes.Buffer
	err := template.Must(template.New(StudyFile).Parse(studyTemplate)).Execute(&study, map[string]any{
		"Name": d.Name, "World": d.World, "People": len(d.People), "Plain": d.Plain(), "News": posted, "Steps": steps, "Crowd": crowd,
		"Follow": min(0.4, follows/float64(agents)), "Language": d.language(), "Every": every, "Rows": rows,
	})
	return append(files, File{StudyFile, study.Bytes()}), err
}

// newsTables are the account's script, and where each item came from.
func (d *Draft) newsTables() []File {
	script := [][]string{{"content", "image", "alt"}}
	sources := [][]string{{"title", "published", "link", "text", "picture"}}
	for _, item := range d.News {
		var published, alt string
		if !item.published.IsZero() {
			published = item.published.UTC().Format(time.RFC3339)
		}
		if item.picture != "" {
			alt = item.alt
		}
		if item.text != "" {
			script = append(script, []string{item.text, item.picture, alt})
		}
		sources = append(sources, []string{item.title, published, item.link, item.wording, item.picture + item.trouble})
	}
	encode := func(rows [][]string) []byte {
		var out bytes.Buffer
		_ = csv.NewWriter(&out).WriteAll(rows) // a buffer takes everything
		return out.Bytes()
	}
	return []File{{"news.csv", encode(script)}, {"news-sources.csv", encode(sources)}}
}
