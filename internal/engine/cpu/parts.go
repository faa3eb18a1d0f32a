package cpu

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// A long batch on a few cells of high degree repays cutting each cell in equal parts, so small that a low degree holds
// them to rounding. A point finds its cell as it always does, and only then its part.
const (
	partWidth = 8       // a cache line; the assembly knows it
	mostParts = 1 << 12 // in all, so that they stay in cache
)

// partTable has a row for each part of each cell, in powers of the part's own s.
type partTable struct {
	powers  []float64
	perCell int
}

func (t *partTable) row(cell, part int) *[partWidth]float64 {
	return (*[partWidth]float64)(t.powers[(cell*t.perCell+part)*partWidth:])
}

// tabulateParts returns the table for evaluating one function at so many points, or nil if that does not pay.
func tabulateParts(src engine.Rows, points int, outside engine.Outside) *partTable {
	const leastWidth, fewestPoints, firstLevel = 13, 1 << 16, 4
	if src.Members() > 1 || src.Width < leastWidth || points < fewestPoints || outside == engine.Extrapolate {
		return nil
	}
	for level := firstLevel; src.Len<<level <= min(mostParts, points/(8*src.Width)); {
		t := &partTable{Unzeroed(src.Len << level * partWidth), 1 << level}
		excess := t.fill(src, level)
		if excess <= 1 {
			return t
		}
		if !(excess < 1e30) {
			break
		}
		level += int(math.Ceil(math.Log2(excess) / partWidth)) // halving a part divides coefficient k by about 2^k
	}
	return nil
}

// fill writes the rows of 2^level parts of each cell. It returns the largest sum of coefficients that it left out, in
// quarters of a rounding of their cell's size.
func (t *partTable) fill(src engine.Rows, level int) (excess float64) {
	cell, _ := mesh.NewDyadic(0, 0, 1)
	parts, _ := cell.AtLevel(level)
	cells := parallel.NewBlocks(src.Len, 1)
	for _, own := range parallel.Map(cells, func(b parallel.Block) float64 {
		size := legendre.SumAbs(src.Row(b.Index))
		if size != 0 && !(size > 0x1p-900 && size < 0x1p900) {
			return math.Inf(1)
		}
		room := borrow(parts.N * src.Width)
		defer scratches.Put(room)
		rows, leftOut := engine.Rows{Host: *room, Len: parts.N, Width: src.Width}, 0.0
		_ = Engine{}.Resample(rows, parts, 0, src.Slice(b.From, b.To), cell) // it cannot fail
		for part := range parts.N {
			row := rows.Row(part)
			leftOut = max(leftOut, legendre.SumAbs(row[partWidth:]))
			powers := t.row(b.Index, part)
			toPowersOfS(powers, (*[partWidth]float64)(row))
			powers[0] = legendre.Eval(src.Row(b.Index), (float64(part)+0.5)*parts.Step) // which rounds less
		}
		return leftOut / max(0x1p-54*size, math.SmallestNonzeroFloat64)
	}) {
		excess = max(excess, own)
	}
	return excess
}

// basisInPowers[k][j] is the coefficient of s^j in P_k.
var basisInPowers = func() (basis [partWidth][partWidth]float64) {
	basis[0][0], basis[1][1] = 1, 1
	for k := 2; k < partWidth; k++ {
		for j := range k {
			basis[k][j+1] += float64(2*k-1) * basis[k-1][j]
			basis[k][j] -= float64(k-1) * basis[k-2][j]
		}
		for j := range k + 1 {
			basis[k][j] /= float64(k)
		}
	}
	return basis
}()

func toPowersOfS(dst, row *[partWidth]float64) {
	for j := range dst {
		sum := 0.0
		for k := partWidth - 2 + j%2; k >= j; k -= 2 {
			sum += basisInPowers[k][j] * row[k]
		}
		dst[j] = sum
	}
}

// at returns the value at a place from 0 to 1 in a cell. The vector loops round in the same way.
func (t *partTable) at(cell int, place float64) float64 {
	u := ((2*place - 1) + 1) * float64(t.perCell/2) // through the s that legendre.Eval takes
	part := min(int(u), t.perCell-1)
	c, s := t.row(cell, part), 2*(u-float64(part))-1
	value := math.FMA(c[7], s, c[6])
	value = math.FMA(value, s*s, math.FMA(c[5], s, c[4]))
	value = math.FMA(value, s*s, math.FMA(c[3], s, c[2]))
	return math.FMA(math.FMA(value, s, c[1]), s, c[0])
}
