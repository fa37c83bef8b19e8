// Package examples embeds the studies that ship with Throng. It is for the
// throng command, and no part of the public API.
package examples

import "embed"

//go:generate go run ./internal/paint
//go:generate go run ../cmd/throng ground leak/story.md --question "How will the campus react to the plan to sell the data?" --crowd 30 --out leak --force
//go:generate rm leak/study.yaml

// Files holds each example as NAME.yaml, and the other files that they use.
//
//go:embed *.yaml *.surrogate *.png *.csv leak
var Files embed.FS

// Sample is a results file, compressed with gzip, that was recorded from a real model.
//
//go:embed sample/bypass.throng.gz
var Sample []byte

// SampleStudy is the study that it is of.
//
//go:embed sample/bypass.yaml
var SampleStudy []byte
