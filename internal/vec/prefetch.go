package vec

import "unsafe"

// Prefetch starts bringing a value into the cache, where it can, and does not wait for it.
func Prefetch[T any](value *T) { prefetch(unsafe.Pointer(value)) }
