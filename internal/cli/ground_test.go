package cli_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/throng/throng/internal/draft/scenario/scenariotest"
	"github.com/throng/throng/internal/llm/llmtest"
)

func TestGeneratedLivesReplayOfflineAndAnswerInterviews(t *testing.T) {
	u := newUser(t)
	var interview atomic.Value
	server := llmtest.New(t, llmtest.Options{Answer: func(r llmtest.Request) string {
		if strings.Contains(r.User, "Who are you?") {
			interview.Store(r.User)
		}
		return llmtest.Valid(r)
	}})
	u.throng(0, on(server, "--set", "population.generate=true", "--set", "population.size=10", "--set", "steps=2")...)
	before := server.Requests()
	if u.throng(0, "replay", "study.throng"); server.Requests() != before {
		t.Error("the replay made calls")
	}
	u.throng(0, "ask", "study.throng", "Who are you?", "--agent", "3", "--base-url", server.URL)
	asked, _ := interview.Load().(string)
	life := u.results("study.throng").Text("SELECT name, story FROM lives WHERE agent = 3 AND source = 'model'")
	if name, story, _ := strings.Cut(life, "|"); story == "" || !strings.Contains(asked, name) || !strings.Contains(asked, story) {
		t.Errorf("the life %q is not in the interview: %s", life, asked)
	}
}

const passage = "my purple tandem bicycle finally lost its third wheel"

// dump has twelve authors, who name each other in every way, and some who are to be left out.
func dump() (records []map[string]string) {
	for i := range 12 {
		self, next := fmt.Sprintf("Zq_rider%c", 'a'+i), fmt.Sprintf("Zq_rider%c", 'a'+(i+1)%12)
		for _, text := range []string{
			fmt.Sprintf("%s on ride %d, says %s", passage, i, strings.ToLower(next)),
			"Ask /u/zq_stranger or @zqother@zq.social about " + []string{"gardens", "chess"}[i%2] + `, or Zq\_stranger`,
			"I am at https://reddit.com/user/" + self + " and zq@mail.example\n&gt; a quoted remark",
		} {
			records = append(records, map[string]string{"author": self, "body": text})
		}
	}
	for range 3 {
		records = append(records, map[string]string{"author": "[deleted]", "body": "gone"}, map[string]string{"author": "AutoModerator", "body": "Rules"},
			map[string]string{"author": "zq_helper", "body": "Beep. I am a bot."}, map[string]string{"author": "zq_shy", "body": "[removed]"})
	}
	return append(records, map[string]string{"author": "zq_once", "body": "Hello"})
}

func marshal(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func dumpLines() (lines string) {
	for _, record := range dump() {
		lines += marshal(record) + "\n"
	}
	return lines
}

// lacks fails if any file that matches a pattern holds a text, in any case.
func (u *user) lacks(text string, patterns ...string) {
	u.Helper()
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(u.path(pattern))
		if len(paths) == 0 {
			u.Errorf("there is no %s", pattern)
		}
		for _, path := range paths {
			if content, _ := os.ReadFile(path); bytes.Contains(bytes.ToLower(content), []byte(text)) {
				u.Errorf("%s holds %q", path, text)
			}
		}
	}
}

