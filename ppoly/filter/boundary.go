package filter

import (
	"fmt"

	"github.com/piecewisepoly/piecewise/internal/engine"
)

// Boundary says how a signal goes on beyond its ends. A filter's result is that of filtering the endless signal.
type Boundary int

// The boundaries, shown on the signal a b c d, with their names in scipy.ndimage.
const (
	Zero     = Boundary(engine.Zeros)     // 0 0 0 | a b c d | 0 0 0, "grid-constant"
	Clamp    = Boundary(engine.Clamped)   // a a a | a b c d | d d d, "nearest"
	Periodic = Boundary(engine.Wrapped)   // b c d | a b c d | a b c, "grid-wrap"
	Mirror   = Boundary(engine.Mirrored)  // d c b | a b c d | c b a, "mirror": whole-sample symmetry
	Reflect  = Boundary(engine.Reflected) // c b a | a b c d | d c b, "reflect": half-sample symmetry
)

func (b Boundary) known() bool { return b >= Zero && b <= Reflect }

// String returns the name of the constant.
func (b Boundary) String() string {
	if !b.known() {
		return fmt.Sprintf("Boundary(%d)", int(b))
	}
	return [...]string{Zero: "Zero", Clamp: "Clamp", Periodic: "Periodic", Mirror: "Mirror", Reflect: "Reflect"}[b]
}
