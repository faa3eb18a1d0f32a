package approx

import "slices"

// packed holds pieces until their number and width are known, in chunks that are never moved.
// Each is its left end, the length of its row, and the row.
type packed struct{ chunks [][]float64 }

func (p *packed) add(lo float64, row []float64) {
	const mostInChunk = 64
	n, size := len(p.chunks), 2+len(row)
	if n == 0 || cap(p.chunks[n-1])-len(p.chunks[n-1]) < size {
		// Grow hands over all of the memory that it takes.
		p.chunks, n = append(p.chunks, slices.Grow([]float64(nil), size*min(1+4*n, mostInChunk))), n+1
	}
	p.chunks[n-1] = append(append(p.chunks[n-1], lo, float64(len(row))), row...)
}

// all yields the left end and the row of each piece.
func (p *packed) all(yield func(lo float64, row []float64) bool) {
	for _, chunk := range p.chunks {
		for len(chunk) > 0 {
			end := 2 + int(chunk[1])
			if !yield(chunk[0], chunk[2:end]) {
				return
			}
			chunk = chunk[end:]
		}
	}
}
