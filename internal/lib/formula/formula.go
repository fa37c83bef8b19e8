// Package formula evaluates users' formulas and filters over one agent, or over
// metrics.
//
// The syntax is that of expr-lang/expr. Its tree is compiled to closures rather
// than run by expr's machine, because survey data needs missing values and
// columns that are a code and a label at once. There are no loops and no clock.
package formula

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/throng/throng/sim"
)

// Type is what a variable holds.
type Type int

// The types of variables.
const (
	Number Type = iota
	Text
	List
)

// A Label is the meaning of one code.
type Label struct {
	Code float64 `json:"code"`
	Text string  `json:"text"`
}

// A Variable is a name that a formula can use.
type Variable struct {
	// Name may be dotted, such as "rumour.mean".
	Name string
	Type Type
	// Labels make a Number a coded column, which can also be compared with text. Of a Text or a List, they are all the words that it can hold.
	Labels []Label
	// Get returns a float64 (the code, for a coded column), a string, a []any
	// of those, or nil if the value is missing.
	Get func(i int) any
	// Use, if set, is called when a formula names the variable, and can refuse that.
	Use func() error
	// Describe, if set, is called next, for a variable whose Type and Labels are certain only once it is used.
	Describe func() (Type, []Label)
}

// Numeric is a number that is missing where it is NaN.
func Numeric(name string, of func(i int) float64) Variable {
	return Variable{Name: name, Type: Number, Get: func(i int) any {
		if value := of(i); !math.IsNaN(value) {
			return value
		}
		return nil
	}}
}

// A Scope lists variables. Later entries shadow earlier ones.
type Scope []Variable

// ErrMissing is wrapped by the error for a result that is missing or not finite.
var ErrMissing = errors.New("has no value")

// A Formula is safe for concurrent use if its variables are.
type Formula struct {
	source string
	number func(i int) float64
	used   []Variable
	truth  bool
}

// Compile checks a formula's syntax, names and types. Calls to random() and
// normal() draw from random(i), and are refused if random is nil.
func (s Scope) Compile(source string, random func(i int) sim.Rand) (*Formula, error) {
	return s.compile(source, random, false)
}

// CompileStrict is Compile for a measure, in which a comparison with a missing value is missing, and not false.
func (s Scope) CompileStrict(source string, random func(i int) sim.Rand) (*Formula, error) {
	return s.compile(source, random, true)
}

func (s Scope) compile(source string, random func(i int) sim.Rand, strict bool) (*Formula, error) {
	if strings.TrimSpace(source) == "" {
		return nil, errors.New("the formula is empty; write one such as age > 60")
	}
	if len(source) > maxBytes {
		return nil, fmt.Errorf("the formula is over %d bytes long; shorten it, or make a column of it", maxBytes)
	}
	tree, err := parser.Parse(source)
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		remedy := "check its quotes, brackets and operators"
		if strings.Contains(syntax.Message, `"="`) {
			remedy = "compare with =="
		} else if strings.Contains(syntax.Message, "exceeds maximum") {
			remedy = fmt.Sprintf("keep to %d parts, nested at most %d deep", maxTerms, parser.MaxNesting)
		}
		err = fmt.Errorf("%s at character %d; %s", strings.TrimSuffix(syntax.Message, "."), syntax.From+1, remedy)
	}
	c := compiler{scope: s, source: []rune(source), random: random, strict: strict, draws: map[ast.Node]int{}}
	var result term
	if err == nil {
		result = c.number(tree.Node)
		err = c.err
	}
	if err != nil {
		return nil, fmt.Errorf("in %.200q: %w", source, err)
	}
	return &Formula{source, result.number, c.used, result.truth}, nil
}

// IsCondition reports whether the formula can only be true or false.
func (f *Formula) IsCondition() bool { return f.truth }

// Number evaluates the formula for item i. True is 1 and false is 0.
func (f *Formula) Number(i int) (float64, error) {
	x := f.number(i)
	if finite(x) {
		return x, nil
	}
	for _, v := range f.used {
		if v.Get(i) == nil {
			return 0, fmt.Errorf("%q %w where %s is missing; give a default, as in (%s ?? 0)", f.source, ErrMissing, v.Name, v.Name)
		}
	}
	return 0, fmt.Errorf("%q %w, as after dividing by 0; give a default, as in (%s) ?? 0", f.source, ErrMissing, f.source)
}

// True evaluates a condition for item i. A missing result is false, and a
// number other than 0 or 1 is an error.
func (f *Formula) True(i int) (bool, error) {
	x := f.number(i)
	if x != 0 && x != 1 && !math.IsNaN(x) {
		return false, fmt.Errorf("%q gives %v, not true or false; compare it with something, as in %s > 0", f.source, x, f.source)
	}
	return x == 1, nil
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
