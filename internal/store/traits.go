package store

import (
	"fmt"
	"slices"
	"strings"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/core/inherited"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

// traits is what version 2 of each form adds to the mesh and the rows: the meaning outside the bounds, the
// known continuity and the inherited error. This is its shape in JSON, and in the comment of an .npz archive.
type traits struct {
	Outside    *string
	Continuity int
	Inherited  *jsonErrors
}

type jsonErrors struct {
	Breaks jsonNumbers
	Sizes  []jsonNumbers
}

// outsides and their names are indexed by the code in a binary header.
var (
	outsides     = []engine.Outside{engine.Zero, engine.Unknown, engine.Cumulative}
	outsideNames = []string{"zero", "unknown", "cumulative"}
)

func outsideCode(f *core.Func) int { return slices.Index(outsides, f.Outside()) }

// appendTraits appends the members of a JSON object, with so much space between them.
func appendTraits(text []byte, f *core.Func, space string) []byte {
	text = fmt.Appendf(text, `"outside": %q,%s"continuity": %d`, outsideNames[outsideCode(f)], space, f.Continuity())
	e := f.Inherited()
	if e == nil {
		return text
	}
	text = append(appendJSONNumbers(append(text, ","+space+`"inherited": {"breaks": [`...), e.Breaks), `], "sizes": [`...)
	for i, sizes := range e.Sizes {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = append(appendJSONNumbers(append(text, '['), sizes[:]), ']')
	}
	return append(text, "]}"...)
}

// applied returns f with the traits that are present.
func (t *traits) applied(f core.Func) (core.Func, error) {
	if t.Outside != nil {
		code := slices.Index(outsideNames, strings.ToLower(*t.Outside))
		if code < 0 {
			return f, fault.Cause(fault.Damaged, `"outside" is %.40q, and must be one of %q`, *t.Outside, outsideNames)
		}
		f = f.WithOutside(outsides[code])
	}
	if err := checkContinuity(int64(t.Continuity)); err != nil {
		return f, err
	}
	if f = f.WithContinuity(t.Continuity); t.Inherited == nil {
		return f, nil
	}
	breaks, err := t.Inherited.Breaks.floats(nil)
	var sizes []float64
	for _, row := range t.Inherited.Sizes {
		if err == nil && len(row) != sizesInPiece {
			err = fmt.Errorf("a piece has %d sizes, not %d", len(row), sizesInPiece)
		} else if err == nil {
			sizes, err = row.floats(sizes)
		}
	}
	if err != nil {
		return f, fault.Cause(fault.Damaged, `"inherited": %w`, err)
	}
	return withInherited(f, breaks, sizes)
}

func checkContinuity(n int64) error {
	if n < 0 || n > core.Smooth {
		return fault.Cause(fault.Damaged, "the continuity %d is outside 0 to %d", n, core.Smooth)
	}
	return nil
}

const sizesInPiece = len(inherited.Sizes{})

// withInherited returns f with a stored error, whose sizes lie end to end.
func withInherited(f core.Func, breaks, flat []float64) (core.Func, error) {
	sizes := make([]inherited.Sizes, len(flat)/sizesInPiece)
	for i := range sizes {
		sizes[i] = inherited.Sizes(flat[i*sizesInPiece:])
	}
	e, err := inherited.Checked(breaks, sizes)
	return f.WithInherited(e), err
}

// inheritedValues returns the breakpoints of f's inherited error and then its sizes, end to end, and its number of pieces.
func inheritedValues(f *core.Func) (values []float64, pieces int) {
	e := f.Inherited()
	if e == nil {
		return nil, 0
	}
	values = slices.Clone(e.Breaks)
	for _, sizes := range e.Sizes {
		values = append(values, sizes[:]...)
	}
	return values, len(e.Sizes)
}

// checkVersion returns an error unless this release reads the version.
func checkVersion(version int64) error {
	if version < 1 || version > newestVersion {
		return fault.Cause(fault.Damaged, "format version %d; this release reads versions 1 to %d", version, newestVersion)
	}
	return nil
}

// newestVersion is the one that every form is written in.
const newestVersion = 2
