package cuda

import (
	"runtime"
	"unsafe"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/driver"
	"github.com/piecewisepoly/piecewise/internal/engine/pool"
)

// Alloc implements engine.Engine.
func (e *Engine) Alloc(rows, width int) (engine.Rows, error) {
	if bytes := 8 * float64(rows) * float64(width); bytes > float64(e.Memory) {
		return engine.Rows{}, fault.Cause(fault.TooLarge, "%d × %d values need %s; the GPU has %s",
			rows, width, limit.Bytes(bytes), limit.Bytes(float64(e.Memory)))
	}
	r := engine.Rows{Len: rows, Width: width}
	err := e.do(func(c *call) { r.Block = c.alloc(8 * rows * width) })
	return r, err
}

// Upload implements engine.GPU.
func (e *Engine) Upload(dst engine.Rows, values []float64) error {
	return e.do(func(c *call) { copyIn(c, dst.Block, values) })
}

// Download implements engine.GPU.
func (e *Engine) Download(values []float64, src engine.Rows, from int) error {
	return e.do(func(c *call) { c.copyOut(values, src.Block, from) })
}

// Copy implements engine.GPU.
func (e *Engine) Copy(dst, src engine.Rows) error {
	defer runtime.KeepAlive(src.Block)
	return e.do(func(c *call) {
		c.step("copying on the device", func() error { return c.driver.Copy(dst.Block.Address, src.Block.Address, 8*int64(src.Len*src.Width)) })
	})
}

// Keep implements engine.GPU.
func (e *Engine) Keep(block *pool.Block) (token string, err error) {
	if keeper, keeps := e.driver.(driver.Keeper); keeps {
		err = e.do(func(c *call) { token, c.err = keeper.Keep(block.Whole().Address) })
	}
	return token, err
}

// Adopt implements engine.GPU.
func (e *Engine) Adopt(token string) error {
	keeper, keeps := e.driver.(driver.Keeper)
	if !keeps {
		return fault.Cause(fault.Device, "the value is with the GPU's holder, which this program does not use")
	}
	return e.do(func(c *call) { c.err = keeper.Adopt(token) })
}

func (c *call) alloc(bytes int) (block *pool.Block) {
	if c.err == nil {
		block, c.err = c.pool.Get(int64(bytes))
	}
	return block
}

// release returns scratch space to the pool without waiting for a collection.
func (c *call) release(blocks ...*pool.Block) {
	for _, block := range blocks {
		if block != nil {
			c.pool.Put(block)
		}
	}
}

func sizeOf[T any](values []T) int { return len(values) * int(unsafe.Sizeof(*new(T))) }

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), sizeOf(values))
}

func copyIn[T any](c *call, dst *pool.Block, values []T) {
	c.step("copying to the device", func() error { return c.staging.upload(dst.Address, bytesOf(values)) })
}

func (c *call) copyOut(values []float64, src *pool.Block, from int) {
	c.step("reading from the device", func() error { return c.staging.download(bytesOf(values), src.Address+8*uint64(from)) })
}

// upload returns a new block that holds values.
func upload[T any](c *call, values []T) *pool.Block {
	block := c.alloc(sizeOf(values))
	copyIn(c, block, values)
	return block
}

// deviceTable is a legendre.Table on the device. A legendre.Term has the layout of the kernels' Term.
type deviceTable struct{ starts, terms *pool.Block }

// maxCachedTerms limits the tables on the device to 64 MiB.
const maxCachedTerms = 1 << 22

type tableCache struct {
	byName map[string]deviceTable
	terms  int
}

func (c *call) table(t *legendre.Table) deviceTable {
	if cached, ok := c.tables.byName[t.Name]; ok {
		return cached
	}
	starts, terms := make([]int64, 1, len(t.Terms)+1), make([]legendre.Term, 0, t.Size)
	for _, row := range t.Terms {
		terms = append(terms, row...)
		starts = append(starts, int64(len(terms)))
	}
	uploaded := deviceTable{upload(c, starts), upload(c, terms)}
	if c.tables.byName == nil || c.tables.terms+t.Size > maxCachedTerms {
		c.tables = tableCache{byName: map[string]deviceTable{}}
	}
	if c.err == nil {
		c.tables.byName[t.Name] = uploaded
		c.tables.terms += t.Size
	}
	return uploaded
}
