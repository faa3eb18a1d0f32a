package mesh

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// AtLevel returns a Dyadic mesh's interval in cells of a level that is no coarser.
func (m *Mesh) AtLevel(level int) (Mesh, error) {
	if level == m.Level && m.Step > 0 {
		return *m, nil
	}
	return dyadicBetween(level, m.Lo, m.Hi)
}

// dyadicBetween returns the mesh of a level on [lo, hi], whose ends are multiples of its step.
func dyadicBetween(level int, lo, hi float64) (Mesh, error) {
	a, b := math.Ldexp(lo, level), math.Ldexp(hi, level)
	if a < -MaxIndex || b > MaxIndex {
		return Mesh{}, fault.Cause(fault.TooLarge, "[%v, %v] at level %d has cell indices outside ±2^53", lo, hi, level)
	}
	return NewDyadic(level, int(a), int(b))
}

// Split returns the mesh with each cell cut in 2^levels, or in as many parts as float64 can tell apart.
func (m *Mesh) Split(levels int) (Mesh, error) {
	if levels > 2*MaxLevel || math.Ldexp(float64(m.N), levels) > MaxIndex {
		return Mesh{}, fault.Cause(fault.TooLarge, "%d·2^%d cells; cell indices must stay within ±2^53", m.N, levels)
	}
	part := math.Ldexp(1, -levels)
	switch m.Kind {
	case Dyadic:
		return m.AtLevel(m.Level + levels)
	case Uniform:
		fine := *m
		fine.N, fine.First, fine.Step = m.N<<levels, m.First<<levels, m.Step*part
		if fine = fine.simplest(); math.Ldexp(math.Abs(float64(m.First)), levels) <= MaxIndex && (fine.Kind == Dyadic || fine.resolved()) {
			return fine, nil
		}
	}
	if err := checkListed(m.N << levels); err != nil {
		return Mesh{}, err
	}
	coarse := *m // a copy, so that a mesh with a formula stays off the heap
	fine, _, err := withoutCollapsed(tabulate(m.N<<levels, func(i int) float64 {
		cell := i >> levels
		if cell == coarse.N {
			return coarse.Hi
		}
		left := coarse.Break(cell)
		return left + float64(float64(i-cell<<levels)*part*(coarse.Break(cell+1)-left))
	}))
	return fine.computedAt(m.formerScale()), err
}

// Image is a transformed mesh. Collapsed lists the cells that rounding collapsed to zero width, which the mesh leaves out.
// They are numbered in the image's order.
type Image struct {
	Mesh
	Collapsed []int
}

func whole(m Mesh, err error) (Image, error) { return Image{Mesh: m}, err }

// Translate returns the mesh moved right by a whole number. A Dyadic mesh of negative level stays Dyadic only if k is
// a whole number of its cells.
func (m *Mesh) Translate(k int) (Image, error) {
	if k < -MaxIndex || k > MaxIndex {
		return Image{}, fault.Cause(fault.TooLarge, "a shift of %d is outside ±2^53", k)
	}
	if cells := math.Ldexp(float64(k), m.Level); m.Kind == Dyadic && cells == math.Trunc(cells) {
		if math.Abs(cells) > 2*MaxIndex {
			return Image{}, fault.Cause(fault.TooLarge, "a shift of %d at level %d takes cell indices outside ±2^53", k, m.Level)
		}
		return whole(NewDyadic(m.Level, m.First+int(cells), m.First+m.N+int(cells)))
	}
	return m.Map(func(x float64) float64 { return x + float64(k) }, 1)
}

// Dilate returns the mesh with every breakpoint divided by 2^d.
func (m *Mesh) Dilate(d int) (Image, error) {
	if d < -MaxLevel || d > MaxLevel {
		return Image{}, fault.Cause(fault.TooLarge, "a change of %d levels is outside ±%d", d, MaxLevel)
	}
	if m.Kind == Dyadic {
		return whole(NewDyadic(m.Level+d, m.First, m.First+m.N))
	}
	s := Pow2(-d)
	return m.Map(func(x float64) float64 { return x * s }, s)
}

// Map returns the image of the mesh under an affine map of the given slope. A negative slope reverses the cells.
func (m *Mesh) Map(affine func(float64) float64, slope float64) (Image, error) {
	if m.N == 0 {
		return whole(*m, nil)
	}
	at := func(i int) float64 {
		if slope < 0 {
			i = m.N - i
		}
		return affine(m.Break(i)) + 0 // adding zero turns −0 into 0
	}
	if !m.Listed() {
		image := Mesh{Kind: Uniform, N: m.N, First: m.First, Origin: affine(m.Origin) + 0, Step: m.Step * math.Abs(slope), Lo: at(0), Hi: at(m.N)}
		if slope < 0 {
			image.First = -m.First - m.N
		}
		if image = image.simplest(); image.Kind == Dyadic || image.resolved() {
			return whole(image, nil)
		}
	}
	image, collapsed, err := dropCollapsed(m.N, at)
	return Image{image.computedAt(max(math.Abs(slope)*m.formerScale(), math.Abs(affine(0)))), collapsed}, err
}

// Clip returns the part of the mesh between lo and hi. An end within rounding of a breakpoint leaves no sliver.
func (m *Mesh) Clip(lo, hi float64) (Mesh, error) {
	lo, hi = max(lo, m.Lo), min(hi, m.Hi)
	if m.N == 0 || lo >= hi {
		return Mesh{}, nil
	}
	window := classify([]float64{lo, hi})
	return merge(m, &window, Second, Leeway{})
}
