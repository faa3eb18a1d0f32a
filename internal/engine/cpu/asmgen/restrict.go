package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Byte offsets in cpu.cuts.
const (
	sourceAt = 8 * 64 * iota
	targetAt
	startAt
	lengthAt
	wholeAt
)

const restrictSignature = "func(dst, src *float64, cuts *int, n int"

// listCuts emits a loop over the target cells, four at a time, for which guess gives the source cells and their ends.
// It stops at a wrong guess, or at a cell that is not cut, unless it is a cubic: the closed form copies those exactly.
func listCuts(guess func(mid reg.VecVirtual) (cell, left, right reg.VecVirtual)) {
	cuts, breaks, n, i := param("cuts"), param("breaks"), param("n"), build.GP64()
	width := broadcastParam("width")
	target := plus(broadcastParam("target"), times(width, counting()))
	build.XORQ(i, i)
	build.Label("next")
	x0, x1 := load(element(breaks, i, 0)), load(element(breaks, i, 8))
	length := minus(x1, x0)
	mid := plus(x0, times(length, number(0.5)))
	cell, left, right := guess(mid)
	wrong := into(build.VANDPD, compare(x0, equal, left), compare(x1, equal, right))
	build.VANDNPD(wrong, compare(width, equal, number(4)), wrong)
	build.VORPD(compare(mid, less, left), wrong, wrong)
	build.VORPD(compare(mid, notLess, into(build.VMINPD, x1, right)), wrong, wrong)
	build.VTESTPD(wrong, wrong)
	build.JNZ(operand.LabelRef("stop"))
	build.VMOVDQU(whole(times(cell, width)), element(cuts, i, sourceAt))
	build.VMOVDQU(whole(target), element(cuts, i, targetAt))
	build.VMOVUPD(minus(x0, left), element(cuts, i, startAt))
	build.VMOVUPD(length, element(cuts, i, lengthAt))
	build.VMOVUPD(minus(right, left), element(cuts, i, wholeAt))
	build.VFMADD231PD(number(4), width, target)
	build.ADDQ(operand.U8(4), i)
	build.CMPQ(i, n)
	build.JLT(operand.LabelRef("next"))
	build.Label("stop")
	build.Store(i, build.ReturnIndex(0))
	finish()
}

const cutSignature = "func(cuts *int, breaks *float64, n int, width, target float64"

// cutLattice guesses each source cell by a multiply and a floor.
func cutLattice() {
	text("cutLattice", cutSignature+", first, step, origin float64) int",
		"lists up to n cells as cuts of a mesh's formula, and counts them. The first one's row starts at target.")
	first, step, origin := broadcastParam("first"), broadcastParam("step"), broadcastParam("origin")
	density := into(build.VDIVPD, step, load(number(1)))
	listCuts(func(mid reg.VecVirtual) (cell, left, right reg.VecVirtual) {
		index := floor(times(minus(mid, origin), density))
		return minus(index, first), plus(origin, times(index, step)), plus(origin, times(plus(index, number(1)), step))
	})
}

// cutList finds the source cells among the next five, by comparing each middle with the four breakpoints between them.
func cutList() {
	text("cutList", cutSignature+", list *float64, cell int, index float64) int",
		"is cutLattice for listed breakpoints. It starts at a cell, given twice, and reads up to n+1 breakpoints beyond it.")
	list, from, index := param("list"), param("cell"), broadcastParam("index")
	listCuts(func(mid reg.VecVirtual) (cell, left, right reg.VecVirtual) {
		cell, left, right = build.YMM(), broadcast(element(list, from, 0)), broadcast(element(list, from, 8))
		build.VMOVAPD(index, cell)
		for k := 1; k <= 4; k++ {
			end := broadcast(element(list, from, 8*k))
			past := compare(mid, atLeast, end)
			build.VBLENDVPD(past, end, left, left)
			build.VBLENDVPD(past, broadcast(element(list, from, 8*k+8)), right, right)
			build.VADDPD(into(build.VANDPD, number(1), past), cell, cell)
		}
		const lastLane = operand.U8(0xff)
		lastMid, passed := build.YMM(), build.GP64()
		build.VPERMPD(lastLane, mid, lastMid)
		build.VPERMPD(lastLane, cell, index)
		build.VMOVMSKPD(compare(lastMid, atLeast, element(list, from, 8)), passed.As32())
		build.POPCNTL(passed.As32(), passed.As32())
		build.ADDQ(passed, from)
		return cell, left, right
	})
}

