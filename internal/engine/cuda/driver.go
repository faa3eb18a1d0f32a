//go:build cuda

package cuda

// This file holds the few driver calls that gorgonia.org/cu lacks.

// #cgo LDFLAGS: -lcuda
// #cgo linux CFLAGS: -I/usr/local/cuda/include
// #include <cuda.h>
import "C"

import (
	"fmt"
	"unsafe"

	"gorgonia.org/cu"
)

const maxSharedMemoryOptIn cu.DeviceAttribute = C.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN

func checked(result C.CUresult) error {
	switch result {
	case C.CUDA_SUCCESS:
		return nil
	case C.CUDA_ERROR_OUT_OF_MEMORY:
		return cu.OutOfMemory
	}
	return fmt.Errorf("CUDA error %d", int(result))
}

// allowShared raises a kernel's limit of dynamic shared memory.
func allowShared(function cu.Function, bytes int) error {
	handle := *(*C.CUfunction)(unsafe.Pointer(&function)) // its only field
	return checked(C.cuFuncSetAttribute(handle, C.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, C.int(bytes)))
}

// allocPinned returns host memory that the device can reach directly. It is never freed.
func allocPinned(bytes int) ([]byte, error) {
	var start unsafe.Pointer
	if err := checked(C.cuMemHostAlloc(&start, C.size_t(bytes), 0)); err != nil { //nolint:gocritic // it sees cgo's rewriting
		return nil, err
	}
	return unsafe.Slice((*byte)(start), bytes), nil
}