func TestGroundReadsEveryFormOfPostsAlike(t *testing.T) {
	var children []any
	csv := "User Name,Text\n"
	for _, record := range dump() {
		children = append(children, map[string]any{"kind": "t1", "data": record})
		csv += fmt.Sprintf("%s,\"%s\"\n", record["author"], record["body"])
	}
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write([]byte(dumpLines()))
	_ = zipper.Close()
	files := []string{
		"lines", dumpLines(), "array.json", marshal(dump()), "posts.csv", csv, "lines.gz", zipped.String(), "lines.zst", string(zstd.EncodeTo(nil, []byte(dumpLines()))),
		"listing.json", marshal([]any{map[string]any{"kind": "Listing", "data": map[string]any{"children": children}}}),
	}
	u := newUser(t, append(files, "cut.gz", zipped.String()[:zipped.Len()/2], "cut.json", strings.TrimSuffix(marshal(dump()), "]"))...)
	for i := 0; i < len(files); i += 2 {
		out := "out" + strconv.Itoa(i)
		u.sees(&u.throng(0, "ground", "--posts", files[i], "--out", out).out, "49 posts by 15 accounts", "6 deleted posts, 2 bots, and 1 account", "0 by a model, and 12 plain")
		if !bytes.Equal(u.read(out+"/people.json"), u.read("out0/people.json")) {
			t.Errorf("%s gives other people", files[i])
		}
	}
	u.lacks("zq", "out0/*")
	u.sees(&u.throng(0, "ground", "--posts", "lines", "--out", "few", "--people", "13", "--min-posts", "1").out, "13 personas")
	u.sees(&u.throng(0, "ground", "--posts", "lines", "--out", "few", "--people", "2", "--force").out, "2 personas")
	u.sees(&u.throng(2, "ground", "--posts", "lines", "--out", "few").err, "--force")
	u.sees(&u.throng(2, "ground", "--posts", "cut.gz", "--out", "cut").err, "cut.gz", "again")
	u.sees(&u.throng(2, "ground", "--posts", "cut.json", "--out", "cut").err, "cut.json", "again")
	u.sees(&u.throng(2, "ground", "--posts", "lines", "--out", "cut", "--set", "steps=3").err, "no effect")
	if err := os.WriteFile(u.path("feed.xml"), []byte(`<?xml version="1.0"?><rss/>`), 0o600); err != nil {
		t.Fatal(err)
	}
	u.sees(&u.throng(2, "ground", "--posts", "feed.xml", "--out", "cut").err, "a news feed with --news")
	if _, err := os.Stat(u.path("cut")); err == nil {
		t.Error("a failure left its folder behind")
	}

	u.throng(0, "run", "out0/study.yaml")
	u.results("out0.throng").Want("SELECT count(DISTINCT name), sum(persona LIKE '%chess%'), sum(profile ->> 'source' = 'plain') FROM agents", "12|6|12")
}

func TestGroundGivesTheStudyTheLanguageOfThePosts(t *testing.T) {
	u := newUser(t, "posts.csv", "user,text\n"+strings.Repeat("zq1,Die Fähre kam zu spät\nzq2,Mein Garten braucht Regen\n", 3)+"zq1,RT @zq2: Mein Garten\n")
	server := llmtest.New(t, llmtest.Options{Answer: func(r llmtest.Request) string {
		if !bytes.Contains(r.Schema, []byte(`"language"`)) {
			return llmtest.Valid(r)
		}
		return `{"interests": "You care about the town.", "views": "You think well of it.", "style": "You write very briefly.", "language": "German"}`
	}})
	u.sees(&u.throng(0, "ground", "--posts", "posts.csv", "--out", "town", "--model", "compatible/fake", "--base-url", server.URL).out, "Left out 1 repost,")
	u.sees(bytes.NewBuffer(u.read("town/study.yaml")), "\nlanguage: \"German\"")
}

func TestGroundKeepsNoHandleOrPassageAndRepeatsNoCall(t *testing.T) {
	u := newUser(t, "lines", dumpLines())
	var answered atomic.Int64
	server := llmtest.New(t, llmtest.Options{Answer: func(r llmtest.Request) string {
		if bytes.Contains(bytes.ToLower(r.Body), []byte("zq")) {
			t.Errorf("a handle was sent: %s", r.User)
		}
		switch {
		case strings.Contains(r.User, "quoted remark"):
			t.Error("another's words were taken for the author's")
		case r.IsProbe():
			return llmtest.Valid(r)
		case strings.Contains(r.User, "ride 7,"):
			return `{"interests": "You say: My purple tandem bicycle, finally lost!", "views": "You think well of it.", "style": "You write very briefly."}`
		}
		answered.Add(1)
		return `{"interests": "You care about cycling.", "views": "You think well of it.", "style": "You write very briefly."}`
	}})
	command := []string{"ground", "--posts", "lines", "--out", "town", "--model", "compatible/fake", "--base-url", server.URL}
	u.sees(&u.throng(3, append(command, "--set", "mind.budget.calls=6")...).err, "This takes 12 calls", "the same command")
	p := u.throng(0, command...)
	u.sees(&p.err, "1 of 12 questions have no answer")
	u.sees(&p.out, "11 by a model, and 1 plain")
	u.sees(bytes.NewBuffer(u.read("town/people.json")), "plain, because the model's answer was malformed", "You care about cycling.")
	if answered.Load() != 11 {
		t.Errorf("%d answers for 11 people", answered.Load())
	}
	u.lacks("zq", "town/*")
	u.results("town.calls").Want("SELECT count(*) FROM calls WHERE request || reply LIKE '%zq%'", "0")
	u.lacks("tandem bicycle", "town/*")
}

