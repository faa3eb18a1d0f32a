package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A streaming loop handles 16 values in each iteration, and prefetches streamAhead bytes ahead.
const (
	streamVectors = 4
	streamAhead   = 2048
)

// stream runs body on each vector below the parameter n. at addresses that vector in an array.
func stream(body func(v int, at func(base reg.Register) operand.Mem), inputs ...reg.Register) (i reg.Register) {
	n, i := param("n"), build.GP64()
	build.XORQ(i, i)
	build.Label("next")
	for _, input := range inputs {
		build.PREFETCHT0(element(input, i, streamAhead))
		build.PREFETCHT0(element(input, i, streamAhead+64))
	}
	for v := range streamVectors {
		body(v, func(base reg.Register) operand.Mem { return element(base, i, 32*v) })
	}
	build.ADDQ(operand.U8(4*streamVectors), i)
	build.CMPQ(i, n)
	build.JLT(operand.LabelRef("next"))
	return i
}

func signBit() operand.Mem { return vectorOf("signBit", math.Copysign(0, -1)) }

func absolute(x operand.Op) reg.VecVirtual { return into(build.VANDNPD, x, load(signBit())) }

func elementwise() {
	binary := func(instruction func(...operand.Op)) func(a, b operand.Mem) reg.VecVirtual {
		return func(a, b operand.Mem) reg.VecVirtual { return into(instruction, b, load(a)) }
	}
	for _, op := range []struct {
		name, formula string
		of            func(a, b operand.Mem) reg.VecVirtual
	}{
		{"Neg", "−a", func(a, _ operand.Mem) reg.VecVirtual { return into(build.VXORPD, signBit(), load(a)) }},
		{"Abs", "|a|", func(a, _ operand.Mem) reg.VecVirtual { return absolute(a) }},
		{"Sqrt", "√a", func(a, _ operand.Mem) reg.VecVirtual {
			root := build.YMM()
			build.VSQRTPD(a, root)
			return root
		}},
		{"Add", "a + b", binary(build.VADDPD)}, {"Sub", "a − b", binary(build.VSUBPD)},
		{"Mul", "a·b", binary(build.VMULPD)}, {"Div", "a/b", binary(build.VDIVPD)},
	} {
		text("stream"+op.name, "func(out, a, b *float64, n int)", "writes n values of "+op.formula+".")
		out, a, b := param("out"), param("a"), param("b")
		stream(func(_ int, at func(reg.Register) operand.Mem) { build.VMOVUPD(op.of(at(a), at(b)), at(out)) }, a, b)
		finish()
	}
}

func streamScaledAbs() {
	text("streamScaledAbs", "func(out, a *float64, n int, scale float64)", "writes n values of scale·|a|.")
	out, a, scale := param("out"), param("a"), broadcastParam("scale")
	stream(func(_ int, at func(reg.Register) operand.Mem) {
		build.VMOVUPD(into(build.VMULPD, scale, absolute(at(a))), at(out))
	}, a, out)
	finish()
}

func streamWeighted() {
	text("streamWeighted", "func(out, a, b *float64, n int, ofA, ofB float64)", "writes n values of 0 + ofA·a + ofB·b.")
	out, a, b, ofA, ofB := param("out"), param("a"), param("b"), broadcastParam("ofA"), broadcastParam("ofB")
	stream(func(_ int, at func(reg.Register) operand.Mem) {
		build.VMOVUPD(plus(plus(times(ofA, at(a)), number(0)), times(ofB, at(b))), at(out))
	}, a, b)
	finish()
}

func streamLargest() {
	text("streamLargest", "func(a *float64, n int, lanes *[4]float64)", "sets each lane to the largest of its share of n values of |a|, or to NaN.")
	a, largest, invalid := param("a"), zeros(streamVectors), zeros(1)[0]
	stream(func(v int, at func(reg.Register) operand.Mem) {
		x := absolute(at(a))
		build.VMAXPD(x, largest[v], largest[v])
		build.VORPD(compare(x, unordered, x), invalid, invalid)
	}, a)
	for _, other := range largest[1:] {
		build.VMAXPD(other, largest[0], largest[0])
	}
	build.VMOVUPD(absolute(into(build.VORPD, invalid, largest[0])), operand.Mem{Base: param("lanes")})
	finish()
}

func streamAddCompensated() {
	text("streamAddCompensated", "func(sums, lost, a *float64, n int)", "adds n values to as many sums, and the rounding errors to lost.")
	sums, lost, a := param("sums"), param("lost"), param("a")
	stream(func(_ int, at func(reg.Register) operand.Mem) {
		sum, dropped := twoSum(load(at(sums)), load(at(a)))
		build.VMOVUPD(sum, at(sums))
		build.VMOVUPD(plus(dropped, at(lost)), at(lost))
	}, a)
	finish()
}

