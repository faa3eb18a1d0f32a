package ppoly_test

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

// binarySealed gives data the checksum that it should end with.
func binarySealed(data []byte) []byte {
	end := max(len(data)-4, 0)
	return binary.LittleEndian.AppendUint32(slices.Clone(data[:end]), crc32.Checksum(data[:end], crc32.MakeTable(crc32.Castagnoli)))
}

func TestBinaryNoticesEveryCutAndChange(t *testing.T) {
	kept := ppoly.BSpline(2)
	for _, f := range fileGolden() {
		whole := ppoly.Must(f.MarshalBinary())
		for i := range whole {
			isFault(t, kept.UnmarshalBinary(whole[:i]), ppoly.ErrDamaged, "UnmarshalBinary")
			for _, mask := range []byte{1, 2, 4, 8, 16, 32, 64, 128, 255} {
				changed := slices.Clone(whole)
				changed[i] ^= mask
				isFault(t, kept.UnmarshalBinary(changed), ppoly.ErrDamaged)
			}
		}
		isFault(t, kept.UnmarshalBinary(append(whole, 0)), ppoly.ErrDamaged)
	}
	fileIdentical(t, "the receiver", kept, ppoly.BSpline(2))
}

func TestBinaryChecksWhatTheChecksumCovers(t *testing.T) {
	bits := math.Float64bits
	for _, c := range []struct {
		kind  string
		at    int
		value any
		word  string
	}{
		{"dyadic", 8, uint32(5), "version 5"},
		{"dyadic", 8, uint32(0), "version 0"},
		{"dyadic", 72, int32(3), "meaning 3"},
		{"dyadic", 76, int32(257), "continuity 257"},
		{"dyadic", 78, int16(2), "cuts is 2"},
		{"dyadic", 80, int64(-1), "header announces"},
		{"dyadic", 80, int64(1<<61 + 1), "header announces"},
		{"inherited", 192, bits(5), "inherited error runs from 5"},
		{"inherited", 216, bits(-1), "has the size -1"},
		{"dyadic", 12, uint16(3), "kind of mesh 3"},
		{"zero", 14, uint16(256), "degree 256"},
		{"dyadic", 16, uint64(1 << 60), "1152921504606846976 cells"},
		{"dyadic", 16, uint64(1<<61 + 3), "cells"}, // its size in bytes wraps round to the true one
		{"listed", 16, int64(-1), "-1 cells"},
		{"dyadic", 24, uint64(961), "level 961"},
		{"dyadic", 32, uint64(math.MaxInt64), "before its start"},
		{"uniform", 48, bits(0.2), "do not fill"},
		{"uniform", 40, bits(math.NaN()), "do not fill"},
		{"listed", 96, bits(-1), "must increase"},
		{"dyadic", 120, bits(math.Inf(1)), "coefficient 1 of row 1"},
	} {
		data := ppoly.Must(fileGolden()[c.kind].MarshalBinary())
		ppoly.Must(binary.Encode(data[c.at:], binary.LittleEndian, c.value))
		isFault(t, new(ppoly.Poly).UnmarshalBinary(binarySealed(data)), ppoly.ErrDamaged, c.word)
	}
}

func TestUnmarshalBinaryKeepsNoHoldOnItsInput(t *testing.T) {
	want := fileGolden()["listed"]
	data := ppoly.Must(want.MarshalBinary())
	var f ppoly.Poly
	if err := f.UnmarshalBinary(data); err != nil {
		t.Fatal(err)
	}
	clear(data)
	fileIdentical(t, "decoded", f, want)
}

func FuzzBinary(f *testing.F) {
	for _, golden := range fileGolden() {
		f.Add(ppoly.Must(golden.MarshalBinary()))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, candidate := range [][]byte{data, binarySealed(data)} {
			var decoded ppoly.Poly
			if err := decoded.UnmarshalBinary(candidate); err == nil {
				fileExercise(t, decoded)
			} else if !errors.Is(err, ppoly.ErrDamaged) {
				t.Fatal(err)
			}
		}
	})
}
