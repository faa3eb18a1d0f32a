package cpu

import "github.com/piecewisepoly/piecewise/internal/basis/legendre"

// strided is a run of blocks of so many values each. Blocks may overlap, and the stride may be negative.
type strided struct {
	host                  []float64
	first, values, stride int
}

func (s *strided) from(block int) []float64 { return s.host[s.first+block*s.stride:] }

// applyTable writes the images of whole blocks to dst, end to end. For a linear table b is empty; for a bilinear one
// the scale is 1.
func applyTable(dst []float64, blocks int, table *legendre.Table, a, b strided, scale float64) {
	for j := applyVectors(dst, blocks, table, a, b, scale); j < blocks; j++ {
		if out := dst[j*len(table.Terms):]; b.values > 0 {
			table.ApplyPair(out, a.from(j), b.from(j))
		} else {
			table.Apply(out, a.from(j), scale)
		}
	}
}
