// Package knowledge draws a graph of entities and facts from passages, and searches it.
package knowledge

import "github.com/throng/throng/internal/draft/document"

// PlainSource is the Source of a graph that no model made.
const PlainSource = "plain"

// A Graph is the content of graph.json. Entities, facts and passages are referred to by index.
type Graph struct {
	Question string `json:"question"`
	// Language is that of the documents, named in English. It is empty if that is English, or is not known.
	Language string `json:"language,omitempty"`
	// Source is the model that extracted it, or PlainSource.
	Source        string             `json:"source"`
	EntityTypes   []Type             `json:"entity_types"`
	RelationTypes []Type             `json:"relation_types"`
	Entities      []Entity           `json:"entities"` // the most central first
	Facts         []Fact             `json:"facts"`
	Passages      []document.Passage `json:"passages"`
	// Dropped counts what a model gave whose name or quotation is not in its passage.
	Dropped int `json:"dropped"`
	// Romanised counts the names of people that are kept in the model's Latin letters, which their passages cannot bear out.
	Romanised int `json:"romanised,omitempty"`
	// PlainPassages counts the passages that the plain extractor read instead, because
	// the model gave no answer or a wholly invented one.
	PlainPassages int `json:"plain_passages,omitempty"`
	// DefaultTypes says that the model proposed no types, so that the usual ones were used.
	DefaultTypes bool `json:"default_types,omitempty"`

	missed []int // the passages that the model did not read, or in which it gave a person's name that is not there
}

// A Type is one sort of entity or relation.
type Type struct {
	Name  string `json:"name"`
	About string `json:"about"`
	Kind  Kind   `json:"kind,omitempty"` // of an entity type
}

// A Kind says whether an entity could hold an account.
type Kind string

// A group is a class of people, such as students or fans, for whom one of them can speak.
const (
	Person      Kind = "person"
	Institution Kind = "institution"
	Group       Kind = "group"
	Thing       Kind = "thing"
)

// An Entity is someone or something that the passages name.
type Entity struct {
	Name       string            `json:"name"`
	Aliases    []string          `json:"aliases,omitempty"`
	Type       string            `json:"type"`
	Kind       Kind              `json:"kind"`
	Attributes map[string]string `json:"attributes,omitempty"`
	Passages   []int             `json:"passages"`
	Centrality float64           `json:"centrality"` // from 0 to 1
}

// A Fact relates two entities. Its quote stands word for word in its passage.
type Fact struct {
	From     int    `json:"from"`
	Relation string `json:"relation"`
	To       int    `json:"to"`
	Text     string `json:"text"`
	Quote    string `json:"quote"`
	Passage  int    `json:"passage"`
}
