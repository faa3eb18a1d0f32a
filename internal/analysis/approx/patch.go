package approx

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

const (
	patchDegree = 20
	patchNodes  = 64
	// leastGrowth is how many times noisier a hole is than the rim of its patch.
	leastGrowth = 100
	// suddenGrowth from one ring to the next is not cancellation, but the edge of a noisy stretch.
	suddenGrowth = 1 << 14
	// hopelessNoise is the relative noise from which inwards a formula's values mean nothing.
	hopelessNoise = 1e-3
)

// patch is the polynomial that stands for a formula on [lo, hi], around the hole at centre.
type patch struct {
	lo, centre, hi float64
	row            []float64
	error          float64
	rings          []ring // the noise never falls inwards
	hopeless       bool   // whether the values inside the last ring mean nothing
}

// noise returns the formula's noise at x, which is infinite where its values mean nothing.
func (p *patch) noise(x float64) float64 {
	distance := math.Abs(x - p.centre)
	for _, ring := range p.rings {
		if distance > ring.distance/2 {
			return ring.noise
		}
	}
	if p.hopeless || distance == 0 {
		return math.Inf(1)
	}
	return p.rings[len(p.rings)-1].noise
}

// mend returns the value at x, where the formula gave y. What noise does not explain is a feature, and is kept.
func (p *patch) mend(x, y float64) float64 {
	if x < p.lo || x > p.hi {
		return y
	}
	value, noise := legendre.Eval(p.row, (x-p.lo)/(p.hi-p.lo)), p.noise(x)
	innermost := math.Abs(x-p.centre) <= p.rings[len(p.rings)-1].distance
	if math.IsInf(noise, 0) || math.IsNaN(y) && innermost || math.Abs(y-value) <= noiseMargin*noise+p.error {
		return value
	}
	return y
}

// fitPatch returns the widest patch within [lo, hi] that matches the formula to its noise. Its row is nil if there is
// none, as at a pole.
func (r *run) fitPatch(centre, lo, hi float64, rings []ring) patch {
	for i, rim := range rings {
		if !noiseGrows(rings[i:]) {
			break
		}
		p := patch{lo: max(centre-rim.distance, lo), centre: centre, hi: min(centre+rim.distance, hi)}
		size, least := 0.0, math.Inf(1)
		for _, x := range [2]float64{p.lo + (p.hi-p.lo)/64, p.hi - (p.hi-p.lo)/64} {
			if y := math.Abs(r.probe(x)); math.Abs(x-centre) > (p.hi-p.lo)/8 {
				size, least = max(size, y), min(least, y)
			}
		}
		quietEnough := mostNoise
		if i == 0 { // no noise is left outside for the fit to deal with
			quietEnough = hopelessNoise / leastGrowth
		}
		if !(rim.noise <= quietEnough*size && least > 1e-3*size) {
			continue
		}
		noise, sudden := max(rim.noise, 2*eps*size), false
		for _, inner := range rings[i:] {
			sudden = sudden || inner.noise > suddenGrowth*noise && noise < mostNoise*size
			noise = max(noise, inner.noise)
			if p.hopeless = noise > hopelessNoise*size; p.hopeless {
				break
			}
			p.rings = append(p.rings, ring{inner.distance, noise})
		}
		if sudden || len(p.rings) < 3 || noise < max(leastGrowth*p.rings[0].noise, mostNoise/10*size) {
			continue
		}
		if p.fit(r.patchSamples(&p)); p.row != nil && p.error <= hopelessNoise*size {
			return p
		}
	}
	return patch{}
}

// patchSamples samples across a patch, and in each of its rings.
func (r *run) patchSamples(p *patch) (samples []sample) {
	add := func(x float64) {
		if p.lo < x && x < p.hi && !math.IsInf(p.noise(x), 0) {
			samples = append(samples, sample{x, r.probe(x)})
		}
	}
	for _, t := range legendre.Gauss(patchNodes).Nodes {
		add(p.lo + t*(p.hi-p.lo))
	}
	for _, ring := range p.rings {
		add(p.centre - 0.8*ring.distance)
		add(p.centre + 0.8*ring.distance)
	}
	return samples
}

// fit sets the row to the one of least degree that passes within the noise of every sample, if there is one. It is a
// least-squares fit, weighted by the noise, in a basis that is made orthonormal one degree at a time.
func (p *patch) fit(samples []sample) {
	const width = patchDegree + 1
	n, unit := len(samples), p.rings[0].noise
	if n < 2*width {
		return
	}
	// A vector holds a polynomial's weighted values at the samples, and then its row.
	rest, weights := make([]float64, n+width), make([]float64, n)
	for i, s := range samples {
		weights[i] = unit / p.noise(s.x)
		rest[i] = weights[i] * s.y / unit
	}
	var basis [][]float64
	variance := 0.0 // of the fit at the centre
	for k := range width {
		next := make([]float64, n+width)
		next[n+k] = 1
		for i, s := range samples {
			next[i] = weights[i] * legendre.Eval(next[n:n+k+1], (s.x-p.lo)/(p.hi-p.lo))
		}
		for range 2 { // the second pass removes the first one's rounding
			for _, earlier := range basis {
				floats.AddScaled(next, -floats.Dot(next[:n], earlier[:n]), earlier)
			}
		}
		floats.Scale(1/floats.Norm(next[:n], 2), next)
		basis = append(basis, next)
		variance += math.Pow(legendre.Eval(next[n:], (p.centre-p.lo)/(p.hi-p.lo)), 2)
		// One degree more than fits takes out most of the bias that the noise still hides.
		fits := k > 0 && withinNoise(rest[:n])
		for _, b := range basis {
			floats.AddScaled(rest, -floats.Dot(rest[:n], b[:n]), b)
		}
		if fits {
			p.row, p.error = floats.ScaleTo(make([]float64, k+1), -unit, rest[n:n+k+1]), 4*unit*(1+math.Sqrt(variance))
			return
		}
	}
}

// withinNoise reports whether residuals, in units of the noise, are no more than that explains.
func withinNoise(residuals []float64) bool {
	for _, residual := range residuals {
		if !(math.Abs(residual) <= 4) {
			return false
		}
	}
	return true
}
