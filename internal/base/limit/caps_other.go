//go:build !linux

package limit

func processCaps() []processCap { return nil }
