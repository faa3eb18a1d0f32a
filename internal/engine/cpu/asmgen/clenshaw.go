package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const clenshawSignature = "func(dst *float64, n int, rows *float64, places *int, steps *float64"

// lanes addresses the same coefficient in the rows of four points.
type lanes struct {
	base    reg.Register
	offsets [4]reg.Register
	scale   uint8
}

// loadLanes reads four row offsets, in units of scale bytes, from the array at byte offset field in batch.
func loadLanes(base, batch, i reg.Register, field int, scale uint8) lanes {
	l := lanes{base: base, scale: scale}
	for lane := range l.offsets {
		l.offsets[lane] = build.GP64()
		build.MOVQ(element(batch, i, field+8*lane), l.offsets[lane])
	}
	return l
}

// columns gives the same coefficients of a vector's rows.
type columns interface {
	pair(k int) (low, high reg.VecVirtual)
	single(k int) reg.VecVirtual
}

// rowsAt returns the rows of a vector of places.
func rowsAt(rows, places, i reg.Register) columns {
	if *wide {
		return loadEightRows(rows, places, i)
	}
	return loadLanes(rows, places, i, offsetAt, 1)
}

// evenLanes addresses four rows that start stride values apart.
func evenLanes(base, stride reg.Register) lanes {
	l := lanes{base: base, scale: 8}
	for lane := range l.offsets {
		l.offsets[lane] = build.GP64()
		build.IMUL3Q(operand.U8(lane), stride, l.offsets[lane])
	}
	return l
}

func (l lanes) at(lane, k int) operand.Mem {
	return operand.Mem{Base: l.base, Index: l.offsets[lane], Scale: l.scale, Disp: 8 * k}
}

// pair returns coefficients k and k+1 of the four rows. Plain loads and a transpose beat gathers.
func (l lanes) pair(k int) (low, high reg.VecVirtual) {
	var halves [2]reg.VecVirtual
	for lane := range halves {
		halves[lane] = build.YMM()
		build.VBROADCASTF128(l.at(lane, k), halves[lane]) // avo would keep a register that is half written alive from the start
		build.VINSERTF128(operand.U8(1), l.at(lane+2, k), halves[lane], halves[lane])
	}
	return into(build.VUNPCKLPD, halves[1], halves[0]), into(build.VUNPCKHPD, halves[1], halves[0])
}

// single returns coefficient k of the four rows, reading nothing beyond it.
func (l lanes) single(k int) reg.VecVirtual {
	var halves [2]reg.VecVirtual
	for half := range halves {
		halves[half] = build.YMM()
		build.VBROADCASTSD(l.at(2*half, k), halves[half])
		build.VMOVHPD(l.at(2*half+1, k), halves[half].AsX(), halves[half].AsX())
	}
	build.VINSERTF128(operand.U8(1), halves[1].AsX(), halves[0], halves[0])
	return halves[0]
}

// storePair undoes pair.
func (l lanes) storePair(k int, low, high reg.VecVirtual) {
	for lane, halves := range []reg.VecVirtual{into(build.VUNPCKLPD, high, low), into(build.VUNPCKHPD, high, low)} {
		build.VMOVUPD(halves.AsX(), l.at(lane, k))
		build.VEXTRACTF128(operand.U8(1), halves, l.at(lane+2, k))
	}
}

// store is the inverse of single. It overwrites v.
func (l lanes) store(k int, v reg.VecVirtual) {
	for half := range 2 {
		build.VMOVLPD(v.AsX(), l.at(2*half, k))
		build.VMOVHPD(v.AsX(), l.at(2*half+1, k))
		if half == 0 {
			build.VEXTRACTF128(operand.U8(1), v, v.AsX())
		}
	}
}

// recur turns c into c + fall·b2 + rise·s·b1, rounding as legendre.Eval does. b2 is nil where it is zero.
func recur(c, s, b1, b2, rise, fall reg.VecVirtual) {
	if b2 != nil {
		build.VFMADD231PD(fall, b2, c)
	}
	build.VFMADD231PD(into(build.VMULPD, rise, s), b1, c)
}

func stepConstants(steps reg.Register, k int) (rise, fall reg.VecVirtual) {
	return broadcast(operand.Mem{Base: steps, Disp: 16 * k}), broadcast(operand.Mem{Base: steps, Disp: 16*k + 8})
}

func loadS(places, i reg.Register) reg.VecVirtual { return load(element(places, i, sAt)) }

func storeKept(value reg.VecVirtual, dst, places, i reg.Register) {
	build.PREFETCHT0(element(dst, i, 2*8*batch)) // so that a later batch's stores find their lines
	build.VMOVUPD(into(build.VANDPD, element(places, i, keepAt), value), element(dst, i, 0))
}

func clenshawFixed(width int) {
	text(fmt.Sprint("clenshaw", width), clenshawSignature+")", fmt.Sprintf("evaluates rows of width %d at n places.", width))
	dst, rows, places, steps := param("dst"), param("rows"), param("places"), param("steps")
	rise, fall := make([]reg.VecVirtual, width), make([]reg.VecVirtual, width)
	for k := range width - 1 {
		rise[k], fall[k] = stepConstants(steps, k)
	}
	eachVector(func(i reg.Register) {
		l, s := rowsAt(rows, places, i), loadS(places, i)
		b := make([]reg.VecVirtual, width+1)
		for k := 0; k+1 < width; k += 2 {
			b[k], b[k+1] = l.pair(k)
		}
		if width%2 == 1 {
			b[width-1] = l.single(width - 1)
		}
		for k := width - 2; k >= 0; k-- {
			recur(b[k], s, b[k+1], b[k+2], rise[k], fall[k])
		}
		if width == 1 {
			build.VORPD(compare(s, unordered, s), b[0], b[0]) // a constant does not depend on s, so NaN is propagated explicitly
		}
		storeKept(b[0], dst, places, i)
	})
}

func prefetchRows() {
	text("prefetchRows", "func(rows *float64, places *int, n int)", "prefetches the cache lines at n offsets from rows.")
	rows, places := param("rows"), param("places")
	eachVector(func(i reg.Register) {
		l := loadLanes(rows, places, i, offsetAt, 1)
		for lane := range l.offsets {
			build.PREFETCHT0(l.at(lane, 0))
		}
	})
}
