//go:build !linux

package engine

func expectHeap(int64) {}
