//go:build unix

package setup

import (
	"fmt"
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

const errLockHeld = unix.EWOULDBLOCK

func tryLock(file *os.File) error {
	return unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
}

// inherit keeps a file open through HandOver.
func inherit(file *os.File) error {
	_, err := unix.FcntlInt(file.Fd(), unix.F_SETFD, 0)
	return err
}

// HandOver puts cmd in this process's place, so that signals reach it directly. It returns only on failure.
func HandOver(cmd *exec.Cmd) error {
	return fmt.Errorf("cannot start %s: %w", cmd.Path, unix.Exec(cmd.Path, cmd.Args, cmd.Environ()))
}
