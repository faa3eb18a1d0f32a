package setup

import (
	"os"
	"os/exec"

	"golang.org/x/sys/windows"
)

const errLockHeld = windows.ERROR_LOCK_VIOLATION

func tryLock(file *os.File) error {
	const how = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	return windows.LockFileEx(windows.Handle(file.Fd()), how, 0, 1, 0, new(windows.Overlapped))
}

// inherit has nothing to do, as this process outlives HandOver's.
func inherit(*os.File) error { return nil }

// HandOver runs cmd on this process's console until it ends.
func HandOver(cmd *exec.Cmd) error {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}
