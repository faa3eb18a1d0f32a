package core

import (
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

// A batch is the cells [from, to) of the members [first, last). An operation that needs scratch makes its result in a few
// dozen batches at most, so that the scratch is a small share of the result, and often in cache.
type batch struct{ first, last, from, to int }

func (b batch) count() int { return b.last - b.first }

func (b batch) len() int { return b.to - b.from }

// of returns the batch's part of a result.
func (b batch) of(rows engine.Rows) engine.Rows {
	return rows.Some(b.first, b.last).Slice(b.from, b.to)
}

// operand returns an operand of the whole result as one of the batch's part.
func (b batch) operand(a engine.Operand) engine.Operand {
	return engine.Operand{Rows: a.Some(b.first, b.last), Offset: a.Offset + b.from, Weight: a.Weight}
}

// batches cuts count members of so many cells: into whole members if one fits a batch, and otherwise each on its own.
type batches struct {
	count, cells    int
	members, length int // in a full batch
}

// batchesOf returns batches of about so many rows.
func batchesOf(count, cells, rows int) batches {
	return batches{count, cells, min(count, max(1, rows/cells)), min(cells, rows)}
}

// refiningBatches is for an operation that has to refine an operand.
func refiningBatches(job device.Job, count, cells int) batches {
	leastRows := 1 << 16
	if job.OnGPU() && count > 1 {
		leastRows = 1 << 18
	}
	return batchesOf(count, cells, max(leastRows, (count*cells/32+63)&^63))
}

// resultBatches is for scratch about as wide as the result. A batch is long enough to repay waking the cores or launching
// a kernel.
func resultBatches(job device.Job, dst engine.Rows) batches {
	leastValues := 1 << 17
	if job.OnGPU() {
		leastValues = 1 << 22
	}
	return batchesOf(dst.Members(), dst.Len, (max(leastValues/dst.Width, dst.Members()*dst.Len/32)+63)&^63)
}

// cachedBatches is for the CPU, where each core takes whole batches, so that all the passes over one find it in cache.
func cachedBatches(dst engine.Rows) batches {
	return batchesOf(dst.Members(), dst.Len, max(64, parallel.Grain(dst.Width*max(dst.Width, 4))&^63))
}

func (s batches) len() int {
	return parallel.Chunks(s.count, s.members) * parallel.Chunks(s.cells, s.length)
}

// at returns one of the batches that all yields.
func (s batches) at(index int) batch {
	each := parallel.Chunks(s.cells, s.length)
	return s.startingAt(index/each*s.members, index%each*s.length)
}

func (s batches) startingAt(first, from int) batch {
	return batch{first, min(first+s.members, s.count), from, min(from+s.length, s.cells)}
}

func (s batches) all(yield func(batch) bool) {
	for first := 0; first < s.count; first += s.members {
		for from := 0; from < s.cells; from += s.length {
			if !yield(s.startingAt(first, from)) {
				return
			}
		}
	}
}
