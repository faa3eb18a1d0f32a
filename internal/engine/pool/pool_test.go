package pool

import (
	"errors"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

const mib = 1 << 20

// mockDevice has a capacity, and notices a double free.
type mockDevice struct {
	free   int64
	sizes  map[uint64]int64
	allocs uint64
}

func (d *mockDevice) Alloc(bytes int64) (uint64, error) {
	if bytes > d.free {
		return 0, fault.OutOfMemory
	}
	d.allocs++
	d.free -= bytes
	d.sizes[d.allocs] = bytes
	return d.allocs, nil
}

func (d *mockDevice) Free(address uint64) error {
	bytes, ok := d.sizes[address]
	if !ok {
		return errors.New("not allocated")
	}
	d.free += bytes
	delete(d.sizes, address)
	return nil
}

// newPool switches the collector off, so that only the pool's own collections can find dead blocks.
func newPool(t *testing.T, capacity, slack int64) (*Pool, *mockDevice) {
	old := debug.SetGCPercent(-1)
	t.Cleanup(func() { debug.SetGCPercent(old) })
	d := &mockDevice{free: capacity, sizes: map[uint64]int64{}}
	return New(d, capacity, slack), d
}

func get(t *testing.T, p *Pool, bytes int64) *Block {
	t.Helper()
	block, err := p.Get(bytes)
	if err != nil {
		t.Fatal(err)
	}
	return block
}

func TestTemporariesStayWithinTheBudget(t *testing.T) {
	for name, size := range map[string]func(i int) int64{
		"one size":   func(int) int64 { return 64 * mib },
		"many sizes": func(i int) int64 { return int64(1+i*37%64) * mib },
	} {
		p, device := newPool(t, 1<<40, 2048*mib)
		kept, previous := get(t, p, 64*mib), get(t, p, 64*mib)
		for i := range 2000 {
			next := get(t, p, size(i))
			if next.Address == kept.Address || next.Address == previous.Address {
				t.Fatalf("%s: a live block was handed out again", name)
			}
			previous = next
		}
		if peak := p.Usage().Peak; peak > (2048+3*64)*mib {
			t.Errorf("%s: the peak was %d MiB", name, peak/mib)
		}
		if name == "one size" && device.allocs > 36 {
			t.Errorf("%d allocations: blocks are not reused", device.allocs)
		}
	}
}

func TestTheBudgetGrowsWithWhatIsAlive(t *testing.T) {
	p, _ := newPool(t, 1<<40, 4*mib)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	blocks := make([]*Block, 1000)
	for i := range blocks {
		blocks[i] = get(t, p, mib)
	}
	runtime.ReadMemStats(&after)
	if collections := after.NumGC - before.NumGC; collections > 10 || p.Usage().InUse != 1000*mib {
		t.Errorf("%d collections, and %+v", collections, p.Usage())
	}
	runtime.KeepAlive(blocks)
}

func TestAFullDeviceIsAnErrorAndWorkGoesOn(t *testing.T) {
	p, device := newPool(t, 100*mib, 1000*mib)
	held := get(t, p, 64*mib)
	for _, bytes := range []int64{64 * mib, 200 * mib} {
		if _, err := p.Get(bytes); !errors.Is(err, fault.OutOfMemory) || !strings.Contains(err.Error(), "hold 64 MiB") {
			t.Errorf("got %v", err)
		}
	}
	runtime.KeepAlive(held)
	p.Put(get(t, p, 96*mib)) // fits only once the dead block has gone back to the device
	if err := p.Release(); err != nil || device.free != 100*mib || p.Usage().Reserved != 0 {
		t.Errorf("after Release: %v, %d bytes free, %+v", err, device.free, p.Usage())
	}
}
