package store

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/core/inherited"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// SciPy's PPoly of degree d is Σ_n c[d−n, i]·(x − x[i])^n between x[i] and x[i+1].

const (
	savezHint = "save a PPoly p with numpy.savez(path, c=p.c, x=p.x)"
	// sciPyTolerance is the share of a function's size by which SciPy's values may differ from ours.
	sciPyTolerance = 1e-9
	// splitTolerance is the tighter tolerance that applies once cells have to be split anyway.
	splitTolerance = 1e-13
	maxSplits      = 6
)

func writeNPZ(op string, w io.Writer, original *core.Func) error {
	f := *original
	if f.Len() == 0 {
		f = core.Zero(op, mesh.Mesh{N: 1, Step: 1, Hi: 1}, f.Degree()).WithOutside(f.Outside()) // a PPoly needs a cell
	}
	// Powers lose digits on an oscillating cell. Its halves hold the same function, and oscillate less.
	loss, local := lossInPowers(op, &f)
	for splits := 0; splits < maxSplits && (local > sciPyTolerance || splits > 0 && local > splitTolerance); splits++ {
		f = f.Upscale(op, 1).WithOutside(f.Outside())
		loss, local = lossInPowers(op, &f)
	}
	if loss > sciPyTolerance {
		return fault.Cause(fault.TooLarge, "SciPy's powers of degree %d cannot hold the function to %g of its size, "+
			"even with each cell cut in %d; save as .ppoly or .json", f.Degree(), sciPyTolerance, 1<<maxSplits)
	}
	if err := limit.Values(f.Len(), f.Width()+1); err != nil {
		return err
	}
	x := f.Mesh().Breaks()
	c, err := toSciPy(f.Host(op), x)
	if err != nil {
		return err
	}
	return writeArchive(w, c, x, archiveComment(op, f))
}

// commentPieces is the most pieces of inherited error that are sure to fit in the 64 KiB of an archive's comment.
const commentPieces = 480

// archiveComment returns f's traits as JSON. They cannot be arrays, because PPoly(**numpy.load(path)) would refuse those.
func archiveComment(op string, f core.Func) string {
	if e := f.Inherited(); e != nil {
		var lost inherited.Builder
		host, gains := f.OnHost(op), roundingInPowers(f.Width())
		for i := range f.Len() {
			size := 0.0
			for k, c := range host.Row(i) {
				size += gains[k] * math.Abs(c)
			}
			lost.Add(f.Mesh().Lo, f.Mesh().Break(i+1), inherited.InCell(size, 0, f.Mesh().Width(i)))
		}
		f = f.WithInherited(inherited.Sum(e, lost.Error()).Coarsened(commentPieces))
	}
	text := fmt.Appendf(nil, `%s, "version": %d, `, commentStart, newestVersion)
	return string(append(appendTraits(text, &f, " "), '}'))
}

const commentStart = `{"format": "` + jsonFormat + `"`

// withComment returns f with the traits in its archive's comment. Without them it is known only on its interval.
func withComment(f core.Func, comment string) (core.Func, error) {
	if f = f.WithOutside(engine.Unknown); !strings.HasPrefix(comment, commentStart) {
		return f, nil
	}
	var stored struct {
		Version int64
		traits
	}
	if err := json.Unmarshal([]byte(comment), &stored); err != nil {
		return f, fault.Cause(fault.Damaged, "the archive's comment: %w", err)
	}
	if err := checkVersion(stored.Version); err != nil {
		return f, err
	}
	return stored.applied(f)
}

// toSciPy returns PPoly's c, in C order, for the Legendre rows between the breakpoints x.
func toSciPy(values, x []float64) ([]float64, error) {
	cells := len(x) - 1
	width := len(values) / cells
	table := legendre.ToPowers(width)
	allowed := sciPyTolerance * max(slices.Max(values), -slices.Min(values))
	c, powers := make([]float64, len(values)), make([]float64, width)
	for i := range cells {
		row := values[i*width : (i+1)*width]
		table.Apply(powers, row, 1)
		// SciPy forms the powers of the width in the same way, and one that overflows spoils even a zero term.
		h, scale, lost := x[i+1]-x[i], 1.0, 0.0
		for n, term := range powers {
			stored := term / scale
			if scale < 0x1p-1022 || math.IsInf(stored, 0) {
				stored = 0
			}
			lost += math.Abs(stored*scale - term)
			c[(width-1-n)*cells+i] = stored
			scale *= h
		}
		if !(lost <= allowed) {
			return nil, fault.Cause(fault.TooLarge, "SciPy's powers of degree %d leave the range of float64 on the cell [%v, %v]; "+
				"rescale with Stretch or MulScalar, or save as .ppoly or .json", width-1, x[i], x[i+1])
		}
	}
	return c, nil
}

