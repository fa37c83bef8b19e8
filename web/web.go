// Package web holds the dashboard's built bundle, so that Go alone builds the product.
package web

import (
	"embed"
	"io/fs"
)

//go:embed dist
var bundle embed.FS

// Files is the page, and all that it loads.
var Files, _ = fs.Sub(bundle, "dist") // the name is valid
