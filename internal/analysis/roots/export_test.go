package roots

import (
	"github.com/piecewisepoly/piecewise/internal/analysis/difference"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/core"
)

// ClearBlocks counts the blocks of the given length that are cut with no estimate of the noise.
func ClearBlocks(length int, f *core.Func) (count int) {
	s := newSearch(difference.MinusLevel("test", f, 0))
	s.blocks = parallel.NewBlocks(f.Len(), length)
	clearance, ok := s.clearance()
	for index := range s.blocks.Count() {
		if ok && s.getWorker().cutClear(s, s.blocks.At(index), clearance) {
			count++
		}
	}
	return count
}

// ResultsInBlocksOf runs every search on f − level in blocks of the given length, and returns the results by name.
func ResultsInBlocksOf(length int, f *core.Func, level float64) map[string]any {
	const op = "test"
	s := newSearch(difference.MinusLevel(op, f, level))
	s.blocks = parallel.NewBlocks(f.Len(), length)
	roots, _ := s.findZeroSet(keepRoots)
	_, plateaus := s.findZeroSet(keepPlateaus)
	xs, ys := s.localExtrema(op, upward)
	x, y := s.extremum(downward, withCorners)
	byBlock, count := s.cutBySign()
	m, negative := s.meshOfParts(op, byBlock, count), []bool{}
	for _, found := range byBlock {
		negative = append(negative, found.negative...)
	}
	parts := []any{m.Breaks(), negative}
	return map[string]any{
		"roots": roots, "plateaus": plateaus, "maxima": [][]float64{xs, ys}, "minimum": []float64{x, y}, "parts": parts,
		"jumps": findJumps[struct{ X, Left, Right float64 }](op, s),
	}
}
