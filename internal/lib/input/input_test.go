package input

import (
	"crypto/sha256"
	"strings"
	"testing"
)

func TestAFileIsTheSameInMemoryAndInPlace(t *testing.T) {
	const text = "a,b\n1,2\n"
	for _, file := range []*File{Of([]byte(text)), InPlace(strings.NewReader(text), int64(len(text)))} {
		start, _ := file.Start(3)
		whole, err := file.Bytes()
		if err != nil || string(start) != "a,b" || string(whole) != text || file.Sum() != sha256.Sum256([]byte(text)) {
			t.Errorf("got %q, %q and %x: %v", start, whole, file.Sum(), err)
		}
	}
	if _, err := InPlace(strings.NewReader(text), 99).Bytes(); err == nil {
		t.Error("a file that had been cut short was read")
	}
}
