package cuda

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/driver"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/program"
	"github.com/piecewisepoly/piecewise/internal/engine/pool"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// deviceList is the mesh.DeviceCopy. Lists on the same breakpoints have equal ones, until either is searched.
type deviceList struct {
	engine          *Engine
	breaks, buckets *pool.Block
}

// Read implements mesh.DeviceCopy.
func (l deviceList) Read(dst []float64, from int) {
	fault.Check("reading breakpoints", l.engine.Download(dst, engine.Rows{Block: l.breaks}, from))
}

// Keep implements mesh.DeviceCopy.
func (l deviceList) Keep() mesh.KeptCopy {
	token, _ := l.engine.Keep(l.breaks) // a copy that cannot be kept is no loss
	return mesh.KeptCopy{Token: token, Address: l.breaks.Address}
}

// MeshOn implements engine.GPU.
func (e *Engine) MeshOn(x engine.Rows) (m mesh.Mesh, valid bool, err error) {
	var ends [2]float64
	if err := e.do(func(c *call) {
		both := c.alloc(sizeOf(ends[:]))
		c.launch(program.Breaks, "ends", 1, both, x.Block, x.Len-1)
		copy(ends[:], fetch[float64](c, both, len(ends)))
	}); err != nil {
		return m, false, err
	}
	m, valid = mesh.FromDevice(deviceList{engine: e, breaks: x.Block}, x.Len-1, ends, func(even mesh.Mesh) (distance float64) {
		err = e.do(func(c *call) {
			farthest := c.zeroed(1)
			c.launch(program.Breaks, "strays", blocksFor(even.N, program.StrayItems), farthest, x.Block, c.breakpoints(&even))
			distance = fetch[float64](c, farthest, 1)[0]
		})
		return distance
	})
	return m, valid, err
}

// breakpoints returns the arguments of MESH_PARAMS, for a kernel that reads breakpoints by their index.
func (c *call) breakpoints(m *mesh.Mesh) []any { return meshArgs(m, c.list(m)) }

// searchable is like breakpoints, for a kernel that also locates points.
func (c *call) searchable(m *mesh.Mesh) []any {
	l := c.list(m)
	if m.Kind == mesh.UnevenList && l.buckets == nil {
		l.buckets = c.alloc(4 * (2*m.N + 1))
		if c.launch(program.Breaks, "fill_buckets", blocksFor(2*m.N+1, 1), l.buckets, meshArgs(m, l)); c.err == nil {
			m.List.DeviceCopy = l
		}
	}
	return meshArgs(m, l)
}

func meshArgs(m *mesh.Mesh, l deviceList) []any {
	density := 1 / m.Step
	if m.Kind == mesh.UnevenList {
		density = min(float64(2*m.N)/(m.Hi-m.Lo), math.MaxFloat64)
	}
	return []any{int(m.Kind), m.N, m.First, m.Origin, m.Step, m.Lo, m.Hi, density, l.breaks, l.buckets}
}

// list uploads a listed mesh's breakpoints, unless this process or an earlier cell has done so.
func (c *call) list(m *mesh.Mesh) deviceList {
	if !m.Listed() {
		return deviceList{}
	}
	l, found := m.List.DeviceCopy.(deviceList)
	if found {
		return l
	}
	l.engine = c.Engine
	if keeper, keeps := c.driver.(driver.Keeper); keeps && m.List.Kept.Token != "" && keeper.Adopt(m.List.Kept.Token) == nil {
		l.breaks = &pool.Block{Address: m.List.Kept.Address}
	} else {
		l.breaks = upload(c, m.List.Breaks())
	}
	if c.err == nil {
		m.List.DeviceCopy = l
	}
	return l
}
