package core

import (
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/core/inherited"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cpu"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Part returns member j, in the same memory.
func (f *Func) Part(op string, j int) Func {
	if f.lastMember == 0 && !f.data.OnGPU() {
		return *f
	}
	member := *f
	if member.lastMember = 0; f.data != nil {
		size := f.mesh.N * f.Width()
		member.data = f.data.Part(j*size, (j+1)*size, f.Width())
	}
	member.inherited = f.heritageOf(op, j, &member)
	return member
}

// Member returns member j in host memory, where [Func.Row] can read it. It shares the rows that Host returns.
func (f *Func) Member(op string, j int) Func {
	f.Host(op)
	return f.Part(op, j)
}

// heritageOf returns the error of member j, whose rows are given. An error that all members share was estimated from the
// largest, and errors mostly come in proportion, so a much smaller member gets a smaller share of it.
func (f *Func) heritageOf(op string, j int, member *Func) *heritage {
	const muchSmaller = 16
	var e *inherited.Error
	switch {
	case f.inherited == nil || f.lastMember == 0:
		return f.inherited
	case f.inherited.each != nil:
		e = f.inherited.each[j]
	case muchSmaller*member.peak(op) < f.peak(op):
		e = f.Inherited().Scaled(muchSmaller * member.peak(op) / f.peak(op))
	default:
		return f.inherited
	}
	return member.WithInherited(e).inherited
}

// Pick returns the listed members, at least one.
func (f *Func) Pick(op string, which []int) Func {
	g := *f
	if g.lastMember = len(which) - 1; f.data != nil {
		job, size := device.Start(op, work(len(which), f.mesh.N, f.Width()), f.data), f.mesh.N*f.Width()
		dst := alloc(job, len(which), f.mesh.N, f.Width())
		job.Check(job.Engine().Pick(dst.Shaped(1, len(which), size), f.Rows(job).Shaped(1, f.Count(), size), which))
		g.data = job.Keep(dst.Shaped(len(which), f.mesh.N, f.Width()))
	}
	if f.inherited != nil && (len(which) == 1 || f.inherited.each != nil) {
		errors := make([]*inherited.Error, len(which))
		for i, j := range which {
			member := f.Part(op, j)
			errors[i] = member.Inherited()
		}
		g.inheritEach(errors)
	}
	return g
}

// InheritedEach returns the members' own errors, read-only, or nil if they have none or share one.
func (f *Func) InheritedEach() []*inherited.Error {
	if f.inherited == nil {
		return nil
	}
	return f.inherited.each
}

// WithInheritedEach returns f with an error for each member, or one for all.
func (f Func) WithInheritedEach(errors []*inherited.Error) Func {
	f.inheritEach(errors)
	return f
}

// WithCount returns f with as many members as its maker knows it to have. Without cells, its rows cannot tell.
func (f Func) WithCount(count int) Func {
	f.lastMember = count - 1
	return f
}

// inheritEach gives each member an error of its own.
func (f *Func) inheritEach(errors []*inherited.Error) {
	if f.inherit(inherited.Larger(errors...)); f.inherited != nil && len(errors) > 1 {
		f.inherited.each = errors
	}
}

// EachOf visits the listed members in parallel, each as a single function whose work stays on the CPU. From a GPU it fetches
// only those, unless they are many.
func (f *Func) EachOf(op string, which []int, visit func(j int, member *Func)) {
	size, rows := f.mesh.N*f.Width(), func(i int) []float64 { return f.Host(op)[which[i]*f.mesh.N*f.Width():] }
	if f.data != nil && f.data.Resident() == nil && 0 < len(which) && len(which) < f.Count()/16 {
		some := f.Pick(op, which)
		rows = func(i int) []float64 { return some.Host(op)[i*size:] }
	}
	parallel.For(len(which), parallel.Grain(64+16*size), func(from, to int) {
		for i := from; i < to; i++ {
			member := *f
			if member.lastMember = 0; size > 0 {
				member.data = device.FromHost(rows(i)[:size], f.Width()).HostOnly(op)
			}
			member.inherited = f.heritageOf(op, which[i], &member)
			if err := fault.Catch(func() { visit(which[i], &member) }); err != nil {
				panic(fault.InMember(op, which[i], err))
			}
		}
	})
}

// Each is EachOf for all members.
func (f *Func) Each(op string, visit func(j int, member *Func)) {
	all := make([]int, f.Count())
	for j := range all {
		all[j] = j
	}
	f.EachOf(op, all, visit)
}

// Column returns one cell's row of each member, end to end and read-only.
func (f *Func) Column(op string, cell int) []float64 {
	if f.lastMember == 0 {
		return f.ReadRow(op, cell)
	}
	if host := f.data.Resident(); host != nil {
		rows := make([]float64, 0, f.Count()*f.Width())
		for member := range slices.Chunk(host, f.mesh.N*f.Width()) {
			rows = append(rows, member[cell*f.Width():][:f.Width()]...)
		}
		return rows
	}
	job := device.StartBeside(op, f.data)
	dst := alloc(job, f.Count(), 1, f.Width())
	job.Check(job.Engine().Sum(dst, []engine.Operand{{Rows: f.Rows(job), Offset: cell, Weight: 1}}))
	return job.Keep(dst).Host(op)
}

// Peaks returns each member's largest absolute coefficient, on the job's device.
func (f *Func) Peaks(job device.Job) *device.Data {
	return largestByLine(job, f.data, 0, f.Count(), f.mesh.N*f.Width(), false)
}

// Memberwise returns apply(f, q), where q may be nil. If the members of an operand have errors of their own, as separate
// approximations do, each goes through apply alone on the CPU, which keeps those apart. apply must choose the mesh of its
// result from the meshes alone.
func Memberwise(op string, f, q *Func, apply func(f, q *Func) Func) Func {
	apart := func(g *Func) bool { return g != nil && g.InheritedEach() != nil }
	count := f.Count()
	if q != nil {
		count = f.commonCount(op, q.Count())
	}
	if !apart(f) && !apart(q) {
		return apply(f, q)
	}
	alone := func(g *Func, j int) *Func {
		if g == nil {
			return nil
		}
		member := g.Member(op, min(j, g.lastMember))
		member.data = member.data.HostOnly(op)
		return &member
	}
	results := make([]*Func, count)
	parallel.For(count, parallel.Grain(256+16*f.mesh.N*f.Width()), func(from, to int) {
		for j := from; j < to; j++ {
			result := apply(alone(f, j), alone(q, j))
			results[j] = &result
		}
	})
	return Join(op, results)
}

// Join returns the members of all the parts, at least one, on the mesh that refines all of theirs.
func Join(op string, parts []*Func) Func {
	target, degree, starts := spanOf(op, parts), 0, make([]int, len(parts)+1)
	for i, f := range parts {
		degree, starts[i+1] = max(degree, f.degree), starts[i]+f.Count()
	}
	count, width := starts[len(parts)], degree+1
	g := empty(target, count, degree)
	if target.N > 0 {
		all, err := cpu.Engine{}.Alloc(count*target.N, width)
		fault.Check(op, err)
		parallel.For(len(parts), parallel.Grain(count/len(parts)*target.N*width), func(from, to int) {
			var room []float64
			for i := from; i < to; i++ {
				for j := range parts[i].Count() {
					member := parts[i].Member(op, j)
					view := member.ViewOn(op, &target, width)
					for part := range batchesOf(1, target.N, 1<<12).all {
						copy(all.Host[((starts[i]+j)*target.N+part.from)*width:], view.Rows(part.from, part.to, &room))
					}
				}
			}
		})
		g = Computed(op, target, all.Host, width)
	}
	g.outside, g.continuity = outsideOfMembers(op, &target, parts, starts), Smooth
	for _, f := range parts {
		g.continuity, g.hasCuts = min(g.continuity, int16(f.ContinuityOn(&target))), g.hasCuts || f.hasCuts
	}
	if slices.ContainsFunc(parts, func(f *Func) bool { return f.inherited != nil }) {
		errors := make([]*inherited.Error, 0, count)
		for _, f := range parts {
			for j := range f.Count() {
				member := f.Member(op, j)
				errors = append(errors, member.Inherited())
			}
		}
		g.inheritEach(errors)
	}
	return g
}

// outsideOfMembers returns what parts that are joined on target are beyond it. One that is known only on its interval
// must be known on all of target.
func outsideOfMembers(op string, target *mesh.Mesh, parts []*Func, starts []int) engine.Outside {
	outside := parts[0].outside
	for i, f := range parts {
		if f.OnlyInside() && target.N > 0 && !f.Covers(target.Lo, target.Hi) {
			panic(fault.New(op, fault.Invalid, "member %d is known only on [%v, %v], but together they span [%v, %v]; "+
				"Restrict them to a common interval, or use ZeroOutside if it is zero elsewhere", starts[i], f.mesh.Lo, f.mesh.Hi, target.Lo, target.Hi))
		}
		if f.outside != outside {
			outside = engine.Unknown
		}
	}
	return outside
}
