package ppoly

import (
	"github.com/piecewisepoly/piecewise/internal/bridge"
	"github.com/piecewisepoly/piecewise/internal/device"
)

func init() {
	bridge.Open = func(poly any) bridge.Parts {
		f := poly.(Poly)
		return bridge.Parts{Mesh: f.mesh, Degree: f.degree, Data: f.data, Bound: f.bound}
	}
	bridge.Assemble = func(op string, p bridge.Parts) any {
		f := Poly{mesh: p.Mesh, degree: p.Degree, data: p.Data, bound: p.Bound}
		if f.mesh.N > 0 && !(f.bound < safeBound) {
			job := device.StartBeside(op, f.data)
			f.bound = result(job, f.mesh, job.Use(f.data), f.bound).bound
		}
		return f
	}
}
