package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/core/inherited"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

// traits is what version 2 of each form adds to the mesh and the rows: the meaning outside the bounds, the
// known continuity, the cuts and the inherited error. This is its shape in JSON, and in the comment of an .npz archive.
type traits struct {
	Outside    *string
	Continuity int
	Cuts       bool
	Inherited  *jsonErrors
	// In version 3, members may have errors of their own instead.
	InheritedEach []*jsonErrors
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

func outsideCode(outside engine.Outside) int { return slices.Index(outsides, outside) }

// codeOf returns the index of a member's value among its possible names.
func codeOf(member, name string, names []string) (int, error) {
	code := slices.Index(names, strings.ToLower(name))
	if code < 0 {
		return 0, fault.Cause(fault.Damaged, "%q is %.40q, and must be one of %q", member, name, names)
	}
	return code, nil
}

// appendTraits appends the members of a JSON object, with so much space between them.
func appendTraits(text []byte, f *core.Func, space string) []byte {
	text = fmt.Appendf(text, `"outside": %q,%s"continuity": %d`, outsideNames[outsideCode(f.Outside())], space, f.Continuity())
	if f.HasCuts() {
		text = append(text, ","+space+`"cuts": true`...)
	}
	if each := f.InheritedEach(); each != nil {
		separator := "," + space + `"inheritedEach": [`
		for _, e := range each {
			text, separator = appendError(append(text, separator...), e), ","+space
		}
		return append(text, ']')
	}
	if e := f.Inherited(); e != nil {
		return appendError(append(text, ","+space+`"inherited": `...), e)
	}
	return text
}

func appendError(text []byte, e *inherited.Error) []byte {
	if e == nil {
		return append(text, "null"...)
	}
	text = append(appendJSONNumbers(append(text, `{"breaks": [`...), e.Breaks), `], "sizes": [`...)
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
		code, err := codeOf("outside", *t.Outside, outsideNames)
		if err != nil {
			return f, err
		}
		f = f.WithOutside(outsides[code])
	}
	if err := checkContinuity(int64(t.Continuity)); err != nil {
		return f, err
	}
	stored := []*jsonErrors{t.Inherited}
	if t.InheritedEach != nil {
		if stored = t.InheritedEach; len(stored) != f.Count() {
			return f, fault.Cause(fault.Damaged, `"inheritedEach" has %d entries for %d members`, len(stored), f.Count())
		}
	}
	errors := make([]*inherited.Error, len(stored))
	for j, e := range stored {
		var err error
		if errors[j], err = e.checked(); err != nil {
			return f, err
		}
	}
	return f.WithContinuity(t.Continuity).WithCuts(t.Cuts).WithInheritedEach(errors), nil
}

func (e *jsonErrors) checked() (*inherited.Error, error) {
	if e == nil {
		return nil, nil
	}
	breaks, err := e.Breaks.floats(nil)
	var sizes []float64
	for _, row := range e.Sizes {
		if err == nil && len(row) != sizesInPiece {
			err = fmt.Errorf("a piece has %d sizes, not %d", len(row), sizesInPiece)
		} else if err == nil {
			sizes, err = row.floats(sizes)
		}
	}
	if err != nil {
		return nil, fault.Cause(fault.Damaged, `"inherited": %w`, err)
	}
	return errorOf(breaks, sizes)
}

func checkContinuity(n int64) error {
	if n < 0 || n > core.Smooth {
		return fault.Cause(fault.Damaged, "the continuity %d is outside 0 to %d", n, core.Smooth)
	}
	return nil
}

const sizesInPiece = len(inherited.Sizes{})

// errorOf returns a stored error, whose sizes lie end to end.
func errorOf(breaks, flat []float64) (*inherited.Error, error) {
	sizes := make([]inherited.Sizes, len(flat)/sizesInPiece)
	for i := range sizes {
		sizes[i] = inherited.Sizes(flat[i*sizesInPiece:])
	}
	return inherited.Checked(breaks, sizes)
}

// checkCount returns an error unless a stack can have so many members.
func checkCount(count int64) error {
	if count < 1 || limit.Values(int(count), 1) != nil {
		return fault.Cause(fault.Damaged, "a stack cannot have %d members", count)
	}
	return nil
}

// errTensor and errOneVariable name the call that reads what another has met.
var (
	errTensor      = fault.Cause(fault.Damaged, "it holds a function of package tensor; use tensor.Load, or a tensor.Poly")
	errOneVariable = fault.Cause(fault.Damaged, "it holds a Poly or a Stack, not a function of package tensor; use ppoly.Load or ppoly.LoadStack, or one of those types")
)

// checkVersion returns an error unless a version is one of a Poly or a Stack.
func checkVersion(version int64) error {
	if version == int64(tensorVersion) {
		return errTensor
	} else if version < 1 || version > int64(tensorVersion) {
		return fault.Cause(fault.Damaged, "format version %d; this release reads versions 1 to %d", version, tensorVersion)
	}
	return nil
}

// checkTensorVersion is checkVersion for a function of several variables.
func checkTensorVersion(version int64) error {
	if version == int64(tensorVersion) {
		return nil
	}
	return cmp.Or(checkVersion(version), errOneVariable)
}

// A Version is that of every form. A single function keeps the older one, so that older releases read it.
type Version uint32

// The versions that are written.
const (
	Poly  Version = 2
	Stack Version = 3

	tensorVersion Version = 4
)
