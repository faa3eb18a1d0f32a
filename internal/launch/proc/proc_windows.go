package proc

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// Group ends a command's process tree when the command is interrupted. The zero value is ready for use.
type Group struct{}

func (*Group) enrol(*exec.Cmd) error { return nil }

func (*Group) interrupt(cmd *exec.Cmd) {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
}

func (*Group) endAllButGo() {}

// Kill does nothing: on Windows, what a finished command left running is not tracked.
func (*Group) Kill() {}

// TempDir makes a directory that is deleted by remove.
func TempDir(parent, pattern string) (dir string, remove func() error, err error) {
	dir, err = os.MkdirTemp(parent, pattern)
	return dir, func() error { return os.RemoveAll(dir) }, err
}

// AwaitLauncher blocks until the process that Jupyter names in JPY_PARENT_PID, here a handle, has ended.
func AwaitLauncher(handle int) {
	if _, err := syscall.WaitForSingleObject(syscall.Handle(handle), syscall.INFINITE); err != nil {
		select {} // a wrapper did not pass the handle on, so there is nothing to watch
	}
}
