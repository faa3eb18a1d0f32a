package parallel

import (
	"runtime"
	"sync/atomic"
)

// Block is the items [From, To), which one goroutine takes at a time. Index is its place among the blocks.
type Block struct{ Index, From, To int }

// Blocks divides the items [0, n) into blocks of one length, apart from a shorter last one.
// Several passes over the same Blocks can therefore exchange results by index.
type Blocks struct{ n, length int }

// NewBlocks divides n items into blocks of a positive length.
func NewBlocks(n, length int) Blocks { return Blocks{n, length} }

// Count returns the number of blocks.
func (s Blocks) Count() int { return Chunks(s.n, s.length) }

// At returns the block with the given index.
func (s Blocks) At(index int) Block {
	return Block{index, index * s.length, min((index+1)*s.length, s.n)}
}

// Each calls visit on each block, on every core.
func (s Blocks) Each(visit func(Block)) {
	For(s.Count(), 1, func(index, _ int) { visit(s.At(index)) })
}

// Map calls visit on each block, on every core, and returns the results in the order of the blocks.
func Map[T any](s Blocks, visit func(Block) T) []T {
	results := make([]T, s.Count())
	For(len(results), 1, func(index, _ int) { results[index] = visit(s.At(index)) })
	return results
}

// Stream is Map for results too large to hold at once. The cores produce a batch of at least minBatch results, and
// the calling goroutine consumes them in order. A result still holds an earlier batch's value when produce gets it,
// so that its buffers can be used again.
func Stream[T any](s Blocks, minBatch int, produce func(b Block, result *T), consume func(result *T)) {
	count := s.Count()
	batch := make([]T, min(count, max(minBatch, 4*runtime.GOMAXPROCS(0))))
	for first := 0; first < count; first += len(batch) {
		batch = batch[:min(len(batch), count-first)]
		For(len(batch), 1, func(k, _ int) { produce(s.At(first+k), &batch[k]) })
		for k := range batch {
			consume(&batch[k])
		}
	}
}

// EstimateCapacity extrapolates the sum of count over all blocks from one block in 64, and adds a tenth, so that a
// slice for the results seldom has to grow. It returns 0 if the blocks are too few to sample.
func (s Blocks) EstimateCapacity(count func(Block) int) int {
	const stride = 64
	blocks := s.Count()
	samples := blocks / stride
	if samples == 0 {
		return 0
	}
	var sum atomic.Int64
	For(samples, 1, func(k, _ int) { sum.Add(int64(count(s.At((2*k + 1) * blocks / (2 * samples))))) })
	return int(1.1 * float64(sum.Load()) * float64(blocks) / float64(samples))
}
