package driver

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// NewPinned returns memory for a driver to pin. Its file has no name, so only a process that is handed it can map it.
func NewPinned() (*Pinned, error) {
	fd, err := unix.MemfdCreate("ppoly-transfers", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "ppoly-transfers")
	if err := errors.Join(file.Chmod(0o600), file.Truncate(PinnedBytes)); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return MapPinned(file)
}

// MapPinned maps the file of a Pinned.
func MapPinned(file *os.File) (*Pinned, error) {
	bytes, err := unix.Mmap(int(file.Fd()), 0, PinnedBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Pinned{Bytes: bytes, File: file}, nil
}
