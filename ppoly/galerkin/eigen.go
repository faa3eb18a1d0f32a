package galerkin

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/notebook/progress"
	"github.com/piecewisepoly/piecewise/internal/solve"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// Eigen returns the count lowest eigenvalues of L u = λ·w·u in increasing order, and their eigenfunctions. These have
// ∫ w·u² dx = 1 and start out positive. The source and the values of the end conditions are taken as zero.
//
// With splines of degree p the error in λ falls as h^(2p), and time is linear in their number. It counts eigenvalues
// by bisection, so it misses none, however close. With convection, a must be positive at the ends too.
func (p Problem) Eigen(basis *Basis, count int) (values []float64, functions []ppoly.Poly, err error) {
	const op = "Problem.Eigen"
	values, err = fault.Try(op, func() []float64 {
		p = p.on(op, basis)
		s := newSystem(op, p, basis, p.symmetricForm(op))
		if count < 1 || count > s.a.Len() {
			panic(fault.New(op, fault.Invalid, "%d eigenvalues; this basis gives from 1 to %d", count, s.a.Len()))
		}
		fault.Check(op, limit.Values(count, 2*s.Len()+s.mesh.N*(s.Degree()+1)))
		bar := progress.Start("Eigenvalues", count)
		defer bar.Close()

		length := s.mesh.Hi - s.mesh.Lo
		counter := spectrum{system: s, unit: p.Diffusion.Integral() / p.Weight.Integral() / length / length}
		var (
			lu    solve.LU
			modes []mode
			found = make([]float64, count)
			image = make([]float64, s.Len())
		)
		for k := range found {
			counter.shifted.SetSum(s.a, -counter.locate(k), s.m)
			lu.Factor(counter.shifted, nil)
			v, _ := s.inverseIteration(&lu, modes, 6)
			s.apply(image, v.u)
			modes, found[k] = append(modes, v), floats.Dot(v.u, image)
			bar.Step()
		}
		// Rounding may have swapped the members of a tight cluster.
		sorted := make([]ppoly.Poly, count)
		for k, j := range sortedBy(count, func(j int) float64 { return found[j] }) {
			sorted[k] = s.eigenfunction(modes[j].u)
		}
		slices.Sort(found)
		functions = sorted
		return found
	})
	return values, functions, err
}

func (s *system) eigenfunction(u []float64) ppoly.Poly {
	largest := floats.Norm(u, math.Inf(1))
	if first := slices.IndexFunc(u, func(c float64) bool { return math.Abs(c) > 1e-4*largest }); first >= 0 {
		floats.Scale(math.Copysign(1/largest, u[first]), u)
	}
	f := s.poly(u)
	return f.MulScalar(1 / math.Sqrt(f.Mul(s.problem.Weight).Dot(f)))
}

// maxDrift bounds the range of ∫ b/a, whose exponential float64 must hold with room to spare.
const maxDrift = 600

// symmetricForm returns the weak form of ρ·L u = −(ρ·a·u′)′ + ρ·c·u, where ρ = exp(−∫ b/a).
func (p Problem) symmetricForm(op string) form {
	f := p.form()
	f.convection = ppoly.Poly{}
	if p.Convection.NormMax() == 0 {
		return f
	}
	convection := p.Convection.Restrict(p.Diffusion.Bounds())
	if convection.Len() == 0 {
		return f
	}
	ratio, err := convection.Div(p.Diffusion)
	if err != nil {
		panic(fault.New(op, fault.Invalid, "eigenvalues with convection need Convection/Diffusion: %w", err))
	}
	drift := ratio.Antiderivative()
	_, lowest := drift.Min()
	_, highest := drift.Max()
	if highest-lowest > maxDrift {
		panic(fault.New(op, fault.TooLarge, "∫ Convection/Diffusion varies by %.4g; the limit is %d", highest-lowest, maxDrift))
	}
	extended := drift.Clamped()
	f.density = func(x float64) float64 { return math.Exp((lowest+highest)/2 - extended.At(x)) }
	return f
}

// spectrum finds eigenvalues by counting those below chosen points.
type spectrum struct {
	*system
	unit    float64 // the scale of the lowest eigenvalues of the diffusion alone
	shifted solve.Band
	probes  []probe // in order
}

// probe records how many eigenvalues lie below a point.
type probe struct {
	at    float64
	below int
}

func (s *spectrum) probe(x float64) probe {
	checkOverflow(s.op, "an eigenvalue", []float64{x})
	s.shifted.SetSum(s.a, -x, s.m)
	p := probe{x, s.shifted.FactorLDL()}
	i, _ := slices.BinarySearchFunc(s.probes, x, func(p probe, x float64) int { return cmp.Compare(p.at, x) })
	s.probes = slices.Insert(s.probes, i, p)
	return p
}

// locate returns a point much nearer to eigenvalue k than to any other, or as near to it as rounding allows.
func (s *spectrum) locate(k int) float64 {
	for x := -s.unit; len(s.probes) == 0 || s.probes[0].below > 0; x *= 4 {
		s.probe(x)
	}
	for last := s.probes[len(s.probes)-1]; last.below <= k; {
		last = s.probe(max(4*last.at, s.unit))
	}
	i := slices.IndexFunc(s.probes, func(p probe) bool { return p.below > k })
	lo, hi := s.probes[i-1], s.probes[i]
	isolatedLo, isolatedHi := math.Inf(1), math.Inf(-1) // the widest bracket so far that holds eigenvalue k alone
	for {
		if lo.below == k && hi.below == k+1 {
			isolatedLo, isolatedHi = min(isolatedLo, lo.at), max(isolatedHi, hi.at)
		}
		middle, width := lo.at/2+hi.at/2, hi.at-lo.at
		if width <= min(lo.at-isolatedLo, isolatedHi-hi.at)/256 || width <= 4*epsilon*max(math.Abs(middle), s.unit) {
			return middle
		}
		if p := s.probe(middle); p.below > k {
			hi = p
		} else {
			lo = p
		}
	}
}
