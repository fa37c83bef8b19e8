package engine

import (
	"sync"
	"sync/atomic"

	"github.com/throng/throng/internal/lib/fulltext"
)

// wordVectors keeps the vectors of the first texts that a study embeds without a model, since its runs share their personas.
// It is safe for concurrent use, and nobody may change a vector.
type wordVectors struct {
	known sync.Map
	count atomic.Int64
}

const mostWordVectors = 1 << 14

func (w *wordVectors) of(text string) []float32 {
	if vector, known := w.known.Load(text); known {
		return vector.([]float32)
	}
	vector := fulltext.Vector(text)
	if w.count.Add(1) <= mostWordVectors {
		w.known.Store(text, vector)
	}
	return vector
}
