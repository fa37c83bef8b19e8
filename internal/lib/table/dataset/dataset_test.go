package dataset

import (
	"math"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestSpellings(t *testing.T) {
	guessing, declared := &Decoder{}, &Decoder{Encoding: unicode.UTF8}
	for _, test := range [][2]string{
		{Number(float64(float32(0.1)), 32), "0.1"}, {Number(float64(float32(123456792)), 32), "123456792"}, {Number(-9, 64), "-9"},
		{Number(1e300, 64), "1e+300"}, {Number(math.NaN(), 64), ""},
		{Date(-1), "1969-12-31 23:59:59"}, {Date(Day), "1970-01-02"}, {Date(1e300), ""},
		{guessing.Text([]byte(" Zoe\u0308 \x00junk")), "Zoë"}, {guessing.Text([]byte("李明")[:5]), "李"}, {declared.Text([]byte("Zoë")[:3]), "Zo"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
	if before := guessing.Notes(); before != nil || guessing.Text([]byte("Caf\xe9")) != "Café" || guessing.Notes() == nil {
		t.Errorf("the notes went from %q to %q", before, guessing.Notes())
	}
}
