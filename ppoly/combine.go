package ppoly

import (
	"fmt"
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// AddScalar returns f(x) + c on f's mesh. Outside it the result is still zero. It panics if c is not finite.
func (f Poly) AddScalar(c float64) Poly {
	const op = "AddScalar"
	checkFinite(op, "the constant", c)
	if f.mesh.N == 0 {
		return f
	}
	job := device.Start(op, work(f.mesh.N, f.width()), f.data)
	src, dst := job.Use(f.data), job.Alloc(f.mesh.N, f.width())
	constant := engine.Operand{Rows: ones(job, stretchLength(job, dst)), Weight: c}
	for from := 0; from < dst.Len; from += constant.Len {
		part := dst.Slice(from, min(from+constant.Len, dst.Len))
		job.Check(job.Engine().Sum(part, []engine.Operand{{Rows: src, Offset: from, Weight: 1}, constant}))
	}
	return result(job, f.mesh, dst, f.bound+math.Abs(c))
}

// Combine returns the linear combination Σ weights[i]·terms[i]. It makes one pass, so many small terms cost
// their own cells and the result's, and not the product of the two as a chain of Add would.
// It panics if the lengths differ or a weight is not finite.
func Combine(weights []float64, terms []Poly) Poly { return combine("Combine", weights, terms) }

func combine(op string, weights []float64, terms []Poly) Poly {
	if len(weights) != len(terms) {
		panic(fault.New(op, fault.Invalid, "%d weights for %d functions", len(weights), len(terms)))
	}
	degree := 0
	var meshes []*mesh.Mesh
	for i := range terms {
		if weights[i]-weights[i] != 0 {
			checkFinite(op, fmt.Sprint("weight ", i), weights[i])
		}
		degree = max(degree, terms[i].degree)
		if terms[i].mesh.N > 0 {
			meshes = append(meshes, &terms[i].mesh)
		}
	}
	target, err := mesh.SpanAll(meshes)
	fault.Check(op, err)
	return sumOn(op, target, degree, weights, terms)
}
