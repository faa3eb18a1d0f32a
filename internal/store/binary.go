package store

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/core/inherited"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// The binary form, which docs/formats.md describes: magic, version, header, listed breakpoints, rows,
// inherited error, checksum.
const (
	binaryMagic   = "\x89PPOLY\r\n"
	headerAt      = len(binaryMagic) + 4
	checksumBytes = 4
)

// valuesAtOnce is how many values are encoded or decoded at a time, so that streaming them needs little memory.
const valuesAtOnce = 1 << 13

// The kinds of mesh in a header.
const (
	dyadicKind = iota
	uniformKind
	listedKind
)

// binaryHeader holds zero in the fields that its kind of mesh does not use.
type binaryHeader struct {
	Kind, Degree         uint16
	Cells, Level, First  int64
	Origin, Step, Lo, Hi float64
}

// binaryTraits follows the header from version 2 on.
type binaryTraits struct {
	Outside          int32
	Continuity, Cuts int16
	Pieces           int64
}

// binaryCounts follows the traits in version 3.
type binaryCounts struct {
	Count     int64
	OwnValues int64 // that the members' own errors take
}

// errorValues returns how many values an inherited error of so many pieces takes.
func errorValues(pieces float64) float64 {
	if pieces == 0 {
		return 0
	}
	return pieces*float64(1+sizesInPiece) + 1
}

// binaryFrame is all that comes between the version and the values.
type binaryFrame struct {
	binaryHeader
	binaryTraits
	binaryCounts
}

