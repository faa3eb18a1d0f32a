package cpu

import (
	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

// filtering is one call of Recur. Each line is split into tiles, and the last is padded from the extension. Side 0 runs
// forward and side 1 backward. Each numbers the tiles in its own direction, and the lead's tiles come before number 0.
type filtering struct {
	engine.Recurrence
	dst, src              []float64
	lines                 engine.Lines
	origin, across, along int
	tile, tiles, leading  int // the samples of a tile, and the tiles of a line and of its lead
}

// Recur implements engine.Engine. Lines of several tiles take three steps: find each tile's final state from a zero
// initial state, propagate the states along the line, and filter each tile from its true initial state.
func (Engine) Recur(dst, src engine.Rows, lines engine.Lines, r engine.Recurrence) error {
	f := &filtering{Recurrence: r, dst: dst.Host, src: src.Host, lines: lines, tile: min(lines.Len, filterTile)}
	f.origin, f.across, f.along = lines.Layout(r.Reversed)
	f.tiles, f.leading = parallel.Chunks(lines.Len, f.tile), parallel.Chunks(r.Lead, f.tile)
	if f.tiles == 1 {
		f.eachTile(0, 1, true, func(w *filterScratch, line, _ int, x, y []float64) {
			f.filter(y, x, func(side int) filterState { return f.entering(w, line, side) })
		})
		return nil
	}
	length := f.leading + f.tiles
	states := make([]filterState, lines.Count*f.Sides()*length)
	sequence := func(line, side int) []filterState { return states[(line*f.Sides()+side)*length:][:length] }
	number := func(tile, side int) int { return f.leading + tile + side*(f.tiles-1-2*tile) }
	f.eachTile(-f.leading, f.tiles+f.leading*(f.Sides()-1), false, func(w *filterScratch, line, tile int, x, _ []float64) {
		for side := range f.Sides() {
			if k := number(tile, side); k >= 0 && k < length {
				sequence(line, side)[k] = f.finalState(x, w.unused[:], side)
			}
		}
	})
	parallel.For(lines.Count, parallel.Grain(length*f.Order*f.Order), func(from, to int) {
		for line := from; line < to; line++ {
			for side := range f.Sides() {
				all := sequence(line, side)
				f.carry(all[f.leading:], f.start(line, f.carry(all[:f.leading], filterState{})))
			}
		}
	})
	f.eachTile(0, f.tiles, true, func(_ *filterScratch, line, tile int, x, y []float64) {
		f.filter(y, x, func(side int) filterState { return sequence(line, side)[number(tile, side)] })
	})
	return nil
}

// filter writes the outputs of one tile, given its initial state on each side.
func (f *filtering) filter(y, x []float64, entering func(side int) filterState) {
	if f.TwoSided {
		floats.ScaleTo(y, f.Direct, x)
	} else {
		clear(y)
	}
	for side := range f.Sides() {
		s := entering(side)
		s.sweep(f.System, y, x, side)
	}
}

// finalState returns a tile's final state from a zero initial state. Samples more than Reach from the end have decayed
// and are skipped, unless one is not finite.
func (f *filtering) finalState(x, unused []float64, side int) (s filterState) {
	if far := len(x) - f.Reach; f.Reach > 0 && far > 0 {
		if finite.Is(floats.Sum(x[side*f.Reach:][:far])) {
			x = x[(1-side)*far:][:f.Reach]
		}
	}
	s.sweep(f.System, unused, x, side)
	return s
}

// carry replaces each tile's finalState with its true initial state, starting from s. It returns the state after the last
// tile.
func (f *filtering) carry(states []filterState, s filterState) filterState {
	for k, own := range states {
		states[k], s = s, s.times(f.Power(logFilterTile), f.Order)
		floats.Add(s[:], own[:])
	}
	return s
}

// start returns a line's initial state, given the state after its lead.
func (f *filtering) start(line int, s filterState) filterState {
	if f.Given.Len > 0 {
		origin, across, along := engine.Lines{Count: f.lines.Count, Len: f.Order, Columns: f.lines.Columns}.Layout(f.Reversed)
		for k := range f.Order {
			s[k] = f.Given.Host[origin+line*across+k*along]
		}
	}
	if f.Start == nil {
		return s
	}
	return s.times(f.Start, f.Order)
}

// entering returns the initial state of a line of one tile, whose lead is at most two tiles long.
func (f *filtering) entering(w *filterScratch, line, side int) filterState {
	var s filterState
	x, first := w.lead[:f.Lead], -f.Lead
	if side == 1 {
		first = f.lines.Len
	}
	for j := range x {
		x[j] = f.src[f.origin+line*f.across+f.Extension.Index(first+j, f.lines.Len)*f.along]
	}
	s.sweep(f.System, w.unused[:], x, side)
	return f.start(line, s)
}
