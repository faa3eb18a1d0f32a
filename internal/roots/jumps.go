package roots

import "slices"

// Jumps returns what found makes of each breakpoint at which f jumps, the bounds included.
// A side within noise of zero is 0.
func Jumps[T any](f *Function, found func(x, left, right float64) T) []T {
	s := f.survey()
	return slices.Concat(gather(f, func(w *worker, from, to int) (jumps []T) {
		if to == f.Mesh.N {
			to++
		}
		for i := from; i < to; i++ {
			if s.joints[i] != jump {
				continue
			}
			var left, right float64
			before, after := s.signs(w, i)
			if before != 0 {
				left = s.cells[i-1].right / f.unit()
			}
			if after != 0 {
				right = s.cells[i].left / f.unit()
			}
			if before != 0 || after != 0 {
				jumps = append(jumps, found(f.Mesh.Break(i), left, right))
			}
		}
		return jumps
	})...)
}
