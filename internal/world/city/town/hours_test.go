package town

import (
	"math/bits"
	"testing"
)

func TestHours(t *testing.T) {
	// Hours open on each day from Sunday.
	for text, want := range map[string][7]float64{
		"24/7":                                 {24, 24, 24, 24, 24, 24, 24},
		"Mo-Fr 09:00-17:30; Sa 9:00 - 12:00":   {0, 8.5, 8.5, 8.5, 8.5, 8.5, 3},
		"08:00-12:00,14:00-18:00; We off":      {8, 8, 8, 0, 8, 8, 8},
		"Sa-Mo,We 10:00-11:00, Mo 15:00-16:00": {1, 2, 0, 1, 0, 0, 1},
		"Sa 22:00-03:00; Su off; PH off":       {3, 0, 0, 0, 0, 0, 2},
		"Monday-Tue: 12:00-00:00":              {0, 12, 12, 0, 0, 0, 0},
		"Su,PH 18:00+":                         {4, 0, 0, 0, 0, 0, 0},
	} {
		h, ok := parseHours(text)
		var got [7]float64
		for day, open := range h {
			got[day] = float64(bits.OnesCount64(open)) / 2
		}
		if !ok || got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
	for _, text := range []string{"9-5", "summer", "Apr-Oct 09:00-17:00", "Mo 09:00", "09:70-10:00", "Mo-Fr 9am-5pm", ";"} {
		if _, ok := parseHours(text); ok {
			t.Errorf("%q was read", text)
		}
	}
}
