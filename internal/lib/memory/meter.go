package memory

// A Meter follows something that grows in small steps. The zero value is ready to use.
type Meter struct{ bytes, cleared int64 }

// Add is [Need] for one step, and is cheap enough for each row of a file. It keeps room for a slice to be copied as it grows.
func (m *Meter) Add(bytes int) error {
	const stride = 1 << 20
	if m.bytes += int64(bytes); m.bytes < m.cleared+stride {
		return nil
	}
	m.cleared = m.bytes
	return Need(int64(bytes) + stride + m.bytes/4)
}
