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

// The binary form, which docs/formats.md describes: magic, version, header, listed breakpoints, rows, checksum.
const (
	binaryMagic   = "\x89PPOLY\r\n"
	binaryVersion = 1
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

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// EncodeBinary returns f in the binary form.
func EncodeBinary(op string, f *core.Func) []byte {
	header, breaks := headerOf(f.Mesh(), f.Degree())
	fault.Check(op, limit.Values(f.Len(), f.Width()+1))
	data := bytes.NewBuffer(make([]byte, 0, headerAt+binary.Size(header)+8*(len(breaks)+f.Data().Size())+checksumBytes))
	fault.Check(op, writeBinary(op, data, f))
	return data.Bytes()
}

func writeBinary(op string, w io.Writer, f *core.Func) error {
	if err := limit.Values(f.Len(), f.Width()+1); err != nil { // or Load would refuse the file
		return err
	}
	header, breaks := headerOf(f.Mesh(), f.Degree())
	part, err := binary.Append(binary.LittleEndian.AppendUint32([]byte(binaryMagic), binaryVersion), binary.LittleEndian, header)
	if err != nil {
		return err
	}
	var checksum uint32
	for _, all := range [][]float64{breaks, f.Host(op)} {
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

func headerOf(m *mesh.Mesh, degree int) (h binaryHeader, breaks []float64) {
	h = binaryHeader{Degree: uint16(degree), Cells: int64(m.N)}
	switch m.Kind {
	case mesh.Dyadic:
		h.Kind, h.Level, h.First = dyadicKind, int64(m.Level), int64(m.First)
	case mesh.Uniform:
		h.Kind, h.First, h.Origin, h.Step, h.Lo, h.Hi = uniformKind, int64(m.First), m.Origin, m.Step, m.Lo, m.Hi
	default:
		h.Kind, breaks = listedKind, m.List.Breaks
	}
	return h, breaks
}

// DecodeBinary returns the function that EncodeBinary wrote.
func DecodeBinary(data []byte) (core.Func, error) {
	return decodeBinary(bytes.NewReader(data), len(data))
}

// decodeBinary reads the binary form, of the given size in bytes.
func decodeBinary(r io.Reader, size int) (core.Func, error) {
	h, breaks, values, err := readBinary(r, size)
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
	// No release writes a function beyond the limits, so that too is damage.
	return f, asDamaged(err, fault.Invalid, fault.TooLarge)
}

// readBinary checks the frame, and returns the header and exactly the values that it announces.
func readBinary(r io.Reader, size int) (h binaryHeader, breaks, values []float64, err error) {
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
	if head := read(min(size, headerAt+binary.Size(h))); err == nil {
		h, err = openBinary(head, size)
	}
	if err != nil {
		return h, nil, nil, err
	}
	if h.Kind == listedKind {
		breaks = floats(int(h.Cells) + 1)
	}
	values = floats(int(h.Cells) * (int(h.Degree) + 1))
	if want := checksum.Sum32(); binary.LittleEndian.Uint32(read(checksumBytes)) != want && err == nil {
		err = fault.Cause(fault.Damaged, "the checksum does not match")
	}
	return h, breaks, values, err
}

// openBinary parses the header in head, and checks that the total size it implies equals size.
func openBinary(head []byte, size int) (h binaryHeader, err error) {
	if !bytes.HasPrefix(head, []byte(binaryMagic)) {
		return h, fault.Cause(fault.Damaged, "these %d bytes do not start as a stored Poly does", size)
	}
	if size >= headerAt {
		if version := binary.LittleEndian.Uint32(head[len(binaryMagic):]); version != binaryVersion {
			return h, fault.Cause(fault.Damaged, "format version %d; this release reads version %d", version, binaryVersion)
		}
	}
	bodyAt, end := headerAt+binary.Size(h), size-checksumBytes
	if end < bodyAt {
		return h, fault.Cause(fault.Damaged, "cut short inside the header, at %d bytes", size)
	}
	if _, err := binary.Decode(head[headerAt:], binary.LittleEndian, &h); err != nil {
		return h, err
	}
	values := float64(h.Cells) * (float64(h.Degree) + 1)
	if h.Kind == listedKind {
		values += float64(h.Cells) + 1
	}
	if h.Cells < 0 || 8*values != float64(end-bodyAt) {
		return h, fault.Cause(fault.Damaged, "the header announces %d cells of degree %d, which need %.0f bytes, but there are %d",
			h.Cells, h.Degree, 8*values, end-bodyAt)
	}
	return h, nil
}
