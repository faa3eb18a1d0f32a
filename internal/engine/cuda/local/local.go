//go:build cuda

package local

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/compile"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/driver"
)

type card struct {
	driver.Description
	device    cu.Device
	arch      int
	started   bool
	context   cu.CUContext
	modules   map[string]cu.Module // by source
	numbers   map[driver.Kernel]int
	functions []cu.Function
	pinned    []*driver.Pinned
}

// Open returns the driver of the first device. It creates no context until there is work.
func Open() (driver.Driver, error) {
	device, err := cu.GetDevice(0)
	if err != nil {
		return nil, fmt.Errorf("the CUDA driver shows no device: %w", explained(err))
	}
	name, nameErr := device.Name()
	memory, memoryErr := device.TotalMem()
	major, minor, archErr := device.ComputeCapability()
	limits, limitsErr := device.Attributes(cu.MultiprocessorCount, maxSharedMemoryOptIn, cu.L2CacheSize, singlesPerDouble)
	if err := cmp.Or(nameErr, memoryErr, archErr, limitsErr); err != nil {
		return nil, fmt.Errorf("the CUDA device does not answer: %w", explained(err))
	}
	singleLanes := 128 // in a multiprocessor
	if major == 7 || minor == 0 && (major == 6 || major == 8) {
		singleLanes = 64
	}
	return &card{
		Description: driver.Description{
			Name: name, Memory: memory, Processors: limits[0], SharedBytes: limits[1], CacheBytes: limits[2], DoubleLanes: limits[0] * singleLanes / max(limits[3], 1),
		},
		device: device, arch: 10*major + minor, modules: map[string]cu.Module{}, numbers: map[driver.Kernel]int{},
	}, nil
}

// inContext makes a call on a thread that has the context. Locking this one is much quicker than hopping to a dedicated one.
func (c *card) inContext(call func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if !c.started {
		context, err := c.device.RetainPrimaryCtx()
		if err != nil {
			return explained(err)
		}
		c.context, c.started = context, true
	}
	if err := cu.SetCurrentContext(c.context); err != nil {
		return explained(err)
	}
	return call()
}

func (c *card) Describe() driver.Description { return c.Description }

func (c *card) Room() (free int64, err error) {
	err = c.inContext(func() (err error) {
		free, _, err = cu.MemInfo()
		return explained(err)
	})
	return free, err
}

func (c *card) Alloc(bytes int64) (uint64, error) {
	// Some drivers, such as WSL's, would spill into system memory. Asking costs as much as a small allocation.
	const worthAsking = 16 << 20
	if bytes >= worthAsking {
		if free, err := c.Room(); err != nil || bytes > free {
			return 0, cmp.Or(err, explained(cu.OutOfMemory))
		}
	}
	var address cu.DevicePtr
	err := c.inContext(func() (err error) {
		address, err = cu.MemAlloc(bytes)
		return explained(err)
	})
	return uint64(address), err
}

func (c *card) Free(address uint64) error {
	if err := c.Wait(); err != nil {
		return err
	}
	return c.inContext(func() error { return explained(cu.MemFree(cu.DevicePtr(address))) })
}

func (c *card) Pin() (*driver.Pinned, error) {
	p, err := driver.NewPinned()
	if err != nil {
		return nil, fault.Cause(fault.Device, "%w", err)
	}
	// Where the system refuses to pin it, transfers are only slower.
	if c.inContext(func() (err error) {
		p.Address, err = pin(p.Bytes)
		return err
	}) == nil {
		c.pinned = append(c.pinned, p)
	}
	return p, nil
}

func (c *card) isPinned(memory []byte) bool {
	return slices.ContainsFunc(c.pinned, func(p *driver.Pinned) bool {
		_, inside := p.Offset(memory)
		return inside
	})
}

func (c *card) Upload(address uint64, src []byte) error {
	to, from := cu.DevicePtr(address), unsafe.Pointer(unsafe.SliceData(src))
	return c.inContext(func() error {
		if c.isPinned(src) {
			return explained(cu.MemcpyHtoDAsync(to, from, int64(len(src)), cu.Stream{}))
		}
		return explained(cu.MemcpyHtoD(to, from, int64(len(src))))
	})
}

func (c *card) Download(dst []byte, address uint64) error {
	to, from := unsafe.Pointer(unsafe.SliceData(dst)), cu.DevicePtr(address)
	return c.inContext(func() error {
		if c.isPinned(dst) {
			return explained(cu.MemcpyDtoHAsync(to, from, int64(len(dst)), cu.Stream{}))
		}
		return explained(cu.MemcpyDtoH(to, from, int64(len(dst))))
	})
}

func (c *card) Copy(dst, src uint64, bytes int64) error {
	return c.inContext(func() error {
		return explained(cu.MemcpyDtoDAsync(cu.DevicePtr(dst), cu.DevicePtr(src), bytes, cu.Stream{}))
	})
}

func (c *card) Load(k driver.Kernel) (int, error) {
	if number, loaded := c.numbers[k]; loaded {
		return number, nil
	}
	err := c.inContext(func() error {
		module, loaded := c.modules[k.Source]
		if !loaded {
			ptx, err := compile.PTX(k.File, k.Source, c.arch)
			if err == nil {
				module, err = cu.LoadData(ptx)
			}
			if err != nil {
				return explained(err)
			}
			c.modules[k.Source] = module
		}
		function, err := module.Function(k.Name)
		if err = explained(err); err == nil && k.Shared {
			err = allowShared(function, c.SharedBytes)
		}
		if err == nil {
			c.numbers[k], c.functions = len(c.functions), append(c.functions, function)
		}
		return err
	})
	return c.numbers[k], err
}

func (c *card) Launch(kernel int, shape driver.Shape, words []uint64) error {
	params := make([]unsafe.Pointer, len(words))
	for i := range words {
		params[i] = unsafe.Pointer(&words[i])
	}
	return c.inContext(func() error {
		return explained(c.functions[kernel].Launch(shape.Blocks, 1, 1, shape.Threads, 1, 1, shape.SharedBytes, cu.Stream{}, params))
	})
}

func (c *card) Wait() error {
	if !c.started {
		return nil
	}
	return c.inContext(func() error { return explained(cu.Synchronize()) })
}
