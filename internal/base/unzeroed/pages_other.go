//go:build !linux

package unzeroed

func adviseHugePages([]byte) {}
