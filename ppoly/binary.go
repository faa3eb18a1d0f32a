package ppoly

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"math"

	"github.com/piecewisepoly/piecewise/internal/fault"
	"github.com/piecewisepoly/piecewise/internal/limit"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// The binary form, which docs/formats.md describes: magic, version, header, listed breakpoints, rows, checksum.
const (
	binaryMagic   = "\x89PPOLY\r\n"
	binaryVersion = 1
	headerAt      = len(binaryMagic) + 4
	checksumBytes = 4
)

// binaryHeader holds zero in the fields that its kind of mesh does not use.
type binaryHeader struct {
	Kind, Degree         uint16
	Cells, Level, First  int64
	Origin, Step, Lo, Hi float64
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// MarshalBinary returns f in a versioned, checksummed form that restores every bit.
func (f Poly) MarshalBinary() (data []byte, err error) {
	const op = "MarshalBinary"
	err = Try(func() {
		header, breaks := headerOf(&f.mesh, f.degree)
		fault.Check(op, limit.Values(f.mesh.N, f.width()+1))
		data = make([]byte, 0, headerAt+binary.Size(header)+8*(len(breaks)+f.data.Size())+checksumBytes)
		data = append(data, binaryMagic...)
		for _, part := range []any{uint32(binaryVersion), header, breaks, f.data.Host(op)} {
			data = Must(binary.Append(data, binary.LittleEndian, part))
		}
		data = binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, castagnoli))
	})
	if err != nil {
		return nil, err
	}
	return data, nil
}

func (f Poly) writeBinary(_ string, w io.Writer) error {
	data, err := f.MarshalBinary()
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

func headerOf(m *mesh.Mesh, degree int) (h binaryHeader, breaks []float64) {
	h = binaryHeader{Kind: uint16(m.Kind), Degree: uint16(degree), Cells: int64(m.N)}
	switch m.Kind {
	case mesh.Dyadic:
		h.Level, h.First = int64(m.Level), int64(m.First)
	case mesh.Uniform:
		h.First, h.Origin, h.Step, h.Lo, h.Hi = int64(m.First), m.Origin, m.Step, m.Lo, m.Hi
	case mesh.Listed:
		breaks = m.List.Breaks
	}
	return h, breaks
}

// UnmarshalBinary sets f to the function that [Poly.MarshalBinary] wrote. If the bytes are cut short or altered, it
// returns an error of kind [ErrDamaged] and leaves f as it was.
func (f *Poly) UnmarshalBinary(data []byte) error {
	decoded, err := decodeBinary(data)
	if err != nil {
		return fault.Wrap("UnmarshalBinary", err)
	}
	*f = decoded
	return nil
}

func decodeBinary(data []byte) (Poly, error) {
	h, body, err := openBinary(data)
	if err != nil {
		return Poly{}, err
	}
	floats := func(n int) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = math.Float64frombits(binary.LittleEndian.Uint64(body[8*i:]))
		}
		body = body[8*n:]
		return values
	}
	var m mesh.Mesh
	cells, width := int(h.Cells), int(h.Degree)+1
	switch h.Kind {
	case uint16(mesh.Dyadic):
		m, err = storedPiece(Piece{D: int(h.Level), A: int(h.First), B: int(h.First) + cells})
	case uint16(mesh.Uniform):
		m, err = mesh.NewUniform(cells, int(h.First), h.Origin, h.Step, h.Lo, h.Hi)
	case uint16(mesh.Listed):
		m, err = mesh.FromBreaks(floats(cells + 1))
	default:
		return Poly{}, fault.Cause(fault.Damaged, "unknown kind of mesh %d", h.Kind)
	}
	if err == nil {
		err = checkDegree(width - 1)
	}
	var f Poly
	if err == nil {
		f, err = fromValues(m, floats(cells*width), width)
	}
	// No release writes a function beyond the limits, so that too is damage.
	return f, asDamaged(err, fault.Invalid, fault.TooLarge)
}

// storedPiece is p.mesh, except that the zero value comes back as itself.
func storedPiece(p Piece) (mesh.Mesh, error) {
	if p == (Piece{}) {
		return mesh.Mesh{}, nil
	}
	return p.mesh()
}

// openBinary checks the frame, and returns the header and exactly the values that it announces.
func openBinary(data []byte) (h binaryHeader, body []byte, err error) {
	if !bytes.HasPrefix(data, []byte(binaryMagic)) {
		return h, nil, fault.Cause(fault.Damaged, "these %d bytes do not start as a stored Poly does", len(data))
	}
	if len(data) >= headerAt {
		if version := binary.LittleEndian.Uint32(data[len(binaryMagic):]); version != binaryVersion {
			return h, nil, fault.Cause(fault.Damaged, "format version %d; this release reads version %d", version, binaryVersion)
		}
	}
	bodyAt, end := headerAt+binary.Size(h), len(data)-checksumBytes
	if end < bodyAt {
		return h, nil, fault.Cause(fault.Damaged, "cut short inside the header, at %d bytes", len(data))
	}
	if _, err := binary.Decode(data[headerAt:], binary.LittleEndian, &h); err != nil {
		return h, nil, err
	}
	values := float64(h.Cells) * (float64(h.Degree) + 1)
	if h.Kind == uint16(mesh.Listed) {
		values += float64(h.Cells) + 1
	}
	if h.Cells < 0 || 8*values != float64(end-bodyAt) {
		return h, nil, fault.Cause(fault.Damaged, "the header announces %d cells of degree %d, which need %.0f bytes, but there are %d",
			h.Cells, h.Degree, 8*values, end-bodyAt)
	}
	if crc32.Checksum(data[:end], castagnoli) != binary.LittleEndian.Uint32(data[end:]) {
		return h, nil, fault.Cause(fault.Damaged, "the checksum does not match")
	}
	return h, data[bodyAt:end], nil
}
