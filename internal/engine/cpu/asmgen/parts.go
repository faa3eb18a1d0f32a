package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// partWidth is the length of a row in cpu.partTable.
const partWidth = 8

// locateParts rounds nothing: s+1 is exact, since s was made as 2t−1, and the count is a power of two.
func locateParts() {
	text("locateParts", "func(places *int, n int, count float64)", "moves n places from their cells to one of so many equal parts.")
	places, count, one := param("places"), broadcastParam("count"), broadcast(number(1))
	half, last := times(count, number(0.5)), minus(count, one)
	eachVector(func(i reg.Register) {
		u := times(plus(loadS(places, i), one), half)
		part := floor(u)
		build.VMAXPD(number(0), part, part)
		build.VMINPD(last, part, part)
		t := minus(u, part)
		build.VMOVUPD(centred(t, one), element(places, i, sAt))
		offset := whole(times(part, number(8*partWidth)))
		build.VMOVUPD(into(build.VPADDQ, element(places, i, offsetAt), offset), element(places, i, offsetAt))
	})
}

// powerSum emits the value at s of a row, whose coefficients k and k+1 come from pair. It overwrites the first of those.
func powerSum(s reg.VecVirtual, pair func(k int) (low, high reg.VecVirtual)) reg.VecVirtual {
	square := times(s, s)
	var value reg.VecVirtual
	for k := partWidth - 2; k > 0; k -= 2 { // in pairs, which halves the wait for the step before
		low, high := pair(k)
		if build.VFMADD231PD(high, s, low); value != nil {
			build.VFMADD231PD(value, square, low)
		}
		value = low
	}
	// The constant comes last, so that only one rounding is of its size.
	constant, linear := pair(0)
	build.VFMADD231PD(value, s, linear)
	build.VFMADD231PD(linear, s, constant)
	return constant
}

func horner() {
	text("horner", "func(dst *float64, n int, rows *float64, places *int)", "evaluates rows of 8 powers of s at n places.")
	dst, rows, places := param("dst"), param("rows"), param("places")
	eachVector(func(i reg.Register) {
		storeKept(powerSum(loadS(places, i), rowsAt(rows, places, i).pair), dst, places, i)
	})
}

func hornerInPart(name string, chains int) {
	text(name, inCellSignature+", half, part float64) int", "is clenshawInCell for one part of a cell, which has twice half of them.")
	row := param("rows")
	inCell(chains, func(s []reg.VecVirtual) []reg.VecVirtual {
		one, half, part := broadcast(number(1)), broadcastParam("half"), broadcastParam("part")
		for chain := range s {
			s[chain] = minus(times(plus(s[chain], one), half), part)
		}
		jumpUnlessWithin(s, broadcast(number(0)), one, "stop")
		for chain := range s {
			s[chain] = powerSum(centred(s[chain], one), func(k int) (low, high reg.VecVirtual) {
				return broadcast(operand.Mem{Base: row, Disp: 8 * k}), broadcast(operand.Mem{Base: row, Disp: 8*k + 8})
			})
		}
		return s
	})
}
