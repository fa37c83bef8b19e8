package ground

import (
	"bufio"
	"io"
	"net/url"
	"strings"
	"testing"

	"github.com/throng/throng/internal/test/shareddata"
)

func FuzzNews(f *testing.F) {
	f.Add(`<rss><channel><item><title>A</title><description>&lt;p&gt;b&lt;img src="c.png"&gt;</description></item></channel></rss>`)
	f.Add(`{"status": "ok", "articles": [{"title": "A", "description": "<b>b</b>", "publishedAt": "2026-03-02T08:00:00Z"}]}`)
	f.Fuzz(func(t *testing.T, feed string) {
		items, _ := parseNews([]byte(feed), &url.URL{})
		seen := map[string]bool{"": true}
		for _, item := range items {
			if seen[item.text] || strings.Contains(item.text, "\n") {
				t.Fatalf("%q is empty, repeated or not one line", item.text)
			}
			seen[item.text] = true
		}
	})
}

func FuzzPosts(f *testing.F) {
	for _, dump := range dumps {
		f.Add(dump.content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		file := part{"posts", func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil }}
		if _, err := file.each(t.Context(), func(post) {}); err != nil && !strings.HasPrefix(err.Error(), "posts") {
			t.Fatalf("this does not name the file: %v", err)
		}
	})
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("a", len(p))), nil }

func TestARecordWithoutEndIsRefused(t *testing.T) {
	shareddata.Long(t)
	in := bufio.NewReader(io.MultiReader(strings.NewReader(`{} {"body": "`), endless{}))
	if err := eachInJSON(t.Context(), "posts.gz", in, &walker{visit: func(post) {}}); err == nil || !strings.Contains(err.Error(), "record 2 is over 100 MB") {
		t.Error(err)
	}
}
