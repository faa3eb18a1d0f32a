package store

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
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// jsonFormat names the JSON form, which docs/formats.md describes.
const jsonFormat = "ppoly"

// jsonPoly holds nil for a member that is absent.
type jsonPoly struct {
	Format                 *string
	Version, Degree, Count *int
	jsonMesh
	Legendre, Powers []jsonNumbers
	traits
}

// jsonMesh is a mesh of one of three kinds.
type jsonMesh struct {
	Piece   *struct{ D, A, B *int }
	Uniform *struct {
		Cells, First         *int
		Origin, Step, Lo, Hi *float64
	}
	Breaks jsonNumbers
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

// EncodeJSON returns f in the JSON form.
func EncodeJSON(op string, f *core.Func, version Version) []byte {
	const wordsPerValue = 3
	var text bytes.Buffer
	fault.Check(op, limit.Values(f.Count()*f.Len(), wordsPerValue*(f.Width()+1)))
	fault.Check(op, writeJSON(op, &text, f, version))
	return text.Bytes()
}

// writeJSON puts each row on a line of its own, so that the file can be read and compared.
func writeJSON(op string, w io.Writer, f *core.Func, version Version) error {
	text := fmt.Appendf(nil, "{\n  \"format\": %q,\n  \"version\": %d,\n  \"degree\": %d,\n  ", jsonFormat, version, f.Degree())
	if version == Stack {
		text = fmt.Appendf(text, "\"count\": %d,\n  ", f.Count())
	}
	text, err := appendMesh(w, text, f.Mesh())
	if err != nil {
		return err
	}
	text = appendTraits(append(text, ",\n  "...), f, "\n  ")
	return finishJSON(w, text, "legendre", f.Host(op), f.Width())
}

// appendMesh appends a mesh as a member. It writes the text so far to w as it goes, if the breakpoints are listed.
func appendMesh(w io.Writer, text []byte, m *mesh.Mesh) ([]byte, error) {
	switch m.Kind {
	case mesh.Dyadic:
		text = fmt.Appendf(text, `"piece": {"D": %d, "A": %d, "B": %d}`, m.Level, m.First, m.First+m.N)
	case mesh.Uniform:
		text = fmt.Appendf(text, `"uniform": {"cells": %d, "first": %d, "origin": %v, "step": %v, "lo": %v, "hi": %v}`,
			m.N, m.First, m.Origin, m.Step, m.Lo, m.Hi)
	default:
		separator := `"breaks": [`
		for part := range slices.Chunk(m.List.Breaks(), valuesAtOnce) {
			if _, err := w.Write(text); err != nil {
				return nil, err
			}
			text, separator = appendJSONNumbers(append(text[:0], separator...), part), ", "
		}
		text = append(text, ']')
	}
	return text, nil
}

// finishJSON writes the text so far, and then some rows as the object's last member.
func finishJSON(w io.Writer, text []byte, name string, values []float64, width int) error {
	text = fmt.Appendf(text, ",\n  %q: [", name)
	separator := "\n    ["
	for row := range slices.Chunk(values, width) {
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

// DecodeJSON returns the function in a JSON object.
func DecodeJSON(data []byte) (core.Func, error) {
	var stored jsonPoly
	err := json.Unmarshal(data, &stored)
	if err := checkJSON(data, err, stored.Format, stored.Version, checkVersion); err != nil {
		return core.Func{}, err
	} else if stored.Version == nil && stored.Legendre == nil && stored.Powers == nil && hasMember(data, "axes") {
		return core.Func{}, errTensor
	}
	if stored.Version != nil && *stored.Version < int(Stack) { // those ignore these members
		stored.Count, stored.InheritedEach = nil, nil
	}
	f, err := stored.poly()
	if err == nil && (stored.Version == nil || *stored.Version > 1) { // version 1 ignores those members
		f, err = stored.applied(f)
	}
	return f, asDamaged(err, fault.Invalid)
}

// checkJSON returns what is wrong with an object that was decoded with an error or none.
// A wrong format or version is reported first, because it may be the cause of a type error.
func checkJSON(data []byte, err error, format *string, version *int, check func(version int64) error) error {
	switch {
	case format != nil && *format != jsonFormat:
		return fault.Cause(fault.Damaged, "the format is %.40q, not %q", *format, jsonFormat)
	case version != nil && check(int64(*version)) != nil && (err == nil || *version != 0):
		return check(int64(*version))
	case err != nil:
		return ExplainJSON(err, data)
	}
	return nil
}

// hasMember tells which type an object without a version was meant for.
func hasMember(data []byte, names ...string) bool {
	var members map[string]json.RawMessage
	_ = json.Unmarshal(data, &members) // anything but an object has none
	for member := range members {
		if slices.Contains(names, strings.ToLower(member)) {
			return true
		}
	}
	return false
}

// embedded leaves the structs that have no name in JSON out of a path.
var embedded = strings.NewReplacer("traits.", "", "jsonMesh.", "", "axisTraits.", "", "scalars.", "")

// ExplainJSON gives the line of a decoding error, and leaves Go's types out of it.
func ExplainJSON(err error, data []byte) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fault.Cause(fault.Damaged, "line %d: %w", line(max(syntax.Offset-1, 0)), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		wanted := map[reflect.Kind]string{reflect.Int: "a whole number", reflect.Float64: "a finite number",
			reflect.String: "a string", reflect.Slice: "an array", reflect.Struct: "an object"}[wrong.Type.Kind()]
		where := ""
		if wrong.Field != "" {
			where = fmt.Sprintf(" in %q", strings.ToLower(embedded.Replace(wrong.Field)))
		}
		return fault.Cause(fault.Damaged, "line %d: expected %s%s, found %.40s", line(wrong.Offset), wanted, where, wrong.Value)
	}
	return fault.Cause(fault.Damaged, "%w", err)
}

func (s *jsonPoly) poly() (core.Func, error) {
	m, err := s.mesh()
	if err != nil {
		return core.Func{}, err
	}
	if (s.Legendre == nil) == (s.Powers == nil) {
		return core.Func{}, fault.Cause(fault.Damaged, `the object needs exactly one of "legendre" and "powers"`)
	}
	name, stored, build := "legendre", s.Legendre, core.FromLegendre
	if s.Powers != nil {
		name, stored, build = "powers", s.Powers, core.FromPowers
	}
	rows := make([][]float64, len(stored))
	count := 0
	for _, row := range stored {
		count += len(row)
	}
	values := make([]float64, 0, count)
	for i, row := range stored {
		if values, err = row.floats(values); err != nil {
			return core.Func{}, fault.Cause(fault.Damaged, "row %d of %q: %w", i, name, err)
		}
		rows[i] = values[len(values)-len(row):]
	}
	members := 1
	if s.Count != nil && (s.Version != nil || len(rows) != m.N) { // by hand, "count" may well mean something else
		members = *s.Count
	}
	if err := checkCount(int64(members)); err != nil {
		return core.Func{}, err
	}
	width, err := core.CheckShape(rows, members*m.N)
	if err != nil {
		return core.Func{}, err
	}
	if s.Degree != nil {
		if m.N > 0 && *s.Degree != width-1 {
			return core.Func{}, fault.Cause(fault.Damaged, "the degree is given as %d, but the rows have degree %d", *s.Degree, width-1)
		}
		if err := legendre.CheckDegree(*s.Degree); err != nil {
			return core.Func{}, err
		}
		width = *s.Degree + 1
	}
	f, err := build(m, values, width)
	return f.WithCount(members), err
}

func (s *jsonMesh) mesh() (mesh.Mesh, error) {
	switch p, u := s.Piece, s.Uniform; {
	case p != nil && u == nil && s.Breaks == nil:
		if p.D == nil || p.A == nil || p.B == nil {
			return mesh.Mesh{}, fault.Cause(fault.Damaged, `"piece" needs "D", "A" and "B"`)
		}
		return dyadicMesh(*p.D, *p.A, *p.B)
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
		if len(breaks) == 0 {
			return mesh.Mesh{}, nil
		}
		return mesh.FromBreaks(breaks)
	}
	return mesh.Mesh{}, fault.Cause(fault.Damaged, `the object needs exactly one of "piece", "uniform" and "breaks"`)
}
