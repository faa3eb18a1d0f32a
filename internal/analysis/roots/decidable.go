package roots

import (
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// checked returns s, and panics if inherited error hides the function where it may be large: its roots and extrema
// there would be guesses. A function that is within its error of zero everywhere is simply zero.
func (s *search) checked(op string) *search {
	if !s.Inexact() {
		return s
	}
	type summary struct{ known, hidden, at float64 } // the largest size that is clear of its error, and the largest error that is not
	m, all := s.Mesh(), summary{}
	for _, b := range parallel.Map(s.blocks, func(b parallel.Block) (found summary) {
		s.withRows(b, func(w *worker) {
			for i := b.From; i < b.To; i++ {
				// The level plays no part: f may be close to it and yet well known.
				row, _ := w.rows.Operands(i)
				switch size, e := s.Scale()*legendre.SumAbs(row), s.Inherited(i); {
				case size > 16*e:
					found.known = max(found.known, size)
				case e > found.hidden && s.InheritedReach(i) > narrowShare*(m.Hi-m.Lo):
					found.hidden, found.at = e, mesh.Middle(m.Break(i), m.Break(i+1))
				}
			}
		})
		return found
	}) {
		if all.known = max(all.known, b.known); b.hidden > all.hidden {
			all.hidden, all.at = b.hidden, b.at
		}
	}
	if all.known > 0 && all.hidden > all.known/256 {
		panic(fault.New(op, fault.NoConvergence, "near x = %.6g the function is lost in the error that it inherited, about %.2g; "+
			"approximate it directly, or take fewer derivatives or a smaller Tolerance", all.at, all.hidden/s.Scale()))
	}
	return s
}
