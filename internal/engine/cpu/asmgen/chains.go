package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Each step of Clenshaw's recurrence waits for the one before, so long rows are evaluated in several chains at once, a
// vector of points in each. All round as legendre.Eval does.

// source gives the chains their coefficients, from the last to the first.
type source struct {
	top  reg.Register // points just past the next coefficient
	step int          // the bytes from one coefficient to the next
	// at is asked for k = −1 in each chain in turn. In a pair, it is then asked likewise for k = −2.
	at func(chain, k int, pair bool) reg.VecVirtual
}

// recurrence emits the evaluation of rows of the parameter width, which is 2 or more, and returns each chain's values.
func recurrence(s []reg.VecVirtual, from source) []reg.VecVirtual {
	b1, b2, constants := make([]reg.VecVirtual, len(s)), make([]reg.VecVirtual, len(s)), param("width")
	for chain := range s {
		b1[chain], b2[chain] = vector(), vector()
	}
	retreat := func(by int) {
		build.SUBQ(operand.U8(from.step*by), from.top)
		build.SUBQ(operand.U8(16*by), constants)
	}
	// advance replaces older by the next term.
	advance := func(k int, older, newer []reg.VecVirtual) {
		rise, fall := stepConstants(constants, k)
		for chain := range s {
			build.VFMADD213PD(from.at(chain, k, true), fall, older[chain])
			build.VFMADD231PD(times(s[chain], rise), newer[chain], older[chain])
		}
	}
	build.SHLQ(operand.U8(4), constants)
	build.ADDQ(argument("steps"), constants)
	build.TESTQ(operand.U32(1), argument("width"))
	build.JZ(operand.LabelRef("even"))
	for chain := range s {
		build.VMOVAPD(from.at(chain, -1, false), b1[chain])
		build.VXORPD(s[chain], s[chain], b2[chain])
	}
	retreat(1)
	build.JMP(operand.LabelRef("pairs"))

	build.Label("even")
	for chain := range s {
		build.VMOVAPD(from.at(chain, -1, true), b2[chain])
	}
	rise := broadcast(operand.Mem{Base: constants, Disp: -32})
	for chain := range s {
		build.VMOVAPD(from.at(chain, -2, true), b1[chain])
		build.VFMADD231PD(times(s[chain], rise), b2[chain], b1[chain])
	}
	build.JMP(operand.LabelRef("passed"))

	build.Label("pairs")
	advance(-1, b2, b1)
	advance(-2, b1, b2)
	build.Label("passed")
	retreat(2)
	build.CMPQ(constants, argument("steps"))
	build.JHI(operand.LabelRef("pairs"))
	return b1
}

// inChains emits a function that evaluates places, so many chains at a time. Its loop keeps its state in the arguments,
// which leaves the registers to the rows' offsets.
func inChains(chains int, coefficients func(places reg.Register) source) {
	const lanes = 4
	build.Label("next")
	places, s := param("places"), make([]reg.VecVirtual, chains)
	for chain := range s {
		s[chain] = load(operand.Mem{Base: places, Disp: sAt + 8*lanes*chain})
	}
	values := recurrence(s, coefficients(places))
	dst, places := param("dst"), param("places")
	for chain, value := range values {
		at := 8 * lanes * chain
		build.PREFETCHT0(operand.Mem{Base: dst, Disp: at + 2*8*batch})
		build.VMOVUPD(into(build.VANDPD, operand.Mem{Base: places, Disp: keepAt + at}, value), operand.Mem{Base: dst, Disp: at})
	}
	build.ADDQ(operand.U32(8*lanes*chains), argument("dst"))
	build.ADDQ(operand.U32(8*lanes*chains), argument("places"))
	build.SUBQ(operand.U32(lanes*chains), argument("n"))
	build.JGT(operand.LabelRef("next"))
	finish()
}

