//go:build unix

package setup

import (
	"fmt"
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

func lockFile(file *os.File, wait bool) error {
	how := unix.LOCK_EX
	if !wait {
		how |= unix.LOCK_NB
	}
	return unix.Flock(int(file.Fd()), how)
}

// HandOver puts cmd in this process's place, so that signals reach it directly. It returns only on failure.
func HandOver(cmd *exec.Cmd) error {
	return fmt.Errorf("cannot start %s: %w", cmd.Path, unix.Exec(cmd.Path, cmd.Args, cmd.Environ()))
}
