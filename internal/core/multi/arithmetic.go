package multi

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

func (f *Func) checkPartner(op string, q *Func) {
	q.CheckMade(op)
	f.checkCount(op, len(q.axes), "in the other operand")
}

// zero returns the function that is zero everywhere, as one cell on f's box.
func (f *Func) zero(op string) Func {
	axes := make([]Axis, len(f.axes))
	for a := range axes {
		m, err := mesh.FromBreaks([]float64{f.axes[a].Mesh.Lo, f.axes[a].Mesh.Hi})
		fault.Check(op, err)
		axes[a] = CellAxis(m, 0, engine.Zero)
	}
	return New(op, axes, []float64{0})
}

func fromFlat(axes []Axis, flat core.Func) Func {
	return Func{axes: axes, data: flat.Data(), bound: flat.Bound()}
}

// Times returns c·f.
func (f *Func) Times(op string, c float64) Func {
	f.CheckMade(op)
	finite.Argument(op, "the factor", c)
	return fromFlat(f.axes, f.flat(op).Times(op, c)).WithInherited(math.Abs(c) * f.error)
}

// PlusConstant returns f + c on f's box. The result is known only there.
func (f *Func) PlusConstant(op string, c float64) Func {
	finite.Argument(op, "the constant", c)
	g, columns := f.WithOutside(op, engine.Unknown), make([]*engine.Band, len(f.axes))
	for a := range columns {
		columns[a], c = f.axes[a].ones(c), 1
	}
	return g.Plus(op, 1, new(fromColumns(op, g.axes, columns)))
}

// Plus returns f + weight·q on the box that holds both. An axis on which they have the same B-splines keeps those.
func (f *Func) Plus(op string, weight float64, q *Func) Func {
	f.checkPartner(op, q)
	axes, joins := slices.Clone(f.axes), 0
	for i := range axes {
		a, b := &f.axes[i], &q.axes[i]
		if !a.sameBasis(b) {
			axes[i] = Axis{Mesh: core.CommonMesh(op, &a.Mesh, &b.Mesh, mesh.Span, mesh.Leeway{AtEnds: outsideOf(a, b) == engine.Unknown}), Width: max(a.Width, b.Width)}
		}
		axes[i].Continuity = continuityOn(&axes[i].Mesh, a, b)
		onAxis(op, i, func() {
			var joined bool
			if axes[i].Outside, joined = core.OutsideOfSum(op, &axes[i].Mesh, a.standIn(), b.standIn()); joined {
				joins++
			}
		})
	}
	if joins > 1 {
		panic(fault.New(op, fault.Invalid, "the functions are known only on boxes that meet at a corner or an edge; use ZeroOutside if they are zero elsewhere"))
	}
	first, second := f.on(op, axes), q.on(op, axes)
	return fromFlat(axes, first.flat(op).Plus(op, weight, second.flat(op))).WithInherited(f.error + math.Abs(weight)*q.error)
}

// Mul returns f·q where their boxes overlap. It multiplies values at as many Gauss nodes as the product has terms, which is exact.
func (f *Func) Mul(op string, q *Func) Func {
	f.checkPartner(op, q)
	axes := make([]Axis, len(f.axes))
	for i := range axes {
		a, b := &f.axes[i], &q.axes[i]
		fault.Check(op, legendre.CheckDegree(a.Width+b.Width-2))
		axes[i] = CellAxis(core.CommonMesh(op, &a.Mesh, &b.Mesh, mesh.Overlap, mesh.Leeway{AtEnds: outsideOf(a, b) == engine.Unknown}), a.Width+b.Width-2, outsideOf(a, b))
		if axes[i].Mesh.N == 0 && axes[i].Outside != engine.Zero {
			panic(fault.New(op, fault.Invalid, "axis %d: one function is known only on [%v, %v] and the other only on [%v, %v]", i, a.Mesh.Lo, a.Mesh.Hi, b.Mesh.Lo, b.Mesh.Hi))
		}
		axes[i].Continuity = continuityOn(&axes[i].Mesh, a, b)
	}
	if slices.ContainsFunc(axes, func(a Axis) bool { return a.Mesh.N == 0 }) {
		return f.zero(op)
	}
	size := Size(op, axes)
	job := device.StartHeavy(op, 8*float64(size), float64(size), f.data, q.data)
	dst := job.Alloc(size, 1)
	bound := multiply(job, dst, axes, f, q)
	product := FromData(op, axes, job.Keep(dst), bound)
	if f.error > 0 || q.error > 0 {
		return product.WithInherited(2 * (f.error*q.peak(op) + q.error*f.peak(op)))
	}
	return product
}

// multiply fills dst in slabs of cells along axis 0, so that the values at the nodes take little memory. It returns a bound.
func multiply(job device.Job, dst engine.Rows, axes []Axis, f, q *Func) (bound float64) {
	const slabs, leastSlab = 32, 1 << 16
	cells, width, perCell := axes[0].Mesh.N, axes[0].Width, dst.Len/axes[0].Mesh.N
	slab := min(cells, max(parallel.Chunks(cells, slabs), leastSlab/perCell))
	var toNodes [2][]*engine.Band
	var values [2]engine.Rows
	back := make([]*engine.Band, len(axes))
	for a := range axes {
		back[a] = FromNodes(axes[a].Mesh.N, axes[a].Width)
	}
	bound = gainOf(back)
	for i, g := range [2]*Func{f, q} {
		for a := range axes {
			toNodes[i] = append(toNodes[i], g.axes[a].atNodes(&axes[a].Mesh, axes[a].Width))
		}
		values[i], bound = job.Alloc(slab*perCell, 1), bound*g.bound*gainOf(toNodes[i])
	}
	products, shape := job.Alloc(slab*perCell, 1), Shape(axes)
	for from := 0; from < cells; from += slab {
		to := min(from+slab, cells)
		var operands [2]engine.Operand
		for i, g := range [2]*Func{f, q} {
			operands[i] = engine.Operand{Rows: values[i].Slice(0, (to-from)*perCell), Weight: 1}
			spreadRows(job, operands[i].Rows, g, toNodes[i], from*width, to*width)
		}
		own := products.Slice(0, (to-from)*perCell)
		job.Check(job.Engine().Apply(own, operands[0], operands[1], engine.Stencil{Table: legendre.Product(1, 1), Cells: 1}))
		shape[0] = (to - from) * width
		Spread(job, dst.Slice(from*perCell, to*perCell), own, shape, append([]*engine.Band{back[0].Slice(0, shape[0])}, back[1:]...))
	}
	return bound
}

// spreadRows is Spread for the rows [from, to) of the matrix on axis 0. It reads only the coefficients that those need.
func spreadRows(job device.Job, dst engine.Rows, f *Func, bands []*engine.Band, from, to int) {
	rows, shape := bands[0].Slice(from, to), Shape(f.axes)
	first, end, inner := slices.Min(rows.Firsts), slices.Max(rows.Firsts)+f.axes[0].Width, f.data.Size()/shape[0]
	for i := range rows.Firsts {
		rows.Firsts[i] -= first
	}
	shape[0] = end - first
	Spread(job, dst, valuesOf(job, f.data).Slice(first*inner, end*inner), shape, append([]*engine.Band{rows}, bands[1:]...))
}
