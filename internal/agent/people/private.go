package people

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/iancoleman/strcase"

	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/lib/table"
)

// These match the end of a column's name or question, in snake case.
var (
	// personal columns identify someone whatever they hold, unless they are coded.
	personal = endingIn(`address|addr|street|surname|(first|last|middle|given|family|maiden|full|your|nick|screen|user|contact)_?name|[fl]name|` +
		`idno|initials|signature|handle|user_agent|password`)
	// contact columns do so only if they hold digits or an @, and not an answer such as "daily".
	contact = endingIn(`(tele|cell)?phone|tel|mobile|cell|fax|whatsapp|contact|e_?mail|zip(_?code)?|post(al)?_?code|ip|ssn|nino|iban|passport|` +
		`(social_security|insurance|licen[cs]e|account|card|nhs|patient|student|employee)_(number|no)|dob|birth_?(date|day)|date_of_birth|` +
		`lat|latitude|lon|lng|long|longitude|gps|coord(inate)?s|geohash|respondent|participant|prolific_pid|token|url`)
)

func endingIn(names string) *regexp.Regexp {
	return regexp.MustCompile(`(^|_)(` + names + `)(_(number|num|no|nr|line))?(_\d+)?$`)
}

var (
	email       = regexp.MustCompile(`[\w.+-]@[\w-]+\.\w`)
	identifying = regexp.MustCompile(strings.Join([]string{
		`^\d\d?[-/.]\d\d?[-/.]\d{2,4}\b|^\d{4}[-/.]\d\d?[-/.]\d`, // a date
		`^(\d\d?[ -]\pL{3,9}\.?|\pL{3,9}\.? \d\d?,)[ -]\d{4}$`,   // a date with its month in words
		`^https?://`,
		`^[\da-f]*(:[\da-f]*){3,}$|^[\da-f:]*::[\da-f:]+$`, // an IPv6 address
		`-?\d+\.\d{3,}[, ]+-?\d+\.\d{3,}`,                  // coordinates
		`\b\d+[a-z]?,? (\pL+ ){1,3}((?i:st|street|rd|road|ave|avenue|ln|lane|blvd|boulevard)|Dr|Drive|Way|Close|Court|Place)\b`,
		`\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z][A-Z\d]$`, // a British or Canadian postcode
	}, "|"))
	// phone also matches IPv4 addresses and social security numbers.
	phone = regexp.MustCompile(`^[+(]*\d([ ().-]*\d){6,}$`)
	code  = regexp.MustCompile(`^(\pL+[-_]?\d{2,}|\pL+_\w*\d\w*|[\w-]*\d[\w-]{10,})$`)
)

// identifies reports whether a file's column would single a person out, by its name or by its values.
func (c *column) identifies() bool {
	const judged = 1000
	if slices.ContainsFunc(c.values, func(cell any) bool {
		text, _ := cell.(string)
		return strings.Contains(text, "@") && email.MatchString(text)
	}) {
		return true
	}
	var values []string
	for _, cell := range c.all() {
		if len(values) == judged {
			break
		} else if cell != nil {
			values = append(values, spell(cell))
		}
	}
	if len(values) == 0 || len(c.Labels) > 0 {
		return false
	}
	mostly := func(holds func(string) bool) bool {
		return 2*len(slices.DeleteFunc(slices.Clone(values), holds)) <= len(values)
	}
	named := func(ending *regexp.Regexp) bool {
		return ending.MatchString(snake(c.Name)) || ending.MatchString(snake(respondent.ReplaceAllString(c.question, "")))
	}
	distinct := 10*len(slices.Compact(slices.Sorted(slices.Values(values)))) >= 9*len(values)
	switch {
	case named(personal), named(contact) && mostly(func(v string) bool { return len(v) > 2 && strings.ContainsAny(v, "0123456789@") && !isBand(v) }):
		return true
	case c.Type == formula.Number:
		return distinct && mostly(isLongNumber)
	}
	return c.Type == formula.Text && mostly(func(v string) bool {
		return identifying.MatchString(v) || table.Identifier(v) || !isBand(v) && (phone.MatchString(v) || distinct && code.MatchString(v))
	})
}

var notLetters = regexp.MustCompile(`[^\pL\d]+`)

func snake(name string) string {
	return strings.Trim(notLetters.ReplaceAllString(strcase.ToSnake(name), "_"), "_")
}

// isBand tells a range such as 20000-29999 or 18-24 from a telephone number.
func isBand(value string) bool {
	ends := table.Range.FindStringSubmatch(value)
	if ends == nil {
		return false
	}
	low, high, last := ends[1], ends[2], value[len(value)-1]
	return len(low) < 3 || low[len(low)-2] == '0' && len(low) <= len(high) && (last == '0' || last == '9')
}

// isLongNumber reports whether a number has the nine digits of an id or a telephone, and is not a round sum.
func isLongNumber(value string) bool {
	x, _ := strconv.ParseFloat(value, 64)
	return x >= 1e8 && x == math.Trunc(x) && math.Mod(x, 1000) != 0
}
