package formula

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/expr-lang/expr/ast"

	"github.com/throng/throng/internal/lib/suggest"
	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/sim"
)

// Limits on the work of compiling a formula, and of one evaluation.
const (
	maxBytes        = 100_000
	maxTerms        = 10_000
	maxPatternBytes = 2000
	maxDraws        = 100
)

// A term is a compiled expression, with a function for each way in which it can
// be read. A coded column has two; nil has all three.
type term struct {
	number func(i int) float64        // NaN if missing
	text   func(i int) (string, bool) // false if missing
	list   func(i int) []any          // nil if missing
	labels []string                   // of a coded column
	words  []string                   // all that a text or a list can hold, if that is known
	truth  bool                       // its number is 0 or 1
}

var null = term{
	number: func(int) float64 { return math.NaN() },
	text:   func(int) (string, bool) { return "", false },
	list:   func(int) []any { return nil },
}

func constant(x float64) term {
	return term{truth: x == 0 || x == 1, number: func(int) float64 { return x }}
}

func condition(holds func(i int) bool) term {
	return term{truth: true, number: func(i int) float64 { return indicator(holds(i)) }}
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func truthy(x float64) bool { return x != 0 && !math.IsNaN(x) }

// present reports whether the term has a value.
func (t term) present(i int) bool {
	switch {
	case t.number != nil:
		return finite(t.number(i))
	case t.text != nil:
		_, ok := t.text(i)
		return ok
	}
	return t.list(i) != nil
}

// A compiler keeps its first error and goes on with null, so that callers need
// no checks.
type compiler struct {
	scope  Scope
	source []rune
	random func(i int) sim.Rand
	strict bool
	draws  map[ast.Node]int // each call of a random function has its own number
	used   []Variable
	terms  int
	err    error
}

func (c *compiler) fail(format string, args ...any) term {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
	return null
}

func (c *compiler) compile(node ast.Node) term {
	if c.terms++; c.terms > maxTerms || c.err != nil {
		return c.fail("the formula has over %d parts; shorten it", maxTerms)
	}
	if name, ok := c.name(node); ok {
		return c.variable(name)
	}
	switch n := node.(type) {
	case *ast.NilNode:
		return null
	case *ast.IntegerNode:
		return constant(float64(n.Value))
	case *ast.FloatNode:
		return constant(n.Value)
	case *ast.BoolNode:
		return condition(func(int) bool { return n.Value })
	case *ast.StringNode:
		return term{text: func(int) (string, bool) { return n.Value, true }}
	case *ast.UnaryNode:
		return c.unary(n)
	case *ast.BinaryNode:
		return c.binary(n)
	case *ast.ConditionalNode:
		test := c.number(n.Cond).number
		return c.known(c.choose(func(i int) bool { return truthy(test(i)) }, c.compile(n.Exp1), c.compile(n.Exp2)), n.Cond)
	case *ast.BuiltinNode:
		return c.call(n, n.Name, n.Arguments)
	case *ast.CallNode:
		return c.call(n, n.Callee.String(), n.Arguments)
	}
	return c.fail("%s cannot be used here; use names, numbers, texts, operators and functions", node)
}

func (c *compiler) number(node ast.Node) term {
	t := c.compile(node)
	if t.number == nil {
		return c.fail(`%s is not a number or a condition; compare it with something, as in role == "news"`, node)
	}
	return t
}

func (c *compiler) text(node ast.Node) term {
	t := c.compile(node)
	if t.text == nil {
		return c.fail("%s is not text; compare a number with ==, < or >", node)
	}
	return t
}

// name recognises age, rumour.mean, belief["very likely"] and `home town`.
func (c *compiler) name(node ast.Node) (string, bool) {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return n.Value, true
	case *ast.StringNode:
		return n.Value, c.source[n.Location().From] == '`'
	case *ast.MemberNode:
		owner, ok := c.name(n.Node)
		if part, isText := n.Property.(*ast.StringNode); ok && isText {
			return owner + "." + part.Value, true
		}
	}
	return "", false
}

// literal returns the text of a quoted constant.
func (c *compiler) literal(node ast.Node) (string, bool) {
	text, isName := c.name(node)
	_, quoted := node.(*ast.StringNode)
	return text, quoted && !isName
}

func (c *compiler) variable(name string) term {
	var names []string
	for _, v := range slices.Backward(c.scope) {
		names = append(names, v.Name)
	}
	found := table.Find(names, name)
	if found < 0 {
		slices.Reverse(names)
		return c.fail("nothing is named %q; %s", name, suggest.Hint(name, names))
	}
	v := c.scope[len(names)-1-found]
	if v.Use != nil {
		if err := v.Use(); err != nil {
			return c.fail("%w", err)
		}
	}
	if v.Describe != nil {
		v.Type, v.Labels = v.Describe()
	}
	c.used = append(c.used, v)
	var labels []string
	for _, label := range v.Labels {
		labels = append(labels, label.Text)
	}
	switch v.Type {
	case Text:
		return term{words: labels, text: func(i int) (string, bool) { text, ok := v.Get(i).(string); return text, ok }}
	case List:
		return term{words: labels, list: func(i int) []any { list, _ := v.Get(i).([]any); return list }}
	}
	t := term{number: func(i int) float64 {
		if x, ok := v.Get(i).(float64); ok {
			return x
		}
		return math.NaN()
	}}
	if len(v.Labels) == 0 {
		return t
	}
	t.truth = slices.Equal(v.Labels, []Label{{0, "false"}, {1, "true"}})
	textOf := map[float64]string{}
	for _, label := range v.Labels {
		textOf[label.Code] = label.Text
	}
	t.labels = labels
	t.text = func(i int) (string, bool) {
		code, ok := v.Get(i).(float64)
		text, labelled := textOf[code]
		if ok && !labelled {
			text = strconv.FormatFloat(code, 'f', -1, 64)
		}
		return text, ok
	}
	return t
}

// choose is a where first holds, and b elsewhere.
func (c *compiler) choose(first func(i int) bool, a, b term) term {
	t := term{truth: a.truth && b.truth}
	if a.number != nil && b.number != nil {
		t.number = func(i int) float64 {
			if first(i) {
				return a.number(i)
			}
			return b.number(i)
		}
	}
	if a.text != nil && b.text != nil {
		t.text = func(i int) (string, bool) {
			if first(i) {
				return a.text(i)
			}
			return b.text(i)
		}
	}
	if t.number == nil && t.text == nil {
		return c.fail("the alternatives of ? or ?? differ in type; make both numbers, or both texts")
	}
	return t
}
