package roots

// InBlocksOf sets the length of f's blocks, and returns f.
func (f *Function) InBlocksOf(length int) *Function {
	f.blockLength = length
	return f
}
