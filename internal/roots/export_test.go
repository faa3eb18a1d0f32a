package roots

// InBlocksOf returns f with blocks of the given length.
func (f Function) InBlocksOf(length int) *Function {
	f.blockLength = length
	return &f
}
