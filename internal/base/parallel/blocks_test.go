package parallel

import (
	"slices"
	"testing"
)

func TestBlocksComeInOrderAndCoverEveryItem(t *testing.T) {
	for _, n := range []int{0, 1, 7, 8, 10_000} {
		blocks := NewBlocks(n, 7)
		mapped := Map(blocks, func(b Block) Block { return b })
		next := 0
		for index, b := range mapped {
			if b.Index != index || b.From != next || b.To <= b.From {
				t.Fatalf("of %d items, block %d is %+v", n, index, b)
			}
			next = b.To
		}
		if next != n {
			t.Errorf("the blocks of %d items end at %d", n, next)
		}
		var streamed []Block
		Stream(blocks, 0, func(b Block, result *Block) { *result = b }, func(b *Block) { streamed = append(streamed, *b) })
		if !slices.Equal(streamed, mapped) {
			t.Errorf("Stream and Map differ on %d items", n)
		}
	}
}

func TestEstimateCapacityLeavesALittleRoom(t *testing.T) {
	const n = 10_000
	if got := NewBlocks(n, 10).EstimateCapacity(func(b Block) int { return b.To - b.From }); got < n || got > n*6/5 {
		t.Errorf("the capacity for %d results is %d", n, got)
	}
}
