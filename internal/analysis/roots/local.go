package roots

import (
	"github.com/piecewisepoly/piecewise/internal/analysis/difference"
	"github.com/piecewisepoly/piecewise/internal/analysis/noise"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/core"
)

// LocalMaxima returns the places and values at which f rises and then falls, both by more than noise, in order.
func LocalMaxima(op string, f *core.Func) (xs, ys []float64) {
	return newSearch(difference.MinusLevel(op, f, 0)).checked(op).localExtrema(op, upward)
}

// LocalMinima is like [LocalMaxima] for the minima.
func LocalMinima(op string, f *core.Func) (xs, ys []float64) {
	return newSearch(difference.MinusLevel(op, f, 0)).checked(op).localExtrema(op, downward)
}

func (s *search) localExtrema(op string, direction float64) (xs, ys []float64) {
	estimate := s.estimateNoise()
	capacity := s.blocks.EstimateCapacity(func(b parallel.Block) int {
		trial := peakFinder{direction: direction}
		s.withNoise(estimate, b, func(w *worker, window *noise.Window) {
			w.sampled = w.criticalPoints(window, w.sampled)
			trial.addAll(w.sampled)
		})
		return len(trial.xs)
	})
	peaks := peakFinder{direction: direction, xs: make([]float64, 0, capacity), ys: make([]float64, 0, capacity)}
	s.streamCriticalPoints(estimate, peaks.addAll)
	peaks.finishPeak()
	if len(peaks.xs) == 0 {
		return nil, nil
	}
	xs, ys = releaseSpare(peaks.xs), releaseSpare(peaks.ys)
	for i, y := range ys {
		ys[i] = finite.Result(op, y/s.Scale())
	}
	return xs, ys
}

// streamCriticalPoints passes those of each block to visit, in order.
func (s *search) streamCriticalPoints(estimate *noise.Estimate, visit func([]criticalPoint)) {
	parallel.Stream(s.blocks, 0, func(b parallel.Block, points *[]criticalPoint) {
		s.withNoise(estimate, b, func(w *worker, window *noise.Window) { *points = w.criticalPoints(window, *points) })
	}, func(points *[]criticalPoint) { visit(*points) })
}

// criticalPoint is a stationary point, a breakpoint, or one side of a jump. Between two of them the graph is monotone.
type criticalPoint struct {
	point
	noise     float64
	isBreak   bool
	inherited bool // part of the noise is
}

// criticalPoints returns those of a window's block, in order. It reuses the memory of buffer.
func (w *worker) criticalPoints(window *noise.Window, buffer []criticalPoint) []criticalPoint {
	m, points := window.Mesh(), buffer[:0]
	if buffer == nil {
		points = make([]criticalPoint, 0, 2*(window.To-window.From))
	}
	for i := window.From; i < window.To; i++ {
		c := window.Cell(i)
		start := criticalPoint{point{m.Break(i), c.Left}, c.Noise, true, c.Inherited > 0}
		if y, ok := window.Corner(i); ok {
			start.y = y
		} else if !window.IsJump(i) {
			// Both cells give the value here, so take it from the less noisy.
			if before := window.Cell(i - 1); before.Noise < c.Noise {
				start.y, start.noise = before.Right, before.Noise
			}
		}
		points = append(points, start)
		w.eachStationaryPoint(m, i, window.Row(w.row, i), func(p point) {
			points = append(points, criticalPoint{p, c.Noise, false, c.Inherited > 0})
		})
		if window.IsJump(i + 1) {
			points = append(points, criticalPoint{point{m.Break(i + 1), c.Right}, c.Noise, true, c.Inherited > 0})
		}
	}
	return points
}