func pictureServer(t *testing.T, visits *atomic.Int64) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if visits.Add(1); r.Header.Get("X-Api-Key") != "" {
			t.Error("the key went to another server")
		}
		switch r.URL.Path {
		case "/good.png":
			_ = png.Encode(w, image.NewGray(image.Rect(0, 0, 4, 4)))
		case "/huge.png":
			_, _ = w.Write(make([]byte, 11<<20))
		default:
			fmt.Fprint(w, "no picture")
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func TestGroundSchedulesAFeedWithItsPictures(t *testing.T) {
	var visits atomic.Int64
	pictures := pictureServer(t, &visits)
	u := newUser(t, "feed.xml", strings.ReplaceAll(`<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/"><channel>
<item><title>Third</title><pubDate>Wed, 04 Mar 2026 08:00:00 GMT</pubDate><enclosure url="HOST/huge.png" type="image/png"/></item>
<item><title>Second</title><pubDate>Tue, 03 Mar 2026 08:00:00 GMT</pubDate><description>&lt;p>Tea &amp;amp; cake&lt;img src="HOST/page.png">&lt;/p></description></item>
<item><title>First</title><pubDate>Mon, 02 Mar 2026 08:00:00 GMT</pubDate><media:content url="HOST/good.png"><media:description>A dark square</media:description></media:content></item>
</channel></rss>`, "HOST", pictures.URL))
	host := pictures.Listener.Addr().String()
	u.sees(&u.throng(0, "ground", "--news", "feed.xml", "--out", "guarded").err, "--allow-host "+host)
	if visits.Load() > 0 {
		t.Fatal("a feed made Throng reach a loopback address")
	}
	u.sees(&u.throng(0, "ground", "--news", "feed.xml", "--out", "town", "--allow-host", host, "--world", "mastodon").err, "over 10 MB", "is not a PNG")
	u.sees(bytes.NewBuffer(u.read("town/news.csv")), "First,pictures/", ".png,A dark square")
	u.throng(0, "run", "town/study.yaml")
	r := u.results("town.throng")
	r.Want("SELECT world, step, content FROM posts WHERE agent = 100", "mastodon|0|First; mastodon|16|Second — Tea & cake; mastodon|32|Third")
	r.Want("SELECT count(*) FROM events WHERE agent = 100", "3")
	r.Want("SELECT step, alt FROM post_images", "0|A dark square")

	server := llmtest.New(t, llmtest.Options{Answer: func(r llmtest.Request) string {
		if headline, ok := strings.CutPrefix(r.User, "Headline: "); ok && strings.Contains(r.System, "Ely") {
			return marshal(map[string]string{"post": map[byte]string{'F': "First it happens in Ely https://a.example", 'S': "Then again in Ely", 'T': "https://a.example/b/c/d"}[headline[0]]})
		}
		return llmtest.Valid(r)
	}})
	rewrite := []string{"ground", "--news", "feed.xml", "--out", "ely", "--setting", "Ely"}
	u.sees(&u.throng(2, rewrite...).err, "needs a model")
	rewrite = append(rewrite, "--model", "compatible/fake", "--base-url", server.URL)
	u.sees(&u.throng(1, rewrite...).err, "1 of 3", "max_failures")
	u.throng(0, append(rewrite, "--set", "mind.max_failures=0.5")...)
	if got := string(u.read("ely/news.csv")); got != "content,image,alt\nFirst it happens in Ely,,\nThen again in Ely,,\n" {
		t.Errorf("the script is %q", got)
	}
	u.sees(bytes.NewBuffer(u.read("ely/news-sources.csv")), "rewritten by compatible/fake", "left out")
}

func TestGroundPagesNewsAPIAndKeepsItsKey(t *testing.T) {
	const key = "0123456789abcdef0123456789abcdef"
	var visits atomic.Int64
	other := pictureServer(t, &visits)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch query, page := r.URL.Query(), r.URL.Query().Get("page"); {
		case query.Get("q") == "moved":
			http.Redirect(w, r, other.URL, http.StatusFound)
		case query.Get("q") == "echo" || r.Header.Get("X-Api-Key") != key:
			http.Error(w, `{"status": "error", "code": "apiKeyInvalid", "message": "not `+r.Header.Get("X-Api-Key")+`"}`, http.StatusUnauthorized)
		case page == "3":
			http.Error(w, `{"status": "error", "code": "maximumResultsReached"}`, http.StatusUpgradeRequired)
		default:
			fmt.Fprintf(w, `{"status": "ok", "totalResults": 900, "articles": [{"title": "[Removed]"},
				{"title": "Page %s", "description": null, "url": "https://news.example/?%s", "urlToImage": "%s/good.png"}]}`, page, key, other.URL)
		}
	}))
	defer api.Close()
	u := newUser(t)
	ground := func(status int, query string, more ...string) *process {
		return u.throng(status, append([]string{"ground", "--news", api.URL + "/v2/everything?" + query, "--out", "town", "--force", "--allow-host", other.Listener.Addr().String()}, more...)...)
	}
	u.sees(&ground(2, "q=a").err, "set NEWSAPI_KEY")
	u.env = append(u.env, "NEWSAPI_KEY="+key)
	for query, want := range map[string]string{"q=moved": "no redirect", "q=echo": "apiKeyInvalid: not [key]", "apiKey=" + key: "must not hold the key"} {
		if p := ground(2, query); !strings.Contains(p.err.String(), want) || strings.Contains(p.err.String(), key) || visits.Load() > 0 {
			t.Errorf("%s: %s", query, &p.err)
		}
	}
	u.sees(&ground(0, "q=a", "--items", "1").out, "1 news item,")
	p := ground(0, "q=a")
	u.sees(&p.out, "2 news items, 2 with a picture")
	u.sees(&p.err, "no more than the first 4")
	u.lacks(key, "town/*")
}

