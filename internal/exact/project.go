package exact

import "math/big"

// Project returns the L2 projection of f on polynomials of a degree between the given breakpoints.
func (f Function) Project(breaks []float64, degree int) Function {
	g := Function{breaks: Powers(breaks)}
	for i := range len(breaks) - 1 {
		g.cells = append(g.cells, f.closest(g.breaks[i], g.width(i), nil, Powers([]float64{1}), degree+1))
	}
	return g
}

// Crudify returns the crudification of f on the given coarse breakpoints, which make whole blocks.
func (f Function) Crudify(breaks []float64, degree int) Function {
	if degree == 0 {
		return f.Project(breaks, 0)
	}
	g := Function{breaks: Powers(breaks)}
	for i := 0; i+1 < len(breaks); i = len(g.cells) {
		end := i + 1
		if degree == 2 {
			end++
		}
		h, length := g.width(i), sub(g.breaks[end], g.breaks[i])
		left, right := f.after(g.breaks[i]).plus(zeros(2)), f.before(g.breaks[end]).plus(zeros(2))
		rise := sub(right[0], left[0])
		// What the tangent at the left end misses at the right end.
		value, slope := sub(rise, mul(left[1], length)), sub(right[1], left[1])
		switch degree {
		case 1:
			g.cells = append(g.cells, Polynomial{left[0], quo(rise, h)})
		case 2:
			// The tangent plus a·u² + b·(u−h)₊².
			c := solve([]Polynomial{{mul(length, length), mul(h, h), value}, {mul(whole(2), length), length, slope}})
			first := Polynomial{left[0], left[1], c[0]}
			g.cells = append(g.cells, first, first.shifted(h).plus(Polynomial{whole(0), whole(0), c[1]}))
		default:
			square := mul(h, h)
			c := solve([]Polynomial{{square, mul(square, h), value}, {mul(whole(2), h), mul(whole(3), square), slope}})
			bubble := Polynomial{whole(0), whole(0), square, mul(whole(-2), h), whole(1)} // u²(h−u)²
			g.cells = append(g.cells, f.closest(g.breaks[i], h, Polynomial{left[0], left[1], c[0], c[1]}, bubble, degree-3))
		}
	}
	return g
}

// closest returns the polynomial base + factor·q, with q of count terms, that is nearest to f in L2 on a cell.
func (f Function) closest(left, width *big.Rat, base, factor Polynomial, count int) Polynomial {
	right := add(left, width)
	moments := func(p Polynomial) *big.Rat { // ∫ (f − base)·p over the cell
		sum := sub(whole(0), base.product(p).antiderivative().at(width))
		for i, cell := range f.cells {
			lo, hi := f.breaks[i], f.breaks[i+1]
			if lo.Cmp(left) < 0 {
				lo = left
			}
			if hi.Cmp(right) > 0 {
				hi = right
			}
			if lo.Cmp(hi) < 0 {
				sum.Add(sum, cell.shifted(sub(lo, f.breaks[i])).product(p.shifted(sub(lo, left))).antiderivative().at(sub(hi, lo)))
			}
		}
		return sum
	}
	equations := make([]Polynomial, count)
	for m := range equations {
		basis := append(zeros(m), factor...)
		for n := range count {
			equations[m] = append(equations[m], append(zeros(n), factor...).product(basis).antiderivative().at(width))
		}
		equations[m] = append(equations[m], moments(basis))
	}
	return base.plus(factor.product(solve(equations)))
}

// solve runs Gauss-Jordan elimination on rows that end in their right-hand sides. No pivot here is zero.
func solve(rows []Polynomial) (x Polynomial) {
	for i := range rows {
		rows[i] = rows[i].times(quo(whole(1), rows[i][i]))
		for j := range rows {
			if j != i {
				rows[j] = rows[j].plus(rows[i].times(sub(whole(0), rows[j][i])))
			}
		}
	}
	for _, row := range rows {
		x = append(x, row[len(rows)])
	}
	return x
}
