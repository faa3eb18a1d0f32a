//go:build unix

package proc

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Group is a process group that dies with this process, even when this process is killed outright.
// The zero value is ready for use.
type Group struct {
	// The leader also keeps the group's id from being reused between commands.
	leader *exec.Cmd
}

// startWatchdog starts a shell, at the head of a new process group, that runs script once this process is gone.
// It waits for the end of a pipe whose other end the returned Cmd holds.
func startWatchdog(script string, args ...string) (*exec.Cmd, error) {
	cmd := exec.Command("/bin/sh", append([]string{"-c", "trap '' INT TERM HUP USR1; read -r line; " + script, "ppoly-watchdog"}, args...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := cmd.StdinPipe(); err != nil {
		return nil, err
	}
	return cmd, cmd.Start()
}

func (g *Group) enrol(cmd *exec.Cmd) error {
	if g.leader == nil {
		// The pause lets GoNB delete its files and stop gopls.
		leader, err := startWatchdog("kill -s TERM 0; sleep 0.5; kill -s KILL 0")
		if err != nil {
			return err
		}
		g.leader = leader
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.leader.Process.Pid}
	return nil
}

func (g *Group) interrupt(*exec.Cmd) {
	_ = syscall.Kill(-g.leader.Process.Pid, syscall.SIGINT)
}

// endAllButGo ends what ignores SIGINT, as a shell's background jobs do. Go programs, and so GoNB, ignore SIGUSR1.
func (g *Group) endAllButGo() {
	_ = syscall.Kill(-g.leader.Process.Pid, syscall.SIGUSR1)
}

// Kill ends every process in the group. The group can be used again.
func (g *Group) Kill() {
	if g.leader != nil {
		_ = syscall.Kill(-g.leader.Process.Pid, syscall.SIGKILL)
		_ = g.leader.Wait()
		g.leader = nil
	}
}

// TempDir makes a directory that is deleted by remove, or soon after this process is killed.
func TempDir(parent, pattern string) (dir string, remove func() error, err error) {
	if dir, err = os.MkdirTemp(parent, pattern); err != nil {
		return "", nil, err
	}
	// The pause lets the processes that write there die first.
	watchdog, err := startWatchdog(`sleep 1; rm -rf -- "$1"`, dir)
	if err != nil {
		return "", nil, errors.Join(err, os.Remove(dir))
	}
	return dir, func() error {
		err := os.RemoveAll(dir)
		_ = watchdog.Process.Kill()
		_ = watchdog.Wait()
		return err
	}, nil
}

// AwaitLauncher blocks until the process that Jupyter names in JPY_PARENT_PID has ended.
func AwaitLauncher(pid int) {
	// A dead parent that nobody has reaped still takes signals, but its children have a new parent.
	isParent := os.Getppid() == pid
	for !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) && isParent == (os.Getppid() == pid) {
		time.Sleep(250 * time.Millisecond)
	}
}
