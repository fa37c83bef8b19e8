package ground

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
)

const (
	tweetsJS = `window.YTD.tweets.part0 = [{"tweet": {"retweeted": false, "full_text": "own"}}, {"tweet": {"full_text": "RT @bo: theirs"}}];`
	outbox   = `{"orderedItems": [
		{"type": "Create", "actor": "https://a.example/users/al", "to": ["https://www.w3.org/ns/activitystreams#Public"], "object": {"content": "<p>own</p>"}},
		{"type": "Create", "actor": "https://a.example/users/al", "to": ["https://b.example/users/bo"], "object": {"content": "<p>secret</p>"}},
		{"type": "Announce", "actor": "https://a.example/users/al", "cc": ["https://a.example/users/al/followers"], "object": "https://b.example/1"}]}`
	blueskyPost = `{"author": {"did": "did:plc:1", "handle": "al.example"}, "record": {"text": "own"}, "embed": {"record": {"value": {"text": "theirs"}}}}`
)

// Each want lists the posts as account: text, or as repost.
var dumps = map[string]struct{ content, want string }{
	"Twitter v1.1": {`{"statuses": [{"user": {"screen_name": "Al"}, "text": "cut…", "extended_tweet": {"full_text": "own"}, "retweeted_status": null,
		"quoted_status": {"user": {"screen_name": "bo"}, "text": "theirs"}}, {"user": {"screen_name": "al"}, "full_text": "theirs", "retweeted_status": {"id": 1}}]}
		{"delete": {"status": {"id": 1}}} {"user": {"screen_name": "al"}, "text": "so true RT @bo: theirs"}`, "al: own; repost; al: so true"},
	"Twitter v2": {`{"data": [{"author_id": "7", "text": "cut…", "note_tweet": {"text": "own"}, "referenced_tweets": [{"type": "quoted"}]},
		{"author_id": "7", "text": "theirs", "referenced_tweets": [{"type": "retweeted"}]}, {"author_id": "8", "text": "beep"}],
		"includes": {"users": [{"id": "8", "username": "news_bot"}], "tweets": [{"author_id": "9", "text": "theirs"}]}}`, "7: own; repost; 8: beep (bot)"},
	"Twitter's archive":   {tweetsJS, "me: own; repost"},
	"the archive as JSON": {`[{"tweet": {"full_text": "own"}}]`, "me: own"},
	"twarc's table":       {"author_id,text,referenced_tweets.retweeted.id\n7,own,\n7,theirs,12\n7,RT @bo: theirs,\n", "7: own; repost; repost"},
	"a table":             {"user,text,isRetweet\nal,own,FALSE\nal,theirs,TRUE\n", "al: own; repost"},
	"Bluesky's feed": {`{"feed": [{"post": ` + blueskyPost + `, "reply": {"parent": ` + blueskyPost + `}},
		{"post": ` + blueskyPost + `, "reason": {"$type": "app.bsky.feed.defs#reasonRepost"}}]} {"posts": [` + blueskyPost + `]}`, "did:plc:1: own; repost; did:plc:1: own"},
	"Jetstream": {`{"did": "did:plc:1", "commit": {"collection": "app.bsky.feed.post", "record": {"text": "own"}}}
		{"did": "did:plc:1", "commit": {"collection": "app.bsky.feed.like", "record": {}}} {"did": "did:plc:1", "commit": {"collection": "app.bsky.feed.post"}}
		{"did": "did:plc:1", "commit": {"collection": "app.bsky.feed.repost", "record": {}}}`, "did:plc:1: own; repost"},
	"a Bluesky repository": {`{"records": [{"uri": "at://did:plc:1/app.bsky.feed.post/3", "value": {"$type": "app.bsky.feed.post", "text": "own"}}]}`, "did:plc:1: own"},
	"Mastodon": {`[{"account": {"username": "al", "acct": "al@a.example"}, "content": "<p>&gt; theirs</p><p>tea &amp; <a href=\"x\">@<span>bo</span></a></p>", "reblog": null},
		{"account": {"username": "al", "acct": "al@b.example", "bot": true}, "content": "<p>beep</p>"},
		{"account": {"username": "al"}, "content": "<p>secret</p>", "visibility": "direct"},
		{"account": {"username": "al"}, "content": "", "reblog": {"content": "theirs"}}]`, "al@a.example: tea & @bo; al@b.example: beep (bot); repost"},
	"Mastodon's archive": {outbox, "https://a.example/users/al: own; repost"},
	"Pushshift": {`{"author": "al", "title": "own", "selftext": "[removed]", "crosspost_parent": null}
		{"author": "al", "title": "theirs", "selftext": "", "crosspost_parent": "t3_1"}`, "al: own; repost"},
}

func listPosts(t *testing.T, content string) (string, error) {
	path := filepath.Join(t.TempDir(), "posts")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	var found []string
	_, err := eachPost(t.Context(), path, func(p post) {
		switch key, _ := p.account(); {
		case p.repost:
			found = append(found, "repost")
		case p.byBot():
			found = append(found, key+": "+p.text+" (bot)")
		default:
			found = append(found, key+": "+p.text)
		}
	})
	return strings.Join(found, "; "), err
}

func TestEachPlatformGivesItsAuthorsOwnWords(t *testing.T) {
	for name, dump := range dumps {
		if got, err := listPosts(t, dump.content); got != dump.want || err != nil {
			t.Errorf("%s gives %q and %v, want %q", name, got, err, dump.want)
		}
	}
}

func TestAnAccountsArchiveIsReadAsItsZip(t *testing.T) {
	const likes = `window.YTD.like.part0 = [{"like": {"fullText": "theirs"}}]`
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, file := range [][2]string{{"data/like.js", likes}, {"data/tweets.js", tweetsJS}, {"data/deleted-tweets.js", tweetsJS}, {"data/tweets-part1.js", tweetsJS}} {
		w, _ := archive.Create(file[0])
		_, _ = w.Write([]byte(file[1]))
	}
	archive.Close()
	if got, err := listPosts(t, content.String()); got != "me: own; repost; me: own; repost" {
		t.Error(got, err)
	}
	if _, err := listPosts(t, likes); err == nil || !strings.Contains(err.Error(), "give data/tweets.js") {
		t.Error(err)
	}
}

func TestWhatCannotBeUnpackedInMemoryIsRefused(t *testing.T) {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = w.Write(bytes.Repeat([]byte("al,hello\n"), 1<<17))
	w.Close()
	const wideZstd = "\x28\xb5\x2f\xfd\x00\xa8\x01\x00\x00" // an empty frame with a window of 2 GiB
	runtime.GC()
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(100 << 20))
	for content, want := range map[string]string{strings.Repeat(packed.String(), 100): "JSON Lines", wideZstd: "zstd -d"} {
		if _, err := listPosts(t, content); err == nil || !strings.Contains(err.Error(), "of memory") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
