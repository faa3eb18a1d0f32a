package roots

import (
	"github.com/piecewisepoly/piecewise/internal/analysis/difference"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/core"
)

// ResultsInBlocksOf runs every search on f − level in blocks of the given length, and returns the results by name.
func ResultsInBlocksOf(length int, f *core.Func, level float64) map[string]any {
	const op = "test"
	s := newSearch(difference.MinusLevel(op, f, level))
	s.blocks = parallel.NewBlocks(f.Len(), length)
	roots, _ := s.findZeroSet(keepRoots)
	_, plateaus := s.findZeroSet(keepPlateaus)
	xs, ys := s.localExtrema(op, upward)
	x, y := s.extremum(downward)
	byBlock, count := s.cutBySign()
	parts := make([]part, count)
	s.eachPart(byBlock, func(_ *worker, i int, p part) { parts[i] = p })
	return map[string]any{
		"roots": roots, "plateaus": plateaus, "maxima": [][]float64{xs, ys}, "minimum": []float64{x, y}, "parts": parts,
		"jumps": findJumps[struct{ X, Left, Right float64 }](op, s),
	}
}
