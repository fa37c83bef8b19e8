package people

import "sync/atomic"

// recentTexts keeps texts about the profiles that were last asked for, since wording one takes as long as the rest of a prompt,
// and every run of a study asks for the same ones. It is safe for concurrent use.
type recentTexts [1 << 14]atomic.Pointer[profileText]

type profileText struct {
	profile int
	text    string
}

func (r *recentTexts) of(profile int, word func() string) string {
	slot := &r[profile%len(r)]
	known := slot.Load()
	if known == nil || known.profile != profile {
		known = &profileText{profile, word()}
		slot.Store(known)
	}
	return known.text
}

// poolTexts are shared by a pool's populations, whatever their seed and size.
type poolTexts struct {
	personas [2]recentTexts // of agents who live anywhere, and of those who are settled
	json     recentTexts
}
