package approx

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// highestOrder is that of the flattest zero that is not resolved like a tail. Beside x^6, a value has eight digits from
// a tenth of the way out.
const highestOrder = 6

// zero is a point from which the function rises as a low power of the distance. Beside it, accuracy is measured by how
// far the function rises in that way.
type zero struct {
	x     float64
	sides [2]rise // left and right
}

// rise is the size that a function reaches on one side of a zero, and at what distance. That is 0 if it is no power.
type rise struct{ size, reach float64 }

// blur returns the distance within which a point is not told from x.
func blur(x, scale float64) float64 { return max(64*ulp(x, x), 0x1p-380*scale) }

// sizeOn returns the size that holds on [a, b], which reaches the zero.
func (z *zero) sizeOn(a, b float64) float64 {
	left, right, margin := z.sides[0].size, z.sides[1].size, blur(z.x, b-a)
	switch {
	case a > z.x-margin:
		return right
	case b < z.x+margin:
		return left
	}
	return min(left, right)
}

func (r *run) zeroFrom(x float64) int {
	i, _ := slices.BinarySearchFunc(r.zeros, x, func(z zero, x float64) int { return cmp.Compare(z.x, x) })
	return i
}

// sizeFromZeros returns the size that the nearest known zeros give to x, or 0.
func (r *run) sizeFromZeros(x float64) (size float64) {
	i := r.zeroFrom(x)
	for _, z := range r.zeros[max(i-2, 0):min(i+2, len(r.zeros))] {
		for side, distance := range [2]float64{z.x - x, x - z.x} {
			if distance > 0 && distance <= z.sides[side].reach {
				size = max(size, z.sides[side].size)
			}
		}
	}
	return size
}

// dip returns where in [a, b] the function's absolute value is least, and the size that accuracy is measured by there.
// That is the value itself, except at a zero. guess is the lowest of the samples of a cell of the given width.
func (r *run) dip(a, guess, b, width float64) (x, size float64) {
	margin := blur(guess, width)
	if i := r.zeroFrom(a - margin); i < len(r.zeros) && r.zeros[i].x <= b+margin {
		return min(max(r.zeros[i].x, a), b), r.zeros[i].sizeOn(a, b)
	}
	lo, hi := r.bounds()
	x = min(max(r.lowestPoint(a, guess, b), math.Nextafter(lo, hi)), math.Nextafter(hi, lo))
	depth := r.magnitude(x)
	noise := r.roughness(x, width*nearby*nearby, depth/256)
	if r.noise != nil {
		noise = max(noise, r.noise(r.cellAt(x), x, 0))
	}
	z, rooms := zero{x: x}, [2]float64{lo - x, hi - x}
	for side, room := range rooms {
		z.sides[side] = r.riseAsPower(x, room, depth, noise)
	}
	if z.sides[0].reach == 0 && z.sides[1].reach == 0 {
		return x, depth
	}
	// A side that stays at zero, or is cut short by an end, goes by the other.
	for side, room := range rooms {
		this, other := &z.sides[side], z.sides[1-side]
		switch step := other.reach / 64; {
		case this.reach == 0 && (math.Abs(room) <= step || r.magnitude(x+math.Copysign(step, room)) == 0):
			*this = rise{other.size, step}
		case this.reach > math.Abs(room)/2 && this.reach < other.reach && r.magnitude(x-math.Copysign(this.reach, room)) < 64*this.size:
			this.size = max(this.size, other.size)
		}
		if this.reach > math.Abs(room)/2 {
			this.reach = max(this.reach, math.Abs(room))
		}
	}
	r.zeros = slices.Insert(r.zeros, r.zeroFrom(x), z)
	return x, z.sizeOn(a, b)
}

