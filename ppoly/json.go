package ppoly

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// The JSON form, which docs/formats.md describes.
const (
	jsonFormat  = "ppoly"
	jsonVersion = 1
)

// jsonPoly holds nil for a member that is absent.
type jsonPoly struct {
	Format          *string
	Version, Degree *int
	Piece           *struct{ D, A, B *int }
	Uniform         *struct {
		Cells, First         *int
		Origin, Step, Lo, Hi *float64
	}
	Breaks           jsonNumbers
	Legendre, Powers []jsonNumbers
}

// jsonNumbers is an array that reads any entry but a finite number as NaN. A plain []float64 would read null as 0.
type jsonNumbers []jsonNumber

type jsonNumber float64

func (n *jsonNumber) UnmarshalJSON(text []byte) error {
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		value = math.NaN()
	}
	*n = jsonNumber(value)
	return nil
}

// floats appends the numbers to values.
func (numbers jsonNumbers) floats(values []float64) ([]float64, error) {
	for i, n := range numbers {
		if math.IsNaN(float64(n)) {
			return nil, fmt.Errorf("entry %d must be a finite number, without quotes", i)
		}
		values = append(values, float64(n))
	}
	return values, nil
}

// MarshalJSON returns f as a versioned JSON object, with its mesh and Legendre rows, that restores every bit.
func (f Poly) MarshalJSON() ([]byte, error) {
	const (
		op            = "MarshalJSON"
		wordsPerValue = 3
	)
	var text bytes.Buffer
	err := Try(func() {
		fault.Check(op, limit.Values(f.mesh.N, wordsPerValue*(f.width()+1)))
		fault.Check(op, f.writeJSON(op, &text))
	})
	if err != nil {
		return nil, err
	}
	return text.Bytes(), nil
}

// writeJSON puts each row on a line of its own, so that the file can be read and compared.
func (f Poly) writeJSON(op string, w io.Writer) error {
	text := fmt.Appendf(nil, "{\n  \"format\": %q,\n  \"version\": %d,\n  \"degree\": %d,\n  ", jsonFormat, jsonVersion, f.degree)
	switch m := &f.mesh; m.Kind {
	case mesh.Dyadic:
		text = fmt.Appendf(text, `"piece": {"D": %d, "A": %d, "B": %d}`, m.Level, m.First, m.First+m.N)
	case mesh.Uniform:
		text = fmt.Appendf(text, `"uniform": {"cells": %d, "first": %d, "origin": %v, "step": %v, "lo": %v, "hi": %v}`,
			m.N, m.First, m.Origin, m.Step, m.Lo, m.Hi)
	default:
		separator := `"breaks": [`
		for part := range slices.Chunk(m.List.Breaks, valuesAtOnce) {
			if _, err := w.Write(text); err != nil {
				return err
			}
			text, separator = appendJSONNumbers(append(text[:0], separator...), part), ", "
		}
		text = append(text, ']')
	}
	text = append(text, ",\n  \"legendre\": ["...)
	separator := "\n    ["
	for row := range slices.Chunk(f.data.Host(op), f.width()) {
		if _, err := w.Write(text); err != nil {
			return err
		}
		text, separator = append(appendJSONNumbers(append(text[:0], separator...), row), ']'), ",\n    ["
	}
	_, err := w.Write(append(text, "\n  ]\n}\n"...))
	return err
}

func appendJSONNumbers(text []byte, values []float64) []byte {
	for i, v := range values {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = strconv.AppendFloat(text, v, 'g', -1, 64)
	}
	return text
}

// UnmarshalJSON sets f to the function that [Poly.MarshalJSON] wrote, or to one written by hand in the rows that
// [New] and [FromBreaks] take:
//
//	{"piece": {"D": 0, "A": 0, "B": 2}, "powers": [[0, 1], [1, -1]]}
//	{"breaks": [0, 0.3, 1], "powers": [[0, 1], [1, -1]]}
//
// An error leaves f as it was, and so does null, as for other types.
func (f *Poly) UnmarshalJSON(data []byte) error {
	if string(bytes.TrimSpace(data)) == "null" {
		return nil
	}
	decoded, err := decodeJSON(data)
	if err != nil {
		return fault.Wrap("UnmarshalJSON", err)
	}
	*f = decoded
	return nil
}

