package roots

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/analysis/difference"
	"github.com/piecewisepoly/piecewise/internal/analysis/noise"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Solve returns the isolated points where f = level, in order.
func Solve(op string, f *core.Func, level float64) []float64 {
	if roots, ok := screenedRoots(op, f, level); ok {
		return roots
	}
	roots, _ := newSearch(difference.MinusLevel(op, f, level)).checked(op).findZeroSet(keepRoots)
	return roots
}

// Plateaus returns the longest intervals on which f = level, in order.
func Plateaus(op string, f *core.Func, level float64) [][2]float64 {
	_, plateaus := newSearch(difference.MinusLevel(op, f, level)).findZeroSet(keepPlateaus)
	return plateaus
}

// keep says which half of a zero set is wanted, since the other may be far larger.
type keep uint8

const (
	keepRoots keep = iota
	keepPlateaus
)

func (s *search) findZeroSet(wanted keep) (roots []float64, plateaus [][2]float64) {
	estimate := s.estimateNoise()
	blank := zeroSet{f: &s.Func, estimate: estimate, wanted: wanted}
	find := func(b parallel.Block, clusters *blockClusters) {
		s.withNoise(estimate, b, func(w *worker, window *noise.Window) { clusters.find(w, window, blank) })
	}
	merger := clusterMerger{finished: blank}
	all := &merger.finished
	all.reserve(s.blocks.EstimateCapacity(func(b parallel.Block) int {
		var clusters blockClusters
		find(b, &clusters)
		return clusters.between.len() + min(clusters.count, 2)
	}))
	parallel.Stream(s.blocks, s.blocks.Count()/64, find, merger.add)
	merger.finishLast()
	if all.len() == 0 {
		return nil, nil
	}
	return releaseSpare(all.roots), releaseSpare(all.plateaus)
}

// zeroSet turns finished clusters into roots or plateaus.
type zeroSet struct {
	f        *difference.Func
	estimate *noise.Estimate
	wanted   keep
	roots    []float64
	plateaus [][2]float64
}

func (z *zeroSet) len() int { return len(z.roots) + len(z.plateaus) }

func (z *zeroSet) reserve(capacity int) {
	if z.wanted == keepPlateaus {
		z.plateaus = make([][2]float64, 0, capacity)
	} else {
		z.roots = make([]float64, 0, capacity)
	}
}

func (z *zeroSet) add(c *cluster) {
	x, isRoot := c.x, !c.spurious()
	isPlateau := c.from < c.to
	if isPlateau {
		var isolated bool
		x, isolated = z.multipleRoot(c.from, c.to)
		isRoot, isPlateau = isRoot && isolated, !isolated
	}
	// A change of sign is a root, unless it comes with whole cells of zero.
	if c.inexactBy > 0 && c.before|c.after != 0 && (c.from < c.to || c.before*c.after >= 0) {
		x, isRoot = z.settleInexact(c)
		isPlateau = isPlateau && !isRoot
	}
	switch {
	case z.wanted == keepPlateaus && isPlateau:
		z.plateaus = append(z.plateaus, [2]float64{z.f.Mesh().Break(c.from), z.f.Mesh().Break(c.to)})
	case z.wanted == keepRoots && isRoot:
		z.addRoot(x)
	}
}

// addRoot skips a root that rounds to the one before it, or that a rounded breakpoint beside that one repeats. Around a very
// flat root, rounding x makes an approximation noisy, and it can touch zero several times within some thousands of floats.
// Those are one root too.
func (z *zeroSet) addRoot(x float64) {
	m, gap := z.f.Mesh(), 0.0
	if z.f.Inexact() {
		gap = min(0x1p-38*math.Abs(x), pointShare*(m.Hi-m.Lo))
	}
	if n := len(z.roots); n > 0 && x-z.roots[n-1] <= eps*math.Abs(x) && m.Kind != mesh.Dyadic && m.Break(m.Find(x)) == x {
		return
	}
	if len(z.roots) == 0 || x > z.roots[len(z.roots)-1]+gap {
		z.roots = append(z.roots, x)
	}
}

func (z *zeroSet) extend(later *zeroSet) {
	for _, x := range later.roots {
		z.addRoot(x)
	}
	z.plateaus = append(z.plateaus, later.plateaus...)
}

// multipleRoot reports whether the cells [from, to), all within noise of zero, only surround a multiple root on a fine
// mesh. They do if the polynomial changes at most once among them, ends included. The root is where it changes, or
// else in the middle.
func (z *zeroSet) multipleRoot(from, to int) (x float64, ok bool) {
	lo, hi := z.f.Mesh().Break(from), z.f.Mesh().Break(to)
	x = lo + (hi-lo)/2
	changes := 0
	for i := from; i <= to && changes < 2; i++ {
		if !z.estimate.SamePolynomial(i) {
			x, changes = z.f.Mesh().Break(i), changes+1
		}
	}
	return x, changes < 2
}
