//go:build !linux

package runner

func expectHeap(int64) {}