// cutWindows returns the centres, from −1 to 1, and the relative widths of four cuts.
func cutWindows(cuts, i reg.Register) (centre, width reg.VecVirtual) {
	share := func(field int) reg.VecVirtual {
		return into(build.VDIVPD, element(cuts, i, wholeAt), load(element(cuts, i, field)))
	}
	start, width := share(startAt), share(lengthAt)
	return minus(plus(plus(start, start), width), number(1)), width
}

func restrictCubics() {
	text("restrictCubics", restrictSignature+")", "does n cuts as restrictCubic does.")
	dst, src, cuts := param("dst"), param("src"), param("cuts")
	eachVector(func(i reg.Register) {
		m, w := cutWindows(cuts, i)
		mm, ww, in := times(m, m), times(w, w), loadLanes(src, cuts, i, sourceAt, 8)
		c0, c1 := in.pair(0)
		c2, c3 := in.pair(2)
		squares := func(ofM, ofW float64) reg.VecVirtual {
			return minus(plus(times(mm, number(ofM)), times(ww, number(ofW))), number(ofW))
		}
		d0 := plus(plus(c0, times(m, c1)), times(squares(1.5, 0.5), c2))
		d0 = plus(d0, times(times(m, minus(times(plus(mm, ww), number(2.5)), number(1.5))), c3))
		d1 := plus(times(w, c1), times(times(times(m, number(3)), w), c2))
		d1 = plus(d1, times(times(w, squares(7.5, 1.5)), c3))
		out := loadLanes(dst, cuts, i, targetAt, 8)
		out.storePair(0, d0, d1)
		c3 = times(w, times(w, c3))
		out.storePair(2, plus(times(w, times(w, c2)), times(c3, times(m, number(5)))), times(w, c3))
	})
}

// restrictRows emits legendre.Restrict for four cuts at once. scratch holds the recurrence's two rows, one vector for
// each coefficient.
func restrictRows() {
	text("restrictRows", restrictSignature+", width int, steps, timesS, scratch *float64)", "does n cuts as legendre.Restrict does.")
	eachVector(func(i reg.Register) {
		cuts := param("cuts")
		centre, width := cutWindows(cuts, i)
		in, b1, b2, k, top := loadLanes(param("src"), cuts, i, sourceAt, 8), param("scratch"), build.GP64(), param("width"), build.GP64()
		nothing := load(number(0))
		build.LEAQ(operand.Mem{Base: b1, Disp: 32}, b2) // the rows are interleaved
		build.LEAQ(element(in.base, k, -8), in.base)
		build.VMOVUPD(in.single(0), operand.Mem{Base: b1})
		build.XORQ(top, top) // 16 times the last index of b1
		build.SHLQ(operand.U8(4), k)
		build.ADDQ(param("steps"), k)
		place := func(row, j reg.Register, ahead int) operand.Mem {
			return operand.Mem{Base: row, Index: j, Scale: 4, Disp: 64 * ahead}
		}

		build.Label("step")
		build.SUBQ(operand.U8(16), k)
		build.CMPQ(k, param("steps"))
		build.JEQ(operand.LabelRef("store"))
		build.VMOVUPD(nothing, place(b1, top, 1))
		build.VMOVUPD(nothing, place(b2, top, 0))
		rise, fall := stepConstants(k, -1)
		shift, slope, below := times(rise, centre), times(rise, width), load(number(0))
		j, shares := build.GP64(), param("timesS")
		share := func(side int) reg.VecVirtual {
			return broadcast(operand.Mem{Base: shares, Index: j, Scale: 1, Disp: 8 * side})
		}
		build.XORQ(j, j)
		build.Label("place")
		here := load(place(b1, j, 0))
		timesS := plus(times(share(0), below), times(share(1), place(b1, j, 1)))
		build.VMOVUPD(plus(plus(times(fall, place(b2, j, 0)), times(shift, here)), times(slope, timesS)), place(b2, j, 0))
		build.VMOVAPD(here, below)
		build.ADDQ(operand.U8(16), j)
		build.CMPQ(j, top)
		build.JLE(operand.LabelRef("place"))
		build.VMOVUPD(times(times(slope, share(0)), below), place(b2, j, 0))
		build.SUBQ(operand.U8(8), in.base)
		build.VMOVUPD(plus(in.single(0), operand.Mem{Base: b2}), operand.Mem{Base: b2})
		build.MOVQ(j, top)
		build.XCHGQ(b1, b2)
		build.JMP(operand.LabelRef("step"))

		build.Label("store")
		out := loadLanes(param("dst"), param("cuts"), i, targetAt, 8)
		countDown("value", param("width"), func() {
			out.store(0, load(operand.Mem{Base: b1}))
			build.ADDQ(operand.U8(8), out.base)
			build.ADDQ(operand.U8(64), b1)
		})
	})
}