func decodeJSON(data []byte) (Poly, error) {
	var stored jsonPoly
	err := json.Unmarshal(data, &stored)
	// Another format or version explains a member of the wrong type, so it is reported first.
	switch {
	case stored.Format != nil && *stored.Format != jsonFormat:
		return Poly{}, fault.Cause(fault.Damaged, "the format is %.40q, not %q", *stored.Format, jsonFormat)
	case stored.Version != nil && *stored.Version != jsonVersion && (err == nil || *stored.Version != 0):
		return Poly{}, fault.Cause(fault.Damaged, "format version %d; this release reads version %d", *stored.Version, jsonVersion)
	case err != nil:
		return Poly{}, explainJSON(err, data)
	}
	f, err := stored.poly()
	return f, asDamaged(err, fault.Invalid)
}

// explainJSON gives the line of a decoding error, and leaves Go's types out of it.
func explainJSON(err error, data []byte) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fault.Cause(fault.Damaged, "line %d: %w", line(max(syntax.Offset-1, 0)), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		wanted := map[reflect.Kind]string{reflect.Int: "a whole number", reflect.Float64: "a finite number",
			reflect.String: "a string", reflect.Slice: "an array", reflect.Struct: "an object"}[wrong.Type.Kind()]
		where := ""
		if wrong.Field != "" {
			where = fmt.Sprintf(" in %q", strings.ToLower(wrong.Field))
		}
		return fault.Cause(fault.Damaged, "line %d: expected %s%s, found %.40s", line(wrong.Offset), wanted, where, wrong.Value)
	}
	return fault.Cause(fault.Damaged, "%w", err)
}

func (s *jsonPoly) poly() (Poly, error) {
	m, err := s.mesh()
	if err != nil {
		return Poly{}, err
	}
	if (s.Legendre == nil) == (s.Powers == nil) {
		return Poly{}, fault.Cause(fault.Damaged, `the object needs exactly one of "legendre" and "powers"`)
	}
	name, stored, build := "legendre", s.Legendre, fromValues
	if s.Powers != nil {
		name, stored, build = "powers", s.Powers, fromPowers
	}
	rows := make([][]float64, len(stored))
	count := 0
	for _, row := range stored {
		count += len(row)
	}
	values := make([]float64, 0, count)
	for i, row := range stored {
		if values, err = row.floats(values); err != nil {
			return Poly{}, fault.Cause(fault.Damaged, "row %d of %q: %w", i, name, err)
		}
		rows[i] = values[len(values)-len(row):]
	}
	width, err := checkShape(rows, m.N)
	if err != nil {
		return Poly{}, err
	}
	if s.Degree != nil {
		if m.N > 0 && *s.Degree != width-1 {
			return Poly{}, fault.Cause(fault.Damaged, "the degree is given as %d, but the rows have degree %d", *s.Degree, width-1)
		}
		if err := checkDegree(*s.Degree); err != nil {
			return Poly{}, err
		}
		width = *s.Degree + 1
	}
	return build(m, values, width)
}

func (s *jsonPoly) mesh() (mesh.Mesh, error) {
	switch p, u := s.Piece, s.Uniform; {
	case p != nil && u == nil && s.Breaks == nil:
		if p.D == nil || p.A == nil || p.B == nil {
			return mesh.Mesh{}, fault.Cause(fault.Damaged, `"piece" needs "D", "A" and "B"`)
		}
		return storedPiece(Piece{D: *p.D, A: *p.A, B: *p.B})
	case p == nil && u != nil && s.Breaks == nil:
		if u.Cells == nil || u.First == nil || u.Origin == nil || u.Step == nil || u.Lo == nil || u.Hi == nil {
			return mesh.Mesh{}, fault.Cause(fault.Damaged, `"uniform" needs "cells", "first", "origin", "step", "lo" and "hi"`)
		}
		return mesh.NewUniform(*u.Cells, *u.First, *u.Origin, *u.Step, *u.Lo, *u.Hi)
	case p == nil && u == nil && s.Breaks != nil:
		breaks, err := s.Breaks.floats(nil)
		if err != nil {
			return mesh.Mesh{}, fault.Cause(fault.Damaged, `"breaks": %w`, err)
		}
		return meshOfBreaks(breaks)
	}
	return mesh.Mesh{}, fault.Cause(fault.Damaged, `the object needs exactly one of "piece", "uniform" and "breaks"`)
}
