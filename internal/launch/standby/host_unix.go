//go:build unix

package standby

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/piecewisepoly/piecewise/internal/launch/standby/jupyter"
	"github.com/piecewisepoly/piecewise/internal/notebook/pipe"
)

const bash = "/bin/bash"

// drainTimeout limits the wait for a display pipe that a leftover child process still holds open.
const drainTimeout = 5 * time.Second

// attachDisplay gives cmd its pair of named pipes. Once cmd has ended, finish publishes what is left in them.
func attachDisplay(cmd *exec.Cmd, parentDir string, out *jupyter.Output) (finish func() error, err error) {
	dir, err := os.MkdirTemp(parentDir, "_pipes")
	if err != nil {
		return nil, err
	}
	fromPath, backPath := filepath.Join(dir, "from"), filepath.Join(dir, "back")
	var holder, from, back *os.File
	release := func() {
		for _, f := range []*os.File{holder, from, back} {
			_ = f.Close() // some are nil or closed already
		}
		_ = os.RemoveAll(dir)
	}
	open := func(path string, flag int) (f *os.File) {
		if err == nil {
			f, err = os.OpenFile(path, flag, 0)
		}
		return f
	}
	err = errors.Join(syscall.Mkfifo(fromPath, 0o600), syscall.Mkfifo(backPath, 0o600))
	// Opening a FIFO for both reading and writing does not block, and keeps later opens from blocking.
	// The holder also prevents an end of file before the cell has opened the pipe.
	holder = open(fromPath, os.O_RDWR)
	from = open(fromPath, os.O_RDONLY)
	back = open(backPath, os.O_RDWR)
	if err != nil {
		release()
		return nil, err
	}
	cmd.Env = append(cmd.Environ(), pipe.Env+"="+fromPath, pipe.BackEnv+"="+backPath)
	relayed := make(chan error, 1)
	go func() { relayed <- relayDisplays(from, back, out) }()
	return func() error {
		defer release()
		_ = holder.Close()
		select {
		case err := <-relayed:
			return err
		case <-time.After(drainTimeout):
			return nil
		}
	}, nil
}
