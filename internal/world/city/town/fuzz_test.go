package town

import (
	"encoding/binary"
	"math"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

func FuzzHours(f *testing.F) {
	f.Add("Mo-Fr 08:00-12:00, 13:00-02:30; PH off; Sa sunrise-sunset")
	f.Add("24/7")
	f.Fuzz(func(t *testing.T, text string) {
		open, ok := parseHours(text)
		if padded, same := parseHours(" " + text + "\t"); padded != open || same != ok {
			t.Fatal("spaces around it change it")
		}
		for _, halves := range open {
			if halves>>48 != 0 {
				t.Fatalf("a day has over 48 half hours: %b", halves)
			}
		}
	})
}

func checkExtract(t *testing.T, content []byte) {
	x, err := decode(t.Context(), content)
	for i := 0; err == nil && i < len(x.nodes); i++ {
		if n := x.nodes[i]; !(math.Abs(n.lat) <= 90 && math.Abs(n.lon) <= 180) || i > 0 && n.id <= x.nodes[i-1].id {
			t.Fatalf("node %d is %v", i, n)
		}
	}
	if town, err := Read(t.Context(), "map", content); err == nil {
		for _, streets := range town.Streets {
			if reached(streets, false) != len(streets.Nodes) {
				t.Fatal("some streets cannot be reached")
			}
		}
	} else if !strings.HasPrefix(err.Error(), "map: ") {
		t.Fatal(err)
	}
}

func FuzzXML(f *testing.F) {
	f.Add(load(f, "testdata/village.osm"))
	f.Fuzz(checkExtract)
}

// FuzzPBF tries its input as a file, and as the one block of a file.
func FuzzPBF(f *testing.F) {
	field := func(number protowire.Number, value string) string {
		return string(protowire.AppendString(protowire.AppendTag(nil, number, protowire.BytesType), value))
	}
	file := func(block string) []byte {
		body := field(1, block)
		header := protowire.AppendVarint([]byte(field(1, "OSMData")+"\x18"), uint64(len(body)))
		return append(append(binary.BigEndian.AppendUint32(nil, uint32(len(header))), header...), body...)
	}
	block := field(1, field(1, "")+field(1, "highway")+field(1, "residential")) + field(2,
		field(2, field(1, "\x02\x02")+field(8, "\x00\xff\xff\x03")+field(9, "\x00\x00")+field(10, "\x01\x02\x00\x00"))+
			field(3, "\x08\x01"+field(2, "\x01")+field(3, "\x02")+field(8, "\x02\x02"))+
			field(4, "\x08\x01"+field(8, "\x00")+field(9, "\x02")+field(10, "\x01")))
	if _, err := Read(f.Context(), "seed", file(block)); err != nil {
		f.Fatal(err)
	}
	f.Add([]byte(block))
	f.Add(file(block))
	f.Fuzz(func(t *testing.T, content []byte) {
		checkExtract(t, content)
		checkExtract(t, file(string(content)))
	})
}