// partsIn returns the parts of the frame that a version has.
func (h *binaryFrame) partsIn(version Version) []any {
	return []any{&h.binaryHeader, &h.binaryTraits, &h.binaryCounts}[:version]
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// EncodeBinary returns f in the binary form.
func EncodeBinary(op string, f *core.Func, version Version) []byte {
	frame, breaks, errors := frameOf(f)
	fault.Check(op, limit.Values(f.Count()*f.Len(), f.Width()+1))
	data := bytes.NewBuffer(make([]byte, 0, headerAt+binary.Size(frame)+8*(len(breaks)+len(errors)+f.Data().Size())+checksumBytes))
	fault.Check(op, writeBinary(op, data, f, version))
	return data.Bytes()
}

func writeBinary(op string, w io.Writer, f *core.Func, version Version) error {
	if err := limit.Values(f.Len(), f.Count()*f.Width()+1); err != nil { // or Load would refuse the file
		return err
	}
	frame, breaks, errors := frameOf(f)
	return writeChecked(w, version, frame.partsIn(version), breaks, f.Host(op), errors)
}

// writeChecked writes the magic, the version, some fields of fixed size, some values, and the checksum of it all.
func writeChecked(w io.Writer, version Version, frame []any, lists ...[]float64) (err error) {
	part := binary.LittleEndian.AppendUint32([]byte(binaryMagic), uint32(version))
	for _, fields := range frame {
		if part, err = binary.Append(part, binary.LittleEndian, fields); err != nil {
			return err
		}
	}
	var checksum uint32
	for _, all := range lists {
		for values := range slices.Chunk(all, valuesAtOnce) {
			if _, err := w.Write(part); err != nil {
				return err
			}
			checksum = crc32.Update(checksum, castagnoli, part)
			if part, err = binary.Append(part[:0], binary.LittleEndian, values); err != nil {
				return err
			}
		}
	}
	_, err = w.Write(binary.LittleEndian.AppendUint32(part, crc32.Update(checksum, castagnoli, part)))
	return err
}

// frameOf returns f's frame, and the values that come before and after its rows.
func frameOf(f *core.Func) (h binaryFrame, breaks, errors []float64) {
	header, breaks := headerOf(f.Mesh(), f.Degree())
	h = binaryFrame{header,
		binaryTraits{Outside: int32(outsideCode(f.Outside())), Continuity: int16(f.Continuity())}, binaryCounts{Count: int64(f.Count())}}
	if f.HasCuts() {
		h.Cuts = 1
	}
	for _, e := range f.InheritedEach() {
		errors = appendErrorValues(append(errors, float64(piecesOf(e))), e)
	}
	if h.OwnValues = int64(len(errors)); errors == nil {
		h.Pieces, errors = int64(piecesOf(f.Inherited())), appendErrorValues(nil, f.Inherited())
	}
	return h, breaks, errors
}

// headerOf also returns the breakpoints, if they are listed.
func headerOf(m *mesh.Mesh, degree int) (h binaryHeader, breaks []float64) {
	h = binaryHeader{Degree: uint16(degree), Cells: int64(m.N)}
	switch m.Kind {
	case mesh.Dyadic:
		h.Kind, h.Level, h.First = dyadicKind, int64(m.Level), int64(m.First)
	case mesh.Uniform:
		h.Kind, h.First, h.Origin, h.Step, h.Lo, h.Hi = uniformKind, int64(m.First), m.Origin, m.Step, m.Lo, m.Hi
	default:
		h.Kind, breaks = listedKind, m.List.Breaks()
	}
	return h, breaks
}

// listed returns the number of breakpoints that are stored apart from the header.
func (h *binaryHeader) listed() float64 {
	if h.Kind == listedKind {
		return float64(h.Cells) + 1
	}
	return 0
}

func (h *binaryHeader) mesh(breaks []float64) (mesh.Mesh, error) {
	switch h.Kind {
	case dyadicKind:
		return dyadicMesh(int(h.Level), int(h.First), int(h.First+h.Cells))
	case uniformKind:
		return mesh.NewUniform(int(h.Cells), int(h.First), h.Origin, h.Step, h.Lo, h.Hi)
	case listedKind:
		return mesh.FromBreaks(breaks)
	}
	return mesh.Mesh{}, fault.Cause(fault.Damaged, "unknown kind of mesh %d", h.Kind)
}

func piecesOf(e *inherited.Error) int {
	if e == nil {
		return 0
	}
	return len(e.Sizes)
}

// appendErrorValues appends the breakpoints of an error, and then its sizes.
func appendErrorValues(values []float64, e *inherited.Error) []float64 {
	if e != nil {
		values = append(values, e.Breaks...)
		for _, sizes := range e.Sizes {
			values = append(values, sizes[:]...)
		}
	}
	return values
}

// errorsIn returns the error that all members share, or else that of each.
func (h *binaryFrame) errorsIn(values []float64) (errors []*inherited.Error, err error) {
	wanted := h.Count
	if h.OwnValues == 0 {
		wanted, values = 1, append([]float64{float64(h.Pieces)}, values...)
	}
	for len(values) > 0 && values[0] >= 0 && values[0] == math.Trunc(values[0]) && errorValues(values[0]) < float64(len(values)) {
		var e *inherited.Error
		pieces, end := int(values[0]), 1+int(errorValues(values[0]))
		if pieces > 0 {
			if e, err = errorOf(values[1:pieces+2], values[pieces+2:end]); err != nil {
				return nil, err
			}
		}
		errors, values = append(errors, e), values[end:]
	}
	if len(values) > 0 || int64(len(errors)) != wanted {
		return nil, fault.Cause(fault.Damaged, "the inherited error of member %d does not fit its place", len(errors))
	}
	return errors, nil
}

// DecodeBinary returns the function that EncodeBinary wrote.
func DecodeBinary(data []byte) (core.Func, error) {
	return decodeBinary(bytes.NewReader(data), len(data))
}

// decodeBinary reads the binary form, of the given size in bytes.
func decodeBinary(r io.Reader, size int) (core.Func, error) {
	h, breaks, values, errors, err := readBinary(r, size)
	if err != nil {
		return core.Func{}, err
	}
	m, err := h.mesh(breaks)
	width := int(h.Degree) + 1
	if err == nil {
		err = legendre.CheckDegree(width - 1)
	}
	var f core.Func
	if err == nil {
		f, err = core.FromLegendre(m, values, width)
	}
	var each []*inherited.Error
	if err == nil {
		each, err = h.errorsIn(errors)
		f = f.WithCount(int(h.Count)).WithInheritedEach(each)
	}
	// No release writes a function beyond the limits, so that too is damage.
	return f.WithOutside(outsides[h.Outside]).WithContinuity(int(h.Continuity)).WithCuts(h.Cuts == 1), asDamaged(err, fault.Invalid, fault.TooLarge)
}

// readBinary checks the frame, and returns the header and exactly the values that it announces.
func readBinary(stream io.Reader, size int) (h binaryFrame, breaks, values, errors []float64, err error) {
	r := newBinaryReader(stream, size)
	if h, err = openBinary(r); err != nil {
		return h, nil, nil, nil, err
	}
	breaks = r.floats(int(h.listed()))
	values = r.floats(int(h.Count*h.Cells) * (int(h.Degree) + 1))
	errors = r.floats(int(errorValues(float64(h.Pieces))) + int(h.OwnValues))
	return h, breaks, values, errors, r.finish()
}

// openBinary reads up to the first value, and returns the frame if it announces exactly the size that there is.
// Version 1 has no traits, which leaves a function exact, and zero outside.
func openBinary(r *binaryReader) (h binaryFrame, err error) {
	version, err := r.version()
	if h.Count = 1; err == nil {
		err = checkVersion(int64(version))
	}
	if err == nil {
		err = r.fields(h.partsIn(version)...)
	}
	if err != nil {
		return h, err
	}
	if err := checkCount(h.Count); err != nil {
		return h, err
	}
	values := float64(h.Count)*float64(h.Cells)*(float64(h.Degree)+1) + errorValues(float64(h.Pieces)) + float64(h.OwnValues) + h.listed()
	if h.Cells < 0 || h.Pieces < 0 || h.OwnValues < 0 || 8*values != float64(r.left) {
		return h, fault.Cause(fault.Damaged, "the header announces %d cells of degree %d, which need %.0f bytes, but there are %d",
			h.Count*h.Cells, h.Degree, 8*values, r.left)
	}
	if h.Cuts != 0 && h.Cuts != 1 {
		return h, fault.Cause(fault.Damaged, "the flag for cuts is %d, not 0 or 1", h.Cuts)
	}
	return h, checkTraitCodes(h.Outside, int32(h.Continuity))
}

func checkTraitCodes(outside, continuity int32) error {
	if outside < 0 || int(outside) >= len(outsides) {
		return fault.Cause(fault.Damaged, "unknown meaning %d outside the bounds", outside)
	}
	return checkContinuity(int64(continuity))
}