func TestGroundWritesPersonasAsLongAsItIsAsked(t *testing.T) {
	u := newUser(t, "dump.jsonl", dumpLines(), "story.md", "Ann Lee said that the ferry would stop. Ann Lee met Bob Ray at the quay.")
	long := strings.Repeat("You recall more. ", 333)
	server := llmtest.New(t, llmtest.Options{Answer: func(r llmtest.Request) string {
		switch {
		case r.MaxTokens < 4000:
		case strings.Contains(r.System, "about 1000 words"):
			return marshal(map[string]string{"interests": long, "views": long, "style": "You write very plainly."})
		case strings.Contains(r.System, "about 2000 words"):
			return strings.Replace(scenariotest.Answer(r), `"persona of`, `"`+long+long, 1)
		}
		return scenariotest.Answer(r)
	}})
	for folder, source := range map[string][]string{"posts": {"--posts", "dump.jsonl", "--people", "2"}, "story": {"story.md", "--question", "What now?"}} {
		ground := append([]string{"ground", "--out", folder, "--words", "2000"}, source...)
		u.sees(&u.throng(2, ground...).err, "--words needs a model")
		u.throng(0, append(ground, "--model", "compatible/fake", "--base-url", server.URL)...)
		u.throng(0, "run", folder+"/study.yaml", "--set", "steps=1", "--set", "timeline=[]")
		u.results(folder+".throng").Want("SELECT count(*) FROM agents WHERE instr(persona, ?)", "2", strings.TrimSpace(long+long))
	}
}
