// Package driver is all that the CUDA engine asks of a GPU. It is served in the process by package local, and from
// beside a notebook's kernel by package holder.
package driver

import (
	"os"
	"unsafe"
)

// Driver runs work on one device, in the order of the calls. Calls must not overlap. Their errors are of the kind
// fault.OutOfMemory or fault.Device.
type Driver interface {
	Describe() Description
	// Room starts the device if need be, and returns how many of its bytes are free.
	Room() (int64, error)
	Alloc(bytes int64) (address uint64, err error)
	// Free waits for the work that may still use the memory.
	Free(address uint64) error
	// Pin returns host memory for quick transfers. It is never freed.
	Pin() (*Pinned, error)
	// Upload and Download only queue a transfer of pinned memory. They finish any other.
	Upload(address uint64, src []byte) error
	Download(dst []byte, address uint64) error
	Copy(dst, src uint64, bytes int64) error
	// Load compiles a kernel, unless it has done so before, and returns its number.
	Load(k Kernel) (int, error)
	// Launch queues a kernel. Each argument is one word.
	Launch(kernel int, shape Shape, words []uint64) error
	Wait() error
}

// A Keeper is a Driver whose memory can outlive the process.
type Keeper interface {
	// Keep waits for the device, and returns a token for what Alloc returned, or for what was adopted.
	Keep(address uint64) (token string, err error)
	// Adopt lets this process use kept memory, at the address that it had. It fails if that has been lost.
	Adopt(token string) error
}

// Description is what is fixed about a device.
type Description struct {
	Name        string
	Memory      int64
	Processors  int // multiprocessors
	SharedBytes int // the most shared memory that a block can ask for
	CacheBytes  int // of level 2
	DoubleLanes int // how many products of float64 it starts in a cycle
}

// Kernel is one function of a program.
type Kernel struct {
	File, Source, Name string
	Shared             bool // it takes dynamic shared memory
}

// Shape is the size of a launch.
type Shape struct{ Blocks, Threads, SharedBytes int }

// PinnedBytes is the size of what Pin returns.
const PinnedBytes = 16 << 20

// Pinned is host memory that the device reaches directly, and that another process can map through its file.
type Pinned struct {
	Bytes   []byte
	File    *os.File
	Address uint64 // for kernels, or 0 if the system has refused to pin it
}

// Offset returns where some memory lies in p, if it does. p may be nil.
func (p *Pinned) Offset(part []byte) (offset int, inside bool) {
	if p == nil {
		return 0, false
	}
	distance := uintptr(unsafe.Pointer(unsafe.SliceData(part))) - uintptr(unsafe.Pointer(&p.Bytes[0]))
	return int(distance), distance < uintptr(len(p.Bytes))
}