// lossInPowers estimates the error of writing f in powers, as a share of its size. An approximation is accurate relative
// to each cell, so for one of those, local is the worst share of a cell's own size.
func lossInPowers(op string, f *core.Func) (loss, local float64) {
	values, gains := f.Host(op), roundingInPowers(f.Width())
	size := max(slices.Max(values), -slices.Min(values), math.SmallestNonzeroFloat64)
	for row := range slices.Chunk(values, f.Width()) {
		lost := 0.0
		for k, v := range row {
			lost += gains[k] * (math.Abs(v) / size)
		}
		loss = max(loss, lost)
		if own := legendre.SumAbs(row); own > 0x1p-900 && f.Inherited() != nil {
			local = max(local, lost*(size/own))
		}
	}
	return loss, max(loss, local)
}

// roundingInPowers returns the error to expect from writing each Legendre polynomial in powers and summing them.
// The sizes of its terms add up to its value at t = 2.
func roundingInPowers(width int) []float64 {
	gains, unit := make([]float64, width), make([]float64, width)
	unit[width-1] = 1
	for k := range gains {
		gains[k] = 0x1p-51 * legendre.Eval(unit[width-1-k:], 2)
	}
	return gains
}

func decodeNPZ(r io.ReaderAt, size int64) (core.Func, error) {
	c, x, comment, err := readArchive(r, size)
	if err != nil {
		return core.Func{}, err
	}
	f, err := fromSciPy(c, x)
	if err == nil {
		f, err = withComment(f, comment)
	}
	return f, asDamaged(err, fault.Invalid)
}

// checkSciPyShapes refuses arrays that are not those of a PPoly with scalar values.
func checkSciPyShapes(c, x []int) error {
	switch {
	case len(x) != 1 || x[0] < 2:
		return fault.Cause(fault.Damaged, "x has shape %v, but must list at least 2 breakpoints", x)
	case len(c) > 2:
		return fault.Cause(fault.Damaged, "c has shape %v, with trailing dimensions, but a Poly has scalar values; "+
			"save one component, such as c[:, :, 0]", c)
	case len(c) < 2 || c[0] == 0 || c[1] != x[0]-1:
		return fault.Cause(fault.Damaged, "c has shape %v, but %d breakpoints need [degree+1 %d]", c, x[0], x[0]-1)
	}
	return legendre.CheckDegree(c[0] - 1)
}

// fromSciPy leaves out the cells of no width, which repeated knots give, and turns descending breakpoints round.
func fromSciPy(c npyArray, x []float64) (core.Func, error) {
	cells, width := len(x)-1, c.shape[0]
	descending := x[cells] < x[0]
	for i, v := range x {
		if !finite.Is(v) {
			return core.Func{}, fault.Cause(fault.Damaged, "x[%d] is %v", i, v)
		}
		if i > 0 && v != x[i-1] && (v < x[i-1]) != descending {
			return core.Func{}, fault.Cause(fault.Damaged, "x must be sorted, but x[%d] is %v after %v", i, v, x[i-1])
		}
	}
	breaks := slices.Compact(slices.Clone(x))
	if descending {
		slices.Reverse(breaks)
	}
	if len(breaks) == 1 {
		return core.Func{}, fault.Cause(fault.Damaged, "every breakpoint in x is %v", x[0])
	}
	m, err := mesh.FromBreaks(breaks)
	if err != nil {
		return core.Func{}, err
	}
	values := make([]float64, 0, m.N*width)
	for i := range cells {
		if descending {
			i = cells - 1 - i
		}
		if x[i+1] == x[i] {
			continue
		}
		// A power of the width may leave the range of float64 although the term does not.
		fraction, exponent := math.Frexp(x[i+1] - x[i])
		scale := 1.0
		for n := range width {
			stored := c.at(width-1-n, i)
			if !finite.Is(stored) {
				return core.Func{}, fault.Cause(fault.Damaged, "c[%d, %d] is %v", width-1-n, i, stored)
			}
			leading, shift := math.Frexp(stored)
			values = append(values, math.Ldexp(leading*scale, shift+n*exponent))
			scale *= fraction
		}
	}
	core.ConvertRows(values, legendre.FromPowers(width))
	if descending {
		core.ConvertRows(values, legendre.Reflect(width))
	}
	f, err := core.FromLegendre(m, values, width)
	if err != nil {
		return core.Func{}, fault.Cause(fault.TooLarge, "the function's values overflow float64")
	}
	return f, nil
}
