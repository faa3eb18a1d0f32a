package cpu

import (
	"math"
	"unsafe"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

// part is a real number, or half of a complex one. Arithmetic on either kind is done in float64.
type part interface{ float32 | float64 }

func partsOf[P part](v engine.Vector) []P {
	return unsafe.Slice((*P)(unsafe.Pointer(unsafe.SliceData(v.Host))), v.Parts())
}

// doubles returns x if its parts are float64, and otherwise nothing.
func doubles[P part](x []P) []float64 {
	values, _ := any(x).([]float64)
	return values
}

// vectorGrain is even, so no chunk splits a complex number.
var vectorGrain = parallel.Grain(2) * 2

// inChunks runs body on matching chunks of the parts of two vectors.
func inChunks[Y, X part](y, x engine.Vector, body func(y []Y, x []X)) {
	ys, xs := partsOf[Y](y), partsOf[X](x)
	parallel.For(len(ys), vectorGrain, func(from, to int) { body(ys[from:to], xs[from:to]) })
}

// Convert implements engine.Engine.
func (Engine) Convert(y, x engine.Vector) error {
	switch {
	case y.Single:
		inChunks(y, x, convertParts[float32, float64])
	case x.Single:
		inChunks(y, x, convertParts[float64, float32])
	default:
		inChunks(y, x, func(y, x []float64) { copy(y, x) })
	}
	return nil
}

func convertParts[Y, X part](y []Y, x []X) {
	for i, v := range x {
		y[i] = Y(v)
	}
}

// Abs implements engine.Engine.
func (Engine) Abs(y engine.Vector, alpha complex128, x engine.Vector) error {
	if y.Single {
		inChunks(y, x, scaledAbs[float32](alpha, y.Complex))
	} else {
		inChunks(y, x, scaledAbs[float64](alpha, y.Complex))
	}
	return nil
}

func scaledAbs[P part](alpha complex128, isComplex bool) func(y, x []P) {
	a, b := real(alpha), imag(alpha)
	if !isComplex {
		return func(y, x []P) {
			for i := scaledAbsVectors(doubles(y), a, doubles(x)); i < len(x); i++ {
				y[i] = P(a * math.Abs(float64(x[i])))
			}
		}
	}
	return func(y, x []P) {
		for i := 0; i < len(x); i += 2 {
			size, unit := scaledModulus(float64(x[i]), float64(x[i+1]))
			y[i], y[i+1] = P(a*size*unit), 0
			if b != 0 {
				y[i+1] = P(b * size * unit)
			}
		}
	}
}

// scaledModulus returns |re + i·im| as size·unit, where size has neither overflowed nor lost digits.
func scaledModulus(re, im float64) (size, unit float64) {
	switch size = math.Hypot(re, im); {
	case size > math.MaxFloat64:
		return math.Hypot(re/2, im/2), 2
	case size < 0x1p-1022:
		return math.Hypot(re*0x1p54, im*0x1p54), 0x1p-54
	}
	return size, 1
}

// Axpby implements engine.Engine.
func (Engine) Axpby(y engine.Vector, alpha complex128, x engine.Vector, beta complex128) error {
	if y.Single {
		inChunks(y, x, axpby[float32](alpha, beta))
	} else {
		inChunks(y, x, axpby[float64](alpha, beta))
	}
	return nil
}

func axpby[P part](alpha, beta complex128) func(y, x []P) {
	if a, b := real(alpha), real(beta); imag(alpha) == 0 && imag(beta) == 0 {
		return func(y, x []P) {
			for i, v := range x {
				sum := a * float64(v)
				if b != 0 {
					sum += b * float64(y[i])
				}
				y[i] = P(sum)
			}
		}
	}
	return func(y, x []P) {
		for i := 0; i < len(x); i += 2 {
			sum := alpha * complex(float64(x[i]), float64(x[i+1]))
			if beta != 0 {
				sum += beta * complex(float64(y[i]), float64(y[i+1]))
			}
			y[i], y[i+1] = P(real(sum)), P(imag(sum))
		}
	}
}

// Measure implements engine.Engine.
func (Engine) Measure(kind engine.Measure, x, y engine.Vector, scale float64) (complex128, error) {
	if x.Single {
		return measure(kind, partsOf[float32](x), partsOf[float32](y), x.Complex, scale), nil
	}
	return measure(kind, partsOf[float64](x), partsOf[float64](y), x.Complex, scale), nil
}

func measure[P part](kind engine.Measure, x, y []P, isComplex bool, scale float64) complex128 {
	// combine splits [first, last) into runs of at most step, and reduces their values.
	combine := func(first, last, step int, value func(from, to int) complex128) complex128 {
		var re, im rounding.Total
		for from := first; from < last; from += step {
			if z := value(from, min(from+step, last)); kind == engine.MaxOfAbs {
				re.Sum = max(re.Sum, real(z))
			} else {
				re.Add(real(z))
				im.Add(imag(z))
			}
		}
		return complex(re.Value(), im.Value())
	}
	chunks := make([]complex128, parallel.Chunks(len(x), vectorGrain))
	parallel.For(len(x), vectorGrain, func(first, last int) {
		step := 2 * run
		if kind == engine.Inner && !isComplex {
			step = max(step, streamed(doubles(x[first:last]))) // longer calls use memory bandwidth better
		}
		chunks[first/vectorGrain] = combine(first, last, step, func(from, to int) complex128 {
			if kind == engine.Inner {
				return innerProduct(x[from:to], y[from:to], isComplex, scale)
			}
			return complex(moduli(x[from:to], isComplex, kind == engine.MaxOfAbs), 0)
		})
	})
	return combine(0, len(chunks), 1, func(c, _ int) complex128 { return chunks[c] })
}

func innerProduct[P part](x, y []P, isComplex bool, scale float64) complex128 {
	var im float64
	re, done := dotVectors(doubles(x), doubles(y), scale)
	for i := done; i < len(x); i++ {
		re += (scale * float64(x[i])) * (scale * float64(y[i]))
	}
	for i := 0; isComplex && i < len(x); i += 2 {
		im += (scale*float64(x[i]))*(scale*float64(y[i+1])) - (scale*float64(x[i+1]))*(scale*float64(y[i]))
	}
	return complex(re, im)
}

// moduli returns the sum of the moduli, or the largest.
func moduli[P part](x []P, isComplex, largest bool) (result float64) {
	i := 0
	if largest && !isComplex {
		result, i = largestVectors(doubles(x))
	}
	for ; i < len(x); i++ {
		size := math.Abs(float64(x[i]))
		if isComplex {
			i++
			size = math.Hypot(size, float64(x[i]))
		}
		if !largest {
			result += size
		} else if !(size <= result) {
			result = max(result, size)
		}
	}
	return result
}
