package program

// Pack returns the kernels on packed rows of one width, which meet the rows of a function of another.
func Pack(own, other int) Program {
	return specialised("pack.cu", "WIDTH=%d OWN=%d", max(own, other), own)
}