// twoSum emits Knuth's TwoSum, and overwrites a and b. Two subtractions are done as exact multiply-adds, which use other
// execution ports than additions.
func twoSum(a, b reg.VecVirtual) (sum, dropped reg.VecVirtual) {
	sum = plus(a, b)
	part := minus(sum, a)
	build.VFNMADD231PD(number(1), minus(sum, part), a)
	build.VFNMADD231PD(number(1), part, b)
	return sum, plus(a, b)
}

func addRows() {
	text("addRows", "func(sums, lost, rows *float64, stride int, factors *float64, n int)",
		"adds n values of the multiples of four rows to as many sums, and the rounding errors to lost.")
	sums, lost, rows, first := param("sums"), param("lost"), evenLanes(param("rows"), param("stride")), param("factors")
	var factors [4]reg.VecVirtual
	for r := range factors {
		factors[r] = broadcast(operand.Mem{Base: first, Disp: 8 * r})
	}
	eachVector(func(i reg.Register) {
		sum, all := load(element(sums, i, 0)), load(element(lost, i, 0))
		for r, factor := range factors {
			var dropped reg.VecVirtual
			build.PREFETCHT0(rows.at(r, 64)) // only one cache line ahead: further is slower than no prefetch
			sum, dropped = twoSum(sum, times(factor, rows.at(r, 0)))
			all = plus(all, dropped)
		}
		build.VMOVUPD(sum, element(sums, i, 0))
		build.VMOVUPD(all, element(lost, i, 0))
		build.ADDQ(operand.U8(32), rows.base)
	})
}

// total returns the sum of all lanes of a stream's four vectors.
func total(sums []reg.VecVirtual) reg.VecVirtual {
	all, high := plus(plus(sums[0], sums[1]), plus(sums[2], sums[3])), build.XMM()
	build.VEXTRACTF128(operand.U8(1), all, high)
	build.VADDPD(all.AsX(), high, high)
	build.VHADDPD(high, high, high)
	return high
}

// summing emits a loop that returns the sum of the terms. It does not prefetch, as the hardware prefetcher is faster
// here.
func summing(term func(at func(reg.Register) operand.Mem) operand.Op) {
	sums := zeros(streamVectors)
	stream(func(v int, at func(reg.Register) operand.Mem) { build.VADDPD(term(at), sums[v], sums[v]) })
	result := total(sums)
	build.VZEROUPPER()
	build.Store(result, build.ReturnIndex(0))
	build.RET()
}

func streamSum() {
	text("streamSum", "func(a *float64, n int) float64", "returns the sum of n values.")
	a := param("a")
	summing(func(at func(reg.Register) operand.Mem) operand.Op { return at(a) })
}

func streamDot() {
	text("streamDot", "func(a, b *float64, n int, scale float64) float64", "returns the sum of n values of (scale·a)·(scale·b).")
	a, b, scale := param("a"), param("b"), broadcastParam("scale")
	summing(func(at func(reg.Register) operand.Mem) operand.Op {
		return times(times(scale, at(a)), times(scale, at(b)))
	})
}

func streamDotRows() {
	text("streamDotRows", "func(out, rows *float64, stride int, v *float64, n int)", "writes the products of n values of two rows with v.")
	out, rows, factors := param("out"), []reg.Register{param("rows"), build.GP64()}, param("v")
	build.LEAQ(element(rows[0], param("stride"), 0), rows[1])
	sums := [][]reg.VecVirtual{zeros(streamVectors), zeros(streamVectors)}
	stream(func(v int, at func(reg.Register) operand.Mem) {
		factor := load(at(factors))
		for r, row := range rows {
			build.VADDPD(times(factor, at(row)), sums[r][v], sums[r][v])
		}
	})
	for r := range rows {
		build.VMOVSD(total(sums[r]), operand.Mem{Base: out, Disp: 8 * r})
	}
	finish()
}

func streamBelow() {
	text("streamBelow", "func(a *float64, n int, bound float64) int", "counts the leading values that lie, 16 at a time, below the bound.")
	a, bound := param("a"), broadcastParam("bound")
	var reached reg.VecVirtual
	i := stream(func(v int, at func(reg.Register) operand.Mem) {
		if here := compare(bound, notGreater, at(a)); v == 0 {
			reached = here
		} else {
			reached = into(build.VORPD, here, reached)
		}
		if v == streamVectors-1 {
			build.VTESTPD(reached, reached)
			build.JNZ(operand.LabelRef("found"))
		}
	}, a)
	build.Label("found")
	build.Store(i, build.ReturnIndex(0))
	finish()
}
