package approx

import (
	"math"
	"math/bits"

	"github.com/piecewisepoly/piecewise/internal/analysis/adapt"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// A hole is a removable singularity around which a formula cancels, such as 0 in (1 − cos x)/x². The noise grows without
// bound towards it, so the values there are taken from a patch: a polynomial that is fitted further out.

// mostPatches bounds how often a fit starts again.
const mostPatches = 256

// formula is a Go function with its holes patched.
type formula struct {
	raw      func(float64) float64
	patches  []patch
	suspects uint // how many places were suspected since the last patch
}

func (f *formula) at(x float64) float64 {
	y := f.raw(x)
	for i := range f.patches {
		y = f.patches[i].mend(x, y)
	}
	return y
}

func (f *formula) function() function {
	return function{
		value:   func(_ int, x, _ float64) float64 { return f.at(x) },
		doubt:   func(_ int, x float64) float64 { return f.doubt(x) },
		formula: f,
	}
}

// doubt returns the error that patches bring to the value at x.
func (f *formula) doubt(x float64) (doubt float64) {
	for i := range f.patches {
		if p := &f.patches[i]; p.lo <= x && x <= p.hi {
			doubt = max(doubt, p.error)
		}
	}
	return doubt
}

// worthTrying counts a suspect, and reports whether to examine it. Ever fewer are, since a function that is noisy all
// over has no end of them.
func (f *formula) worthTrying() bool {
	f.suspects++
	return bits.OnesCount(f.suspects) == 1
}

// patchObviousHoles looks at the places where a formula is most often 0/0.
func (r *run) patchObviousHoles() {
	for _, x := range [3]float64{r.Mesh.Lo, 0, r.Mesh.Hi} {
		if r.Mesh.Lo <= x && x <= r.Mesh.Hi && math.IsNaN(r.formula.at(x)) {
			r.patchHole(x)
		}
	}
}

// patchHoleNear climbs the noise from where a piece failed, if there is much of it, and tries a patch at the top.
func (r *run) patchHoleNear(p *adapt.Piece) {
	lo, hi := r.Mesh.Lo, r.Mesh.Hi
	x, window := p.Worst.X, p.Width()*nearby
	start, much := min(max(x, p.Lo+window/8), p.Hi-2*window), 1e-12*p.Peak
	if r.largestStep(start, start+window, much) <= much || r.roughness(x, window, much) <= much || !r.formula.worthTrying() {
		return
	}
	for stride := p.Width() / 4; stride > max(0x1p-36*p.Width(), 256*ulp(x, x)); stride /= 2 {
		most := 0.0
		for _, place := range [3]float64{x, max(x-stride, lo), min(x+stride, hi)} {
			if noise := r.roughnessWithin(place, stride/7, most, lo, hi); noise > most {
				x, most = place, noise
			}
		}
	}
	r.patchHole(x)
}

// patchHole abandons the fit if there is a new hole at x, once it is patched.
func (r *run) patchHole(x float64) {
	if len(r.formula.patches) >= mostPatches {
		return
	}
	rings := r.ringsAbout(x, r.Mesh.Lo, r.Mesh.Hi)
	patches := []patch{r.fitPatch(x, r.Mesh.Lo, r.Mesh.Hi, rings)}
	if patches[0].row == nil { // the limits from the two sides may differ
		if x == r.Mesh.Lo || x == r.Mesh.Hi || !noiseGrows(rings) {
			return
		}
		patches = []patch{r.fitPatch(x, x, r.Mesh.Hi, rings), r.fitPatch(x, r.Mesh.Lo, math.Nextafter(x, r.Mesh.Lo), rings)}
		if patches[0].row == nil || patches[1].row == nil {
			return
		}
	}
	r.formula.patches, r.formula.suspects = append(r.formula.patches, patches...), 0
	panic(fault.New(r.Op, fault.NoConvergence, "the formula cancels near x = %v", x))
}

// ring is the noise at one distance from a hole.
type ring struct{ distance, noise float64 }

// ringsAbout measures the noise at ever smaller distances from x.
func (r *run) ringsAbout(x, lo, hi float64) (rings []ring) {
	widest := max(x-lo, hi-x)
	for distance := widest; distance > max(0x1p-64*widest, 256*ulp(x, x)); distance /= 2 {
		noise := 0.0
		for _, place := range [2]float64{x - 0.7*distance, x + 0.7*distance} {
			if lo < place && place < hi {
				noise = max(noise, r.roughnessWithin(place, distance/15, 0, lo, hi))
			}
		}
		rings = append(rings, ring{distance, noise})
	}
	return rings
}

// noiseGrows reports whether any ring is far noisier than one further out.
func noiseGrows(rings []ring) bool {
	least := math.Inf(1)
	for _, ring := range rings {
		if ring.noise > leastGrowth*least {
			return true
		}
		if ring.noise > 0 {
			least = min(least, ring.noise)
		}
	}
	return false
}
