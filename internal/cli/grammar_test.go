package cli

import "github.com/alecthomas/kong"

// Grammar is the commands and their flags, for tests.
func Grammar() *kong.Node { return kong.Must(&commands{}, kong.Name("throng")).Model.Node }

// Parse reads a command line as Main does, and runs nothing.
func Parse(args []string) error {
	_, err := kong.Must(&commands{}).Parse(args)
	return err
}
