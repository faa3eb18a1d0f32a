package roots

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/noise"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// blockParts is the parts of one block's cells: the intervals inside one cell on which the function keeps its sign.
// No part is empty, or made by noise.
type blockParts struct {
	first    int       // the index of its first part among all parts
	cuts     []float64 // the changes of sign inside cells
	negative []bool    // for each part
	bridges  []bridge
}

// bridge is a part, one float64 wide, in which the sign changes. Its row is the line between the values at its ends.
type bridge struct {
	part int
	open bool // a jump or the bound follows, so the next part does not give the value at its right end
}

func (p *blockParts) clone() blockParts {
	return blockParts{cuts: slices.Clone(p.cuts), negative: slices.Clone(p.negative), bridges: slices.Clone(p.bridges)}
}

// cutAt is position for a cut. Where float64 is coarse, it rounds up, so that every x lies on its own side of the root.
func cutAt(m *mesh.Mesh, i int, t float64) float64 {
	lo, hi := m.Break(i), m.Break(i+1)
	x := between(lo, hi, t)
	bits, next := math.Float64bits(x), uint64(1)
	if x < 0 {
		next = math.MaxUint64
	}
	if (t-8*eps)*(hi-lo) > x-lo {
		bits += next
	}
	return math.Float64frombits(bits)
}

// add appends the parts of cell i, given the sign of the first. It reports whether the sign also changes in the cell's last
// float64 step, where no cut fits.
func (p *blockParts) add(m *mesh.Mesh, i int, left noise.Sign, zeros []zero) (changesAtEnd bool) {
	p.negative = append(p.negative, left < 0)
	for k, z := range zeros {
		if z.before*z.after >= 0 {
			continue
		}
		x, hi := cutAt(m, i, z.t), m.Break(i+1)
		if x >= hi {
			return true
		}
		if x <= p.lastStart(m, i) {
			p.negative[len(p.negative)-1] = z.after < 0
			continue
		}
		if k+1 < len(zeros) && cutAt(m, i, zeros[k+1].t) <= math.Nextafter(x, hi) { // the function may turn before the cut
			p.bridgeTo(m, i, x, false)
		}
		p.cuts, p.negative = append(p.cuts, x), append(p.negative, z.after < 0)
	}
	return false
}

// lastStart returns the left end of the last part, which lies in cell i.
func (p *blockParts) lastStart(m *mesh.Mesh, i int) float64 {
	if len(p.cuts) == 0 {
		return m.Break(i)
	}
	return max(m.Break(i), p.cuts[len(p.cuts)-1])
}

// bridgeTo makes the step before x, in cell i, a bridge and the last part.
func (p *blockParts) bridgeTo(m *mesh.Mesh, i int, x float64, open bool) {
	if before := math.Nextafter(x, math.Inf(-1)); before > p.lastStart(m, i) {
		p.cuts, p.negative = append(p.cuts, before), append(p.negative, false)
	}
	p.bridges = append(p.bridges, bridge{len(p.negative) - 1, open})
}

// starts writes the left ends of the parts, given the block's first cell.
func (p *blockParts) starts(dst []float64, m *mesh.Mesh, cell int) {
	k := 0
	for taken := 0; taken < len(p.cuts); k++ {
		x, cut := m.Break(cell), p.cuts[taken]
		first, isCut := math.Float64bits(x), 0 // chosen as integers, which takes no branch
		if bits := math.Float64bits(cut); cut < x {
			first, isCut = bits, 1
		}
		dst[k], taken, cell = math.Float64frombits(first), taken+isCut, cell+1-isCut
	}
	for ; k < len(dst); k, cell = k+1, cell+1 {
		dst[k] = m.Break(cell)
	}
}
