// Package examples embeds the studies that ship with Throng. It is for the
// throng command, and no part of the public API.
package examples

import "embed"

// Files holds each example as NAME.yaml, and the surrogates that they use.
//
//go:embed *.yaml *.surrogate
var Files embed.FS
