package ppoly

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// stencil returns the function on target whose rows a linear table makes from f's, from the given cell on.
func (f *Poly) stencil(op string, target mesh.Mesh, width, offset int, scale float64, s engine.Stencil) Poly {
	if target.N == 0 {
		return Poly{mesh: target, degree: width - 1}
	}
	job := device.Start(op, work(f.mesh.N, f.width()), f.data)
	dst := job.Alloc(target.N, width)
	job.Check(job.Engine().Apply(dst, engine.Operand{Rows: job.Use(f.data), Offset: offset, Weight: scale}, s))
	gain := s.Table.Gain * max(1, math.Abs(scale))
	if s.PerWidth.N > 0 {
		gain *= max(1, 2/s.PerWidth.Step) // infinite on an uneven mesh, whose narrowest cell is unknown
	}
	return result(job, target, dst, f.bound*gain)
}
