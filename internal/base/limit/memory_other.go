//go:build !linux && !darwin

package limit

func machineMemory() int64 { return assumedMemory }
