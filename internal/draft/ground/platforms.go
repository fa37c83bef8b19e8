package ground

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// A record is the fields of a JSON object.
type record map[string]gjson.Result

// text is the first of some fields that is a string or a number.
func (r record) text(names ...string) string {
	for _, name := range names {
		switch value := r[name]; value.Type {
		case gjson.String:
			return value.Str
		case gjson.Number, gjson.True:
			return value.Raw
		}
	}
	return ""
}

// inner is a text within one of its objects.
func (r record) inner(name, path string) string { return r[name].Get(path).String() }

// wrappers are the fields under which APIs list posts. Those that hold what a post quotes or answers are not among them.
var wrappers = []string{"data", "children", "replies", "statuses", "feed", "posts", "thread", "records", "orderedItems"}

// A walker finds the posts in JSON.
type walker struct {
	visit   func(post)
	archive bool              // the file is Twitter's archive of one account
	users   map[string]string // handles by id, as the latest page of Twitter's API v2 lists them
	fields  record
}

func (w *walker) walk(value gjson.Result) {
	if value.IsArray() {
		value.ForEach(func(_, item gjson.Result) bool { w.walk(item); return true })
		return
	} else if !value.IsObject() {
		return
	}
	r := w.index(value)
	if users := r["includes"].Get("users"); users.IsArray() {
		w.users = map[string]string{}
		users.ForEach(func(_, user gjson.Result) bool {
			w.users[user.Get("id").String()] = user.Get("username").String()
			return true
		})
	}
	if p := w.recognise(r); p.author != "" || p.text != "" || p.repost {
		w.visit(p)
	}
	var wrapped []gjson.Result
	for _, key := range wrappers {
		if r[key].Type == gjson.JSON {
			wrapped = append(wrapped, r[key])
		}
	}
	for _, inner := range wrapped {
		w.walk(inner)
	}
}

// index gives an object's fields, which hold until it is called again.
func (w *walker) index(object gjson.Result) record {
	const usual = 256 // fields; a larger map would be slow to clear
	if w.fields == nil || len(w.fields) > usual {
		w.fields = record{}
	}
	clear(w.fields)
	object.ForEach(func(key, value gjson.Result) bool { w.fields[key.Str] = value; return true })
	return w.fields
}

// recognise tells a platform's post by its structure. It gives the zero post for a record that is none, or is private.
func (w *walker) recognise(r record) post {
	switch {
	case w.archive || len(r) == 1 && r["tweet"].Get("full_text").Exists() && !r["tweet"].Get("user").Exists():
		return archivedTweet(r)
	case r["user"].Get("screen_name").Exists() || r["user"].Get("id_str").Exists():
		return tweetV1(r)
	case r["author_id"].Exists() && r["text"].Exists():
		return w.tweetV2(r)
	case r["post"].Get("record").IsObject():
		p := blueskyView(r["post"].Map())
		if strings.HasSuffix(r.inner("reason", "$type"), "#reasonRepost") {
			return post{repost: true}
		}
		return p
	case r["record"].IsObject() && r["author"].IsObject():
		return blueskyView(r)
	case r["did"].Exists() && r["commit"].IsObject(): // from Jetstream
		return blueskyRecord(r.text("did"), r.inner("commit", "collection"), r["commit"].Get("record"))
	case strings.HasPrefix(r.text("uri"), "at://") && r["value"].IsObject(): // from a repository
		did, _, _ := strings.Cut(strings.TrimPrefix(r.text("uri"), "at://"), "/")
		return blueskyRecord(did, r.inner("value", "$type"), r["value"])
	case r["account"].IsObject() && r["content"].Exists():
		return mastodonStatus(r)
	case r["actor"].Exists() && r["object"].Exists():
		return mastodonActivity(r)
	}
	return flatPost(r.text)
}

// archivedTweet has no author in the file. Old archives have no object around it.
func archivedTweet(r record) post {
	return post{author: "me"}.saying(cmp.Or(r.inner("tweet", "full_text"), r.text("full_text")))
}

func tweetV1(r record) post {
	p := by(r.inner("user", "screen_name"), r.inner("user", "id_str"))
	p.repost = r["retweeted_status"].IsObject()
	return p.saying(cmp.Or(r.inner("extended_tweet", "full_text"), r.text("full_text", "text")))
}

func (w *walker) tweetV2(r record) post {
	p, id := flatPost(r.text), r.text("author_id")
	if long := r.inner("note_tweet", "text"); long != "" {
		p.text = post{}.saying(long).text
	}
	p.aliases = append(p.aliases, by(r.inner("author", "username"), w.users[id]).aliases...)
	p.repost = p.repost || r["referenced_tweets"].Get(`#(type=="retweeted")`).Exists()
	return p
}

func blueskyView(r record) post {
	handle := r.inner("author", "handle")
	name, _, _ := strings.Cut(handle, ".")
	if handle == "handle.invalid" { // which Bluesky gives all whose handle has lapsed
		name, handle = "", ""
	}
	p := by(name, handle, r.inner("author", "did"))
	p.id = cmp.Or(r.inner("author", "did"), handle)
	return p.saying(r.inner("record", "text"))
}

func blueskyRecord(did, collection string, value gjson.Result) post {
	if !value.Exists() || collection != "app.bsky.feed.post" && collection != "app.bsky.feed.repost" {
		return post{}
	}
	p := by(did)
	p.repost = collection == "app.bsky.feed.repost"
	return p.saying(value.Get("text").String())
}

// statusText reads the start of a status's HTML, whose tree takes many times its size.
func statusText(markup string) string {
	const most = 1 << 16 // bytes
	return linesOf(markup[:min(len(markup), most)])
}

func mastodonStatus(r record) post {
	if r.text("visibility") == "direct" {
		return post{}
	}
	p := by(r.inner("account", "username"), r.inner("account", "acct"))
	p.id = cmp.Or(r.inner("account", "url"), r.inner("account", "acct"))
	p.repost, p.bot = r["reblog"].IsObject(), r["account"].Get("bot").Bool()
	return p.saying(r.text("spoiler_text"), statusText(r.text("content")))
}

// mastodonActivity is an item of an archive's outbox.json, where a direct message is one for neither the public nor followers.
func mastodonActivity(r record) post {
	if audience := r["to"].Raw + r["cc"].Raw; !strings.Contains(audience, `Public"`) && !strings.Contains(audience, `/followers"`) {
		return post{}
	}
	actor := r.text("actor")
	p := by(actor[strings.LastIndex(actor, "/")+1:])
	p.id, p.repost = actor, r.text("type") == "Announce"
	return p.saying(r.inner("object", "summary"), statusText(r.inner("object", "content")))
}