// pastRow returns the address just past the first of the parameter rows.
func pastRow() reg.Register {
	top := param("width")
	build.SHLQ(operand.U8(3), top)
	build.ADDQ(argument("rows"), top)
	return top
}

func clenshawAny(name string, chains int) {
	text(name, clenshawSignature+", width int)", fmt.Sprintf("evaluates rows of any width above 1 at n places, a multiple of %d.", 4*chains))
	inChains(chains, func(places reg.Register) source {
		top, rows, lows := pastRow(), make([]lanes, chains), make([]reg.VecVirtual, chains)
		for chain := range rows {
			rows[chain] = loadLanes(top, places, nil, offsetAt+32*chain, 1)
		}
		return source{top, 8, func(chain, k int, pair bool) (c reg.VecVirtual) {
			switch {
			case !pair:
				return rows[chain].single(k)
			case k == -2:
				return lows[chain]
			}
			lows[chain], c = rows[chain].pair(-2)
			return c
		}}
	})
}

const inCellSignature = "func(dst, xs *float64, n int, left, length, limit float64, rows *float64"

// inCell emits a function that needs no places and no transposition, which suits sorted points. It goes on while they
// lie from left to below limit, and counts them. values gets their s, and may jump to "stop".
func inCell(chains int, values func(s []reg.VecVirtual) []reg.VecVirtual) {
	lanes := laneCount()
	dst, xs, i := param("dst"), param("xs"), build.GP64()
	build.XORQ(i, i)
	build.Label("next")
	x, s := make([]reg.VecVirtual, chains), make([]reg.VecVirtual, chains)
	for chain := range x {
		x[chain] = load(element(xs, i, 8*lanes*chain))
	}
	left := broadcastParam("left")
	jumpUnlessWithin(x, left, broadcastParam("limit"), "stop")
	length, one := broadcastParam("length"), broadcast(number(1))
	for chain := range s {
		s[chain] = centred(into(build.VDIVPD, length, minus(x[chain], left)), one)
	}
	for line := 0; line < 8*lanes*chains; line += 64 {
		build.PREFETCHT0(element(xs, i, streamAhead+line))
		build.PREFETCHT0(element(dst, i, streamAhead+line))
	}
	for chain, value := range values(s) {
		build.VMOVUPD(value, element(dst, i, 8*lanes*chain))
	}
	build.ADDQ(operand.U8(lanes*chains), i)
	build.CMPQ(i, argument("n"))
	build.JLT(operand.LabelRef("next"))
	build.Label("stop")
	build.Store(i, build.ReturnIndex(0))
	finish()
}

// centred returns 2t−1.
func centred(t, one reg.VecVirtual) reg.VecVirtual { return minus(plus(t, t), one) }

func clenshawInCell(name string, chains int) {
	text(name, inCellSignature+", steps *float64, width int) int",
		fmt.Sprintf("evaluates one row at up to n points, %d at a time, while they lie from left to below limit. It counts them.", laneCount()*chains))
	inCell(chains, func(s []reg.VecVirtual) []reg.VecVirtual {
		top := pastRow()
		var shared reg.VecVirtual
		return recurrence(s, source{top, 8, func(chain, k int, _ bool) reg.VecVirtual {
			if chain == 0 {
				shared = broadcast(operand.Mem{Base: top, Disp: 8 * k})
			}
			return shared
		}})
	})
}

// jumpUnlessWithin jumps unless every point lies from left to below limit, which NaN does not.
func jumpUnlessWithin(points []reg.VecVirtual, left, limit reg.VecVirtual, label string) {
	if *wide {
		jumpUnlessWithinWide(points, left, limit, label)
		return
	}
	var outside reg.VecVirtual
	for k, x := range points {
		if here := into(build.VORPD, compare(x, less, left), compare(x, notLess, limit)); k == 0 {
			outside = here
		} else {
			build.VORPD(here, outside, outside)
		}
	}
	build.VTESTPD(outside, outside)
	build.JNZ(operand.LabelRef(label))
}