// sizeFromNextCell returns the size that a zero just across a breakpoint of the problem gives to x, if x is at one.
// Otherwise a fine mesh would be cut wherever a zero happens to fall close to a breakpoint.
func (r *run) sizeFromNextCell(x, width float64) float64 {
	lo, hi := r.bounds()
	a, b := x, x
	switch margin := blur(x, width); {
	case x-lo <= margin && r.cell > 0:
		a = lo - min(width, r.Mesh.Width(r.cell-1))/4
	case hi-x <= margin && r.cell < r.Mesh.N-1:
		b = hi + min(width, r.Mesh.Width(r.cell+1))/4
	default:
		return 0
	}
	r.spills = true
	r.dip(a, a+(b-a)/2, b, width)
	r.spills = false
	return r.sizeFromZeros(x)
}

// magnitude returns the absolute value at x. Beside a zero, a value that is not finite comes of 0/0, and counts as 0.
func (r *run) magnitude(x float64) float64 {
	if size := math.Abs(r.probe(x)); size <= largestValue {
		return size
	}
	return 0
}

// lowestPoint returns where the function's absolute value is least in [a, b]. x is the best guess so far.
func (r *run) lowestPoint(a, x, b float64) float64 {
	size := r.magnitude
	least := size(x)
	risesTowards := func(other float64) bool {
		return size(x+(other-x)*0x1p-30) >= least && size(x+(other-x)/64) > least && !opposite(r.probe(x), r.probe(other))
	}
	if least > 0 {
		if x == a && risesTowards(b) || x == b && risesTowards(a) {
			return x
		}
		if found, there := minimize(size, a, b, 300); there < least {
			x, least = found, there
		}
		if a < 0 && b > 0 && math.Abs(x) < 0x1p-100*(b-a) {
			return 0
		}
	}
	if least == 0 { // of a run of zeros, the end is where the function starts to rise
		for _, other := range [2]float64{a, b} {
			if size(other) > 0 {
				return r.endOfZeros(x, other)
			}
		}
	}
	return x
}

// minimize searches [a, b] by golden sections, for at most so many steps.
func minimize(f func(float64) float64, a, b float64, steps int) (x, y float64) {
	const share = 2 - math.Phi
	x = a + share*(b-a)
	y = f(x)
	for ; steps > 0 && y > 0; steps-- {
		if math.Abs(b-x) < math.Abs(a-x) {
			a, b = b, a
		}
		next := x + share*(b-x)
		if next == x {
			break
		}
		if there := f(next); there < y {
			a, x, y = x, next, there
		} else {
			b = next
		}
	}
	return x, y
}

// riseAsPower follows the function away from x, where its absolute value is depth, by at most the signed room.
func (r *run) riseAsPower(x, room, depth, noise float64) rise {
	const ratio, leastSteps = 4, 3
	nearest, lowest := blur(x, math.Abs(room)), max(64*noise, r.floorLevel())
	place := func(distance float64) float64 { return x + math.Copysign(distance, room) }
	if nearest >= math.Abs(room) || depth > lowest && depth > 0.9*r.magnitude(place(nearest)) {
		return rise{size: depth}
	}
	// Start at the least distance at which the function is clear of zero.
	distance := 0.9 * math.Abs(room)
	levels := sort.Search(int(math.Log2(distance/nearest)/2), func(i int) bool {
		return r.magnitude(place(math.Ldexp(distance, -2*(i+1)))) <= lowest
	})
	distance = math.Ldexp(distance, -2*levels)
	size, steps, leastOrder := r.magnitude(place(distance)), 0, math.Inf(1)
	for ratio*distance < math.Abs(room) {
		next := r.magnitude(place(ratio * distance))
		if order := math.Log(next/size) / math.Log(ratio); order > 0.02 && order < min(leastOrder, highestOrder)+0.5 {
			if steps++; steps > 1 { // the first step is bent by any error in x
				leastOrder = min(leastOrder, order)
			}
		} else if steps <= leastSteps && r.roughness(place(1.5*distance), distance/4, size/64) > size/64 { // the formula still cancels
			steps, leastOrder = 0, math.Inf(1)
		} else {
			break
		}
		size, distance = next, ratio*distance
	}
	if steps < leastSteps || size <= 16*lowest {
		return rise{size: depth}
	}
	return rise{size, distance}
}
