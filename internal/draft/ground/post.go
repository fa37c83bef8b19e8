package ground

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A post is one thing that somebody wrote or passed on.
type post struct {
	author, text string
	id           string   // tells its author from others, where the handle may not
	aliases      []string // the author's handles and ids
	repost       bool     // it has none of the author's own words
	bot          bool     // as its account declares
}

// by starts a post, given its author's handles, the best first. Some may be empty.
func by(handles ...string) (p post) {
	for _, handle := range handles {
		if handle = strings.TrimSpace(handle); handle != "" {
			p.author, p.aliases = cmp.Or(p.author, handle), append(p.aliases, handle)
		}
	}
	return p
}

// These match somebody else's words: a quoted line, and all that follows the mark of a retweet.
var (
	quotation = regexp.MustCompile(`(?m)^[ \t]*(>|&gt;).*$`)
	retweet   = regexp.MustCompile(`(?s)(^|\s)RT @\w.*`)
)

// saying adds the author's own words among some texts.
func (p post) saying(texts ...string) post {
	retweeted := false
	for _, text := range texts {
		if strings.Contains(text, "RT @") && retweet.MatchString(text) {
			text, retweeted = retweet.ReplaceAllString(text, ""), true
		}
		if strings.Contains(text, ">") || strings.Contains(text, "&gt;") {
			text = quotation.ReplaceAllString(text, "")
		}
		if !withdrawn(text) {
			p.text = strings.TrimSpace(p.text + "\n" + text)
		}
	}
	p.repost = p.repost || retweeted && p.text == ""
	return p
}

func withdrawn(text string) bool {
	text = strings.ToLower(strings.Trim(text, " \n"))
	return strings.HasPrefix(text, "[deleted") || strings.HasPrefix(text, "[removed") || strings.HasPrefix(text, "[ removed")
}

// The names that the parts of a flat record go by, the best first.
var (
	authorKeys = []string{"author", "author_name", "username", "screen_name", "handle", "user", "author_id", "user_id"}
	textKeys   = []string{"selftext", "body", "text", "full_text", "content", "post", "tweet", "comment", "message"}
	repostKeys = []string{"is_retweet", "is_repost", "retweeted_status_id", "referenced_tweets.retweeted.id", "crosspost_parent"}
)

// flatPost reads a table's row, or a record such as Reddit's. Its values are looked up by the first of some names that it has.
func flatPost(value func(names ...string) string) post {
	handles := make([]string, len(authorKeys))
	for i, key := range authorKeys {
		handles[i] = value(key)
	}
	p := by(handles...)
	p.repost = slices.ContainsFunc(repostKeys, func(key string) bool {
		return !slices.Contains([]string{"", "false", "f", "no", "0", "0.0"}, strings.ToLower(value(key)))
	})
	return p.saying(value("title"), value(textKeys...))
}
