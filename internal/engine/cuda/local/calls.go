//go:build cuda

package local

// This file holds the few driver calls that gorgonia.org/cu lacks.

// #cgo LDFLAGS: -lcuda
// #cgo linux CFLAGS: -I/usr/local/cuda/include
// #include <cuda.h>
//
// static const char *error_text(int code) {
//   const char *text = 0;
//   cuGetErrorString((CUresult)code, &text);
//   return text ? text : "an unknown error";
// }
import "C"

import (
	"reflect"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

const (
	maxSharedMemoryOptIn cu.DeviceAttribute = C.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN
	singlesPerDouble     cu.DeviceAttribute = C.CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO
)

var advice = map[int]string{
	C.CUDA_ERROR_DEVICE_UNAVAILABLE:      "; another process has the card in exclusive use",
	C.CUDA_ERROR_UNSUPPORTED_PTX_VERSION: "; the NVIDIA driver is older than the toolkit, so update it",
}

func errorOf(code int) error {
	switch code {
	case C.CUDA_SUCCESS:
		return nil
	case C.CUDA_ERROR_OUT_OF_MEMORY:
		return fault.Cause(fault.OutOfMemory, "the card is full")
	}
	return fault.Cause(fault.Device, "%s (CUDA error %d)%s", C.GoString(C.error_text(C.int(code))), code, advice[code])
}

// explained gives an error of gorgonia.org/cu, which is a bare code of a private type, the driver's own text.
func explained(err error) error {
	if err == nil {
		return nil
	}
	if code := reflect.ValueOf(err); code.Type() == reflect.TypeOf(cu.OutOfMemory) {
		return errorOf(int(code.Int()))
	}
	return fault.Cause(fault.Device, "%w", err)
}

// allowShared raises a kernel's limit of dynamic shared memory.
func allowShared(function cu.Function, bytes int) error {
	handle := *(*C.CUfunction)(unsafe.Pointer(&function)) // its only field
	return errorOf(int(C.cuFuncSetAttribute(handle, C.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, C.int(bytes))))
}

// pin lets the device reach some host memory directly, and returns the address that kernels know it by.
func pin(memory []byte) (uint64, error) {
	var address C.CUdeviceptr
	code := C.cuMemHostRegister(unsafe.Pointer(&memory[0]), C.size_t(len(memory)), C.CU_MEMHOSTREGISTER_DEVICEMAP)
	if code == C.CUDA_SUCCESS {
		code = C.cuMemHostGetDevicePointer(&address, unsafe.Pointer(&memory[0]), 0)
	}
	return uint64(address), errorOf(int(code))
}
