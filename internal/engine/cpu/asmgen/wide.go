package main

import (
	"flag"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var wide = flag.Bool("wide", false, "write the AVX-512 loops, whose names end in Wide")

// wideLoops emits the loops of evaluation that are bound by arithmetic. They round as the narrow ones do.
func wideLoops() {
	locateDyadic()
	locateAmongFew()
	locateParts()
	clenshawFixed(4)
	horner()
	clenshawInCell("clenshawInCell", 4)
	hornerInPart("hornerInPart", 4)
}

// laneCount returns the number of values in a vector.
func laneCount() int {
	if *wide {
		return 8
	}
	return 4
}

func vector() reg.VecVirtual {
	if *wide {
		return build.ZMM()
	}
	return build.YMM()
}

func compareToBits(a operand.Op, predicate operand.U8, b operand.Op) reg.OpmaskVirtual {
	bits := build.K()
	build.VCMPPD(predicate, b, a, bits)
	return bits
}

func jumpUnlessWithinWide(points []reg.VecVirtual, left, limit reg.VecVirtual, label string) {
	within := build.K()
	build.KXNORB(within, within, within)
	for _, x := range points {
		build.VCMPPD(atLeast, left, x, within, within)
		build.VCMPPD(less, limit, x, within, within)
	}
	build.KORTESTB(within, within)
	build.JCC(operand.LabelRef(label)) // the carry is set if all bits are
}

// eightRows transposes rows whose width is a multiple of four, four coefficients at a time.
type eightRows struct {
	halves [2]lanes
	loaded map[int]reg.VecVirtual
}

func loadEightRows(rows, places, i reg.Register) *eightRows {
	return &eightRows{[2]lanes{loadLanes(rows, places, i, offsetAt, 1), loadLanes(rows, places, i, offsetAt+32, 1)}, map[int]reg.VecVirtual{}}
}

func (r *eightRows) pair(k int) (low, high reg.VecVirtual) { return r.single(k), r.single(k + 1) }

func (r *eightRows) single(k int) reg.VecVirtual {
	if r.loaded[k] != nil {
		return r.loaded[k]
	}
	first := k &^ 3
	var mixed [2][2]reg.VecVirtual // by parity of the coefficient, and by half
	for half, l := range r.halves {
		var twoRows [2]reg.VecVirtual
		for lane := range twoRows {
			twoRows[lane] = vector()
			build.VBROADCASTF64X4(l.at(lane, first), twoRows[lane])
			build.VINSERTF64X4(operand.U8(1), l.at(lane+2, first), twoRows[lane], twoRows[lane])
		}
		mixed[0][half], mixed[1][half] = into(build.VUNPCKLPD, twoRows[1], twoRows[0]), into(build.VUNPCKHPD, twoRows[1], twoRows[0])
	}
	for j := range 4 {
		quarters := []operand.U8{0x88, 0xdd}[j/2] // the even ones of each operand, or the odd ones
		r.loaded[first+j] = vector()
		build.VSHUFF64X2(quarters, mixed[j%2][1], mixed[j%2][0], r.loaded[first+j])
	}
	return r.loaded[k]
}

func locateAmongFew() {
	text("locateAmongFew", locateSignature+", breaks *float64, cells int)", "fills the places of n points, by passing every breakpoint of two cells or more.")
	l := startLocating(keepFrom, keepTo, rowBytes)
	breaks, one := param("breaks"), broadcast(number(1))
	l.each(func(i reg.Register) {
		x, cell, k := l.load(i), load(number(0)), build.GP64()
		left, right := broadcast(element(breaks, nil, 0)), broadcast(element(breaks, nil, 8))
		build.MOVQ(operand.U32(1), k)
		build.Label("breakpoint")
		at := broadcast(element(breaks, k, 0))
		past := compareToBits(x, atLeast, at)
		build.VBLENDMPD(at, left, past, left)
		build.VBLENDMPD(broadcast(element(breaks, k, 8)), right, past, right)
		build.VADDPD(one, cell, past, cell)
		build.INCQ(k)
		build.CMPQ(k, argument("cells"))
		build.JLT(operand.LabelRef("breakpoint"))
		l.store(i, cell, between(x, left, right))
	})
}
