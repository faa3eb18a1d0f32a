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
	"github.com/piecewisepoly/piecewise/internal/engine/cpu"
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
	Outside, Continuity int32
	Pieces              int64
}

// errorValues returns how many values the inherited error takes.
func (t binaryTraits) errorValues() float64 {
	if t.Pieces == 0 {
		return 0
	}
	return float64(t.Pieces)*float64(1+sizesInPiece) + 1
}

// binaryFrame is all that comes between the version and the values.
type binaryFrame struct {
	binaryHeader
	binaryTraits
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// EncodeBinary returns f in the binary form.
func EncodeBinary(op string, f *core.Func) []byte {
	frame, breaks, errors := frameOf(f)
	fault.Check(op, limit.Values(f.Len(), f.Width()+1))
	data := bytes.NewBuffer(make([]byte, 0, headerAt+binary.Size(frame)+8*(len(breaks)+len(errors)+f.Data().Size())+checksumBytes))
	fault.Check(op, writeBinary(op, data, f))
	return data.Bytes()
}

func writeBinary(op string, w io.Writer, f *core.Func) error {
	if err := limit.Values(f.Len(), f.Width()+1); err != nil { // or Load would refuse the file
		return err
	}
	frame, breaks, errors := frameOf(f)
	part, err := binary.Append(binary.LittleEndian.AppendUint32([]byte(binaryMagic), newestVersion), binary.LittleEndian, frame)
	if err != nil {
		return err
	}
	var checksum uint32
	for _, all := range [][]float64{breaks, f.Host(op), errors} {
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
	m := f.Mesh()
	errors, pieces := inheritedValues(f)
	h = binaryFrame{binaryHeader{Degree: uint16(f.Degree()), Cells: int64(m.N)}, binaryTraits{int32(outsideCode(f)), int32(f.Continuity()), int64(pieces)}}
	switch m.Kind {
	case mesh.Dyadic:
		h.Kind, h.Level, h.First = dyadicKind, int64(m.Level), int64(m.First)
	case mesh.Uniform:
		h.Kind, h.First, h.Origin, h.Step, h.Lo, h.Hi = uniformKind, int64(m.First), m.Origin, m.Step, m.Lo, m.Hi
	default:
		h.Kind, breaks = listedKind, m.List.Breaks
	}
	return h, breaks, errors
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
	var m mesh.Mesh
	cells, width := int(h.Cells), int(h.Degree)+1
	switch h.Kind {
	case dyadicKind:
		m, err = dyadicMesh(int(h.Level), int(h.First), int(h.First)+cells)
	case uniformKind:
		m, err = mesh.NewUniform(cells, int(h.First), h.Origin, h.Step, h.Lo, h.Hi)
	case listedKind:
		m, err = mesh.FromBreaks(breaks)
	default:
		return core.Func{}, fault.Cause(fault.Damaged, "unknown kind of mesh %d", h.Kind)
	}
	if err == nil {
		err = legendre.CheckDegree(width - 1)
	}
	var f core.Func
	if err == nil {
		f, err = core.FromLegendre(m, values, width)
	}
	if err == nil && h.Pieces > 0 {
		f, err = withInherited(f, errors[:h.Pieces+1], errors[h.Pieces+1:])
	}
	// No release writes a function beyond the limits, so that too is damage.
	return f.WithOutside(outsides[h.Outside]).WithContinuity(int(h.Continuity)), asDamaged(err, fault.Invalid, fault.TooLarge)
}

// readBinary checks the frame, and returns the header and exactly the values that it announces.
func readBinary(r io.Reader, size int) (h binaryFrame, breaks, values, errors []float64, err error) {
	checksum := crc32.New(castagnoli)
	r = io.TeeReader(r, checksum)
	buffer := make([]byte, min(size, 8*valuesAtOnce))
	read := func(n int) []byte {
		if err == nil {
			_, err = io.ReadFull(r, buffer[:n])
		}
		return buffer[:n]
	}
	floats := func(n int) []float64 {
		all := cpu.Unzeroed(n)
		for part := range slices.Chunk(all, valuesAtOnce) {
			data := read(8 * len(part))
			for i := range part {
				part[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
			}
		}
		return all
	}
	h, frameErr := openBinary(read, size)
	if err == nil {
		err = frameErr
	}
	if err != nil {
		return h, nil, nil, nil, err
	}
	if h.Kind == listedKind {
		breaks = floats(int(h.Cells) + 1)
	}
	values = floats(int(h.Cells) * (int(h.Degree) + 1))
	errors = floats(int(h.errorValues()))
	if want := checksum.Sum32(); binary.LittleEndian.Uint32(read(checksumBytes)) != want && err == nil {
		err = fault.Cause(fault.Damaged, "the checksum does not match")
	}
	return h, breaks, values, errors, err
}

// openBinary reads up to the first value, and returns the frame if it announces exactly the size that there is.
// Version 1 has no traits, which leaves a function exact, and zero outside.
func openBinary(read func(n int) []byte, size int) (h binaryFrame, err error) {
	head := read(min(size, headerAt))
	if !bytes.HasPrefix(head, []byte(binaryMagic)) {
		return h, fault.Cause(fault.Damaged, "these %d bytes do not start as a stored Poly does", size)
	}
	var frame any = &h
	if size >= headerAt {
		version := binary.LittleEndian.Uint32(head[len(binaryMagic):])
		if err := checkVersion(int64(version)); err != nil {
			return h, err
		}
		if version == 1 {
			frame = &h.binaryHeader
		}
	}
	bodyAt, end := headerAt+binary.Size(frame), size-checksumBytes
	if end < bodyAt {
		return h, fault.Cause(fault.Damaged, "cut short inside the header, at %d bytes", size)
	}
	if _, err := binary.Decode(read(bodyAt-headerAt), binary.LittleEndian, frame); err != nil {
		return h, err
	}
	values := float64(h.Cells)*(float64(h.Degree)+1) + h.errorValues()
	if h.Kind == listedKind {
		values += float64(h.Cells) + 1
	}
	if h.Cells < 0 || h.Pieces < 0 || 8*values != float64(end-bodyAt) {
		return h, fault.Cause(fault.Damaged, "the header announces %d cells of degree %d, which need %.0f bytes, but there are %d",
			h.Cells, h.Degree, 8*values, end-bodyAt)
	}
	if h.Outside < 0 || int(h.Outside) >= len(outsides) {
		return h, fault.Cause(fault.Damaged, "unknown meaning %d outside the bounds", h.Outside)
	}
	return h, checkContinuity(int64(h.Continuity))
}
