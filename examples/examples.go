// Package examples embeds the studies that ship with Throng. It is for the
// throng command, and no part of the public API.
package examples

import "embed"

//go:generate go run ./internal/paint

// Files holds each example as NAME.yaml, and the surrogates and pictures that they use.
//
//go:embed *.yaml *.surrogate *.png
var Files embed.FS
