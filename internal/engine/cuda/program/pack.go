package program

// Pack returns the kernels for packed rows of width own, and a second function with rows of width other.
func Pack(own, other int) Program {
	return specialised("pack.cu", "WIDTH=%d OWN=%d", max(own, other), own)
}
