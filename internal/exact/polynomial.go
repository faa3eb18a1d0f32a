// Package exact is the tests' oracle: piecewise polynomials in rational arithmetic and the power basis.
// It shares no table and no algorithm with the product.
package exact

import "math/big"

// Polynomial holds ascending powers. Its methods change neither operand.
type Polynomial []*big.Rat

// Rat returns x exactly.
func Rat(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }

// Float rounds x.
func Float(x *big.Rat) float64 {
	f, _ := x.Float64()
	return f
}

func whole(n int) *big.Rat       { return big.NewRat(int64(n), 1) }
func add(a, b *big.Rat) *big.Rat { return new(big.Rat).Add(a, b) }
func sub(a, b *big.Rat) *big.Rat { return new(big.Rat).Sub(a, b) }
func mul(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }
func quo(a, b *big.Rat) *big.Rat { return new(big.Rat).Quo(a, b) }

func zeros(n int) Polynomial {
	p := make(Polynomial, n)
	for i := range p {
		p[i] = new(big.Rat)
	}
	return p
}

// Powers returns Σ row[k]·t^k.
func Powers(row []float64) Polynomial {
	p := make(Polynomial, len(row))
	for k, c := range row {
		p[k] = Rat(c)
	}
	return p
}

// Legendre returns Σ row[k]·P_k(2t−1), by Bonnet's recurrence.
func Legendre(row []float64) Polynomial {
	var sum, previous Polynomial
	current, s := Powers([]float64{1}), Powers([]float64{-1, 2})
	for k, c := range row {
		sum = sum.plus(current.times(Rat(c)))
		next := current.product(s).times(whole(2*k + 1)).plus(previous.times(whole(-k)))
		previous, current = current, next.times(big.NewRat(1, int64(k+1)))
	}
	return sum
}

func (p Polynomial) at(x *big.Rat) *big.Rat {
	value := new(big.Rat)
	for k := len(p) - 1; k >= 0; k-- {
		value.Add(value.Mul(value, x), p[k])
	}
	return value
}

func (p Polynomial) plus(q Polynomial) Polynomial {
	if len(p) < len(q) {
		p, q = q, p
	}
	sum := append(Polynomial(nil), p...)
	for k, c := range q {
		sum[k] = add(sum[k], c)
	}
	return sum
}

func (p Polynomial) times(c *big.Rat) Polynomial { return p.product(Polynomial{c}) }

func (p Polynomial) product(q Polynomial) Polynomial {
	if len(p) == 0 || len(q) == 0 {
		return nil
	}
	product := zeros(len(p) + len(q) - 1)
	for m, a := range p {
		for n, b := range q {
			product[m+n].Add(product[m+n], mul(a, b))
		}
	}
	return product
}

// compose returns p(shift + slope·x).
func (p Polynomial) compose(shift, slope *big.Rat) Polynomial {
	q := append(Polynomial(nil), p...)
	for i := 0; i < len(q) && shift.Sign() != 0; i++ {
		for k := len(q) - 2; k >= i; k-- {
			q[k] = add(q[k], mul(shift, q[k+1]))
		}
	}
	power := whole(1)
	for k := range q {
		q[k], power = mul(q[k], power), mul(power, slope)
	}
	return q
}

func (p Polynomial) shifted(by *big.Rat) Polynomial { return p.compose(by, whole(1)) }

func (p Polynomial) derivative() Polynomial {
	var d Polynomial
	for k := 1; k < len(p); k++ {
		d = append(d, mul(p[k], whole(k)))
	}
	return d
}

func (p Polynomial) antiderivative() Polynomial {
	a := zeros(1)
	for k, c := range p {
		a = append(a, quo(c, whole(k+1)))
	}
	return a
}
