package dataset

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

// A Decoder reads a file's texts.
type Decoder struct {
	// Encoding is nil if the file does not say. Texts are then UTF-8 if they can be, and else Windows-1252.
	Encoding encoding.Encoding
	guessed  bool
}

// Text reads a field up to any NUL, as [Plain] text without surrounding space.
func (d *Decoder) Text(field []byte) string {
	field, _, _ = bytes.Cut(field, []byte{0})
	field = bytes.TrimRight(field, " ")
	from := d.Encoding
	switch whole := withoutCutLetter(field); {
	case isASCII(field):
		return string(bytes.TrimSpace(field))
	case from == unicode.UTF8, from == nil && utf8.Valid(whole) && !isASCII(whole):
		field, from = whole, unicode.UTF8
	case from == nil:
		from, d.guessed = charmap.Windows1252, true
	}
	text, _ := from.NewDecoder().Bytes(field) // which replaces what it cannot read
	return strings.TrimSpace(Plain(string(text)))
}

// Notes says so if an encoding was guessed.
func (d *Decoder) Notes() []string {
	if !d.guessed {
		return nil
	}
	return []string{"text that is not UTF-8 was read as Western European (Windows-1252); if its letters look wrong, save the file as Unicode"}
}

// Plain spells alike what looks alike: it composes accents, and makes a no-break space a space.
func Plain(text string) string {
	if isASCII(text) {
		return text
	}
	return norm.NFC.String(strings.ReplaceAll(text, "\u00a0", " "))
}

func isASCII[T string | []byte](text T) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// withoutCutLetter drops the start of a last UTF-8 letter that did not fit its field.
func withoutCutLetter(field []byte) []byte {
	for i := len(field) - 1; i >= max(0, len(field)-utf8.UTFMax); i-- {
		if utf8.RuneStart(field[i]) && !utf8.FullRune(field[i:]) {
			return field[:i]
		}
	}
	return field
}
