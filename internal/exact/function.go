package exact

import (
	"math/big"
	"slices"
	"sort"
)

// Function is a piecewise polynomial, zero outside its breakpoints. Each cell's variable is x less its left end.
type Function struct {
	breaks []*big.Rat
	cells  []Polynomial
}

// New returns the function with the given polynomials in t, which runs from 0 to 1 across each cell.
func New(breaks []float64, rows [][]float64, basis func([]float64) Polynomial) Function {
	f := Function{breaks: Powers(breaks)}
	for i, row := range rows {
		f.cells = append(f.cells, basis(row).compose(whole(0), quo(whole(1), f.width(i))))
	}
	return f
}

func (f Function) width(i int) *big.Rat { return sub(f.breaks[i+1], f.breaks[i]) }

// after returns the polynomial just right of x, in the distance from x.
func (f Function) after(x *big.Rat) Polynomial {
	i := sort.Search(len(f.breaks), func(i int) bool { return f.breaks[i].Cmp(x) > 0 }) - 1
	if i < 0 || i >= len(f.cells) {
		return nil
	}
	return f.cells[i].shifted(sub(x, f.breaks[i]))
}

// before is like after for the polynomial just left of x.
func (f Function) before(x *big.Rat) Polynomial {
	i := sort.Search(len(f.breaks), func(i int) bool { return f.breaks[i].Cmp(x) >= 0 }) - 1
	if i < 0 || i >= len(f.cells) {
		return nil
	}
	return f.cells[i].shifted(sub(x, f.breaks[i]))
}

// At returns f(x), rounded once. The last cell is closed.
func (f Function) At(x float64) float64 {
	at := Rat(x)
	i := sort.Search(len(f.cells)-1, func(i int) bool { return f.breaks[i+1].Cmp(at) > 0 })
	if len(f.cells) == 0 || at.Cmp(f.breaks[0]) < 0 || at.Cmp(f.breaks[len(f.cells)]) > 0 {
		return 0
	}
	return Float(f.cells[i].at(sub(at, f.breaks[i])))
}

func build(breaks []*big.Rat, cell func(left *big.Rat) Polynomial) Function {
	slices.SortFunc(breaks, (*big.Rat).Cmp)
	f := Function{breaks: slices.CompactFunc(breaks, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 })}
	for i := 0; i+1 < len(f.breaks); i++ {
		f.cells = append(f.cells, cell(f.breaks[i]))
	}
	return f
}

func (f Function) each(change func(Polynomial) Polynomial) Function {
	g := Function{breaks: f.breaks}
	for _, p := range f.cells {
		g.cells = append(g.cells, change(p))
	}
	return g
}

// Add returns f + g.
func (f Function) Add(g Function) Function {
	return build(slices.Concat(f.breaks, g.breaks), func(x *big.Rat) Polynomial { return f.after(x).plus(g.after(x)) })
}

// Mul returns f·g.
func (f Function) Mul(g Function) Function {
	return build(slices.Concat(f.breaks, g.breaks), func(x *big.Rat) Polynomial { return f.after(x).product(g.after(x)) })
}

// Scale returns c·f.
func (f Function) Scale(c float64) Function {
	return f.each(func(p Polynomial) Polynomial { return p.times(Rat(c)) })
}

// Restrict returns f on [lo, hi], and zero elsewhere.
func (f Function) Restrict(lo, hi float64) Function {
	return f.Mul(New([]float64{lo, hi}, [][]float64{{1}}, Powers))
}

// Move returns f((x − shift)/stretch).
func (f Function) Move(stretch, shift float64) Function {
	s, a := Rat(stretch), Rat(shift)
	var breaks []*big.Rat
	for _, x := range f.breaks {
		breaks = append(breaks, add(mul(x, s), a))
	}
	side := f.after
	if stretch < 0 {
		side = f.before
	}
	return build(breaks, func(x *big.Rat) Polynomial { return side(quo(sub(x, a), s)).compose(whole(0), quo(whole(1), s)) })
}

// D returns the derivative inside each cell.
func (f Function) D() Function { return f.each(Polynomial.derivative) }

// Antiderivative returns the integral from the left end, on the same cells.
func (f Function) Antiderivative() Function {
	g := f.each(Polynomial.antiderivative)
	for i := 1; i < len(g.cells); i++ {
		g.cells[i][0] = g.cells[i-1].at(f.width(i - 1))
	}
	return g
}

// Integral returns the integral over the line, rounded once.
func (f Function) Integral() float64 {
	sum := new(big.Rat)
	for i, p := range f.cells {
		sum.Add(sum, p.antiderivative().at(f.width(i)))
	}
	return Float(sum)
}

// Convolution returns f∗g. A function is a sum of truncated powers (x−a)₊^m/m!, weighted by the jumps of its
// derivatives, and two of those convolve to (x−a−b)₊^(m+n+1)/(m+n+1)!.
func (f Function) Convolution(g Function) Function {
	starting := map[string]Polynomial{}
	var breaks []*big.Rat
	jumpsF, jumpsG := f.jumps(), g.jumps()
	for i, a := range f.breaks {
		for j, b := range g.breaks {
			at := add(a, b)
			breaks = append(breaks, at)
			starting[at.String()] = starting[at.String()].plus(append(zeros(1), jumpsF[i].product(jumpsG[j])...))
		}
	}
	var running Polynomial
	previous := new(big.Rat)
	return build(breaks, func(x *big.Rat) Polynomial {
		running, previous = running.shifted(sub(x, previous)).plus(byFactorials(starting[x.String()], quo)), x
		return running
	})
}

func (f Function) jumps() (jumps []Polynomial) {
	for _, x := range f.breaks {
		jumps = append(jumps, byFactorials(f.after(x).plus(f.before(x).times(whole(-1))), mul))
	}
	return jumps
}

func byFactorials(p Polynomial, apply func(a, b *big.Rat) *big.Rat) (q Polynomial) {
	factorial := whole(1)
	for k, c := range p {
		q, factorial = append(q, apply(c, factorial)), mul(factorial, whole(k+1))
	}
	return q
}
