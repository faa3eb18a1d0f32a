package roots

// Jumps returns what found makes of each breakpoint at which f jumps, the bounds included.
// A side within noise of zero is 0.
func Jumps[T any](f *Function, found func(x, left, right float64) T) []T {
	s := f.survey()
	// Each block fills its own part of one slice. A jump between two zeros is none, and leaves a hole.
	_, count := f.blocks()
	starts := make([]int, count+1)
	for index := range count {
		starts[index+1] = starts[index]
		for i, end := s.breakpoints(f.block(index)); i < end; i++ {
			if s.joint(i) == jump {
				starts[index+1]++
			}
		}
	}
	all := make([]T, starts[count])
	parts := gather(f, func(w *worker, b block) []T {
		if starts[b.index] == starts[b.index+1] {
			return nil
		}
		v, jumps := s.window(w, b), all[starts[b.index]:][:0]
		for i, end := s.breakpoints(b); i < end; i++ {
			if s.joint(i) != jump {
				continue
			}
			var left, right float64
			before, after := v.signs(i)
			if before != 0 {
				left = v.cell(i-1).right / f.unit()
			}
			if after != 0 {
				right = v.cell(i).left / f.unit()
			}
			if before != 0 || after != 0 {
				jumps = append(jumps, found(f.Mesh.Break(i), left, right))
			}
		}
		return jumps
	})
	all = all[:0]
	for _, jumps := range parts {
		all = append(all, jumps...)
	}
	if len(all) == 0 {
		return nil
	}
	return all
}

// breakpoints returns the range of those on the left of a block's cells. The last block has the upper bound too.
func (f *Function) breakpoints(b block) (from, to int) {
	if b.to == f.Mesh.N {
		return b.from, b.to + 1
	}
	return b.from, b.to
}
