//go:build !amd64 || purego

package cpu

import (
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/fold"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// With no assembly, each of these leaves all the work to the plain loop that follows its call.

func evaluateVectors(_ *engine.Rows, _ []float64, _ *engine.Rows, _ *partTable, _ *mesh.Mesh, _ engine.Outside) (done int) {
	return 0
}

func applyVectors(_ []float64, _ int, _ *legendre.Table, _, _ strided, _ float64) (done int) {
	return 0
}

func pairRunVectors(_, _, _ []float64, _, _, _ int) bool                                { return false }
func (*filterState) sweepFused(_ *engine.System, _, _ []float64, _, _ int) bool         { return false }
func latticeVectors(_ []float64, _ *mesh.Mesh, _ int) (done int)                        { return 0 }
func divideVectors(_ []float64, _ int, _ []float64) (done int)                          { return 0 }
func (*cuts) findVectors(_, _ int, _ []float64, _ *mesh.Mesh, _ int) (done int)         { return 0 }
func (*cuts) restrictVectors(_, _ *engine.Rows, _ int, _ []float64) (done int)          { return 0 }
func streamed([]float64) int                                                            { return 0 }
func operateVectors(_ fold.Op, _, _, _ []float64) (done int)                            { return 0 }
func scaledAbsVectors(_ []float64, _ float64, _ []float64) (done int)                   { return 0 }
func addCompensatedVectors(_, _, _ []float64) (done int)                                { return 0 }
func sumVectors([]float64) (sum float64, done int)                                      { return 0, 0 }
func dotVectors(_, _ []float64, _ float64) (sum float64, done int)                      { return 0, 0 }
func dotRowsVectors(_ *[rowsAcross]float64, _ []float64, _ int, _ []float64) (done int) { return 0 }
func addRowsVectors(_, _, _ []float64, _ int, _ *[rowsDown]float64) (done int)          { return 0 }
func leadingBelow([]float64, float64) (count int)                                       { return 0 }
func hermiteVectors(_, _, _, _ []float64) (squares float64, done int)                   { return 0, 0 }
func tensorVectors(_ []float64, _ [][]float64, _ *Probe) (done int)                     { return 0 }
func combineVectors(_, _ []float64, _ int, _ []float64) (done int)                      { return 0 }
func weightedVectors(_, _, _ []float64, _, _ float64) (done int)                        { return 0 }
func largestVectors([]float64) (largest float64, done int)                              { return 0, 0 }
func chordVectors(_, _, _ []float64) (done int)                                         { return 0 }
func innerSlopeVectors(_, _, _ []float64) (done int)                                    { return 0 }
