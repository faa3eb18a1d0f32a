package galerkin

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/fault"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// Solve returns the Galerkin solution of L u = f. With splines of degree p and a smooth solution, the L2 error falls as
// h^(p+1). Time and memory are linear in the number of splines.
//
// The error is of kind [ErrSingular] if L has an eigenvalue that rounding or the mesh cannot tell from zero, as with
// Neumann conditions alone or at a resonance.
func (p Problem) Solve(basis *Basis) (ppoly.Poly, error) {
	return try("Problem.Solve", func() ppoly.Poly {
		p.Weight = ppoly.Poly{}
		p = p.on(basis)
		for side, end := range p.ends() {
			if end.varying != nil {
				refuse("the %s end varies in time, which only Evolve allows", sides[side])
			}
		}
		s := newSystem(p, basis, p.form())
		var lu factors
		lu.factor(s.a, nil)
		s.checkRegular(&lu)

		load, u, change := s.Dot(p.Source), make([]float64, s.Len()), make([]float64, s.Len())
		s.addFluxes(load, 0)
		s.fixEnds(u, 0)
		// The residual is more accurate than the factors, so each round regains digits until it stalls.
		for last := math.Inf(1); ; {
			s.apply(change, u)
			floats.SubTo(change, load, change)
			lu.solve(s.unknowns(change))
			floats.Add(s.unknowns(u), s.unknowns(change))
			size := floats.Norm(s.unknowns(change), math.Inf(1))
			if !(size < last/2 && size > epsilon*floats.Norm(u, math.Inf(1))) {
				return s.poly(u)
			}
			last = size
		}
	})
}

const (
	// roundingMargin is how many times its own rounding error the smallest eigenvalue must be.
	roundingMargin = 16
	// softRounds of inverse iteration isolate an eigenvalue that is much nearer to zero than the rest.
	softRounds = 5
)

// checkRegular refuses an operator whose eigenvalue nearest to zero is no larger than its own error.
func (s *system) checkRegular(lu *factors) {
	v, smallest := s.inverseIteration(lu, nil, softRounds)
	u, size := s.unknowns(v.u), 0.0
	for i := range u {
		_, terms := s.a.rowTimes(i, u)
		size += math.Abs(u[i]) * terms
	}
	if !(smallest > roundingMargin*epsilon*size) {
		check(fault.Cause(ErrSingular, "the operator has an eigenvalue that is zero to rounding, as with Neumann ends and no reaction, or at a resonance"))
	}
	// A true zero is moved by the mesh as well. That can matter only where other terms cancel most of the diffusion.
	slope := s.Combine(v.u).D()
	if smallest > slope.Mul(slope).Dot(s.problem.Diffusion)/2 {
		return
	}
	fine := newSystem(s.problem, s.refined(), s.problem.form())
	var fineLU factors
	fineLU.factor(fine.a, nil)
	if _, better := fine.inverseIteration(&fineLU, nil, softRounds); !(better > 0.6*smallest && smallest > 0.6*better) {
		check(fault.Cause(ErrSingular, "the eigenvalue nearest to zero has size %.3g in this basis and %.3g in a finer one: "+
			"this is a resonance, or too near one for so coarse a basis", smallest, better))
	}
}
