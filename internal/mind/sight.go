package mind

import "github.com/throng/throng/sim"

// withoutVision follows a model's name in the credit for what it could not see.
const withoutVision = " without vision"

// passOver leaves a batch of images to its kind's rule if the model cannot see,
// and reports whether it did.
func (m *Model) passOver(s *sim.Step, b sim.Batch) (bool, error) {
	if !b.Form().Visual {
		return false, nil
	}
	if sees, err := m.Sees(s.Context(), s.Index < m.Recorded); sees || err != nil {
		return false, err
	}
	b.Follow(0, b.Len())
	b.Credit(m.Name+withoutVision, nil)
	return true, nil
}
