package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sweep advances an engine.System of the given order, with its whole state in registers. Each sample depends on the one
// before, so the gain comes from fused multiply-adds, not from vector lanes.
func sweep(order int) {
	text(fmt.Sprint("fusedSweep", order), "func(state, y, x *float64, n, step int, a, in, out *float64)",
		fmt.Sprintf("advances a system of order %d over n samples that lie step apart, and adds the outputs to y.", order))
	state, y, x, n, step := param("state"), param("y"), param("x"), param("n"), param("step")
	a, in, out := param("a"), param("in"), param("out")
	at := func(base reg.Register, i int) operand.Mem { return operand.Mem{Base: base, Disp: 8 * i} }
	scalar := func(from operand.Mem) reg.VecVirtual {
		v := build.XMM()
		build.VMOVSD(from, v)
		return v
	}
	s := make([]reg.VecVirtual, order)
	for i := range s {
		s[i] = scalar(at(state, i))
	}
	build.SHLQ(operand.U8(3), step)
	countDown("sample", n, func() {
		sample := scalar(at(x, 0))
		row := func(i, first, last int) reg.VecVirtual {
			next := build.XMM()
			build.VMULSD(at(in, i), sample, next)
			for k := first; k <= last; k++ {
				build.VFMADD231SD(at(a, i*order+k), s[k], next)
			}
			return next
		}
		// Row i+1 still reads the old s[i], so each new value is stored one row late.
		final, waiting := row(order-1, 0, order-1), row(0, 0, 1)
		for i := 1; i < order-1; i++ {
			next := row(i, i-1, i+1)
			build.VMOVAPD(waiting, s[i-1])
			waiting = next
		}
		build.VMOVAPD(waiting, s[order-2])
		build.VMOVAPD(final, s[order-1])
		sum := scalar(at(y, 0))
		for i := range s {
			build.VFMADD231SD(at(out, i), s[i], sum)
		}
		build.VMOVSD(sum, at(y, 0))
		build.ADDQ(step, x)
		build.ADDQ(step, y)
	})
	for i := range s {
		build.VMOVSD(s[i], at(state, i))
	}
	build.RET()
}
