//go:build !amd64

package simd

func accelerated() []*kernelSet { return nil }
