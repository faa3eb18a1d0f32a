// Package proc runs a kernel's child processes so that none of them outlives it.
package proc

import (
	"context"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// Grace is how long an interrupted program has to tidy up before it is killed.
const Grace = time.Second

// Run runs cmd in the group, until it has exited and its descendants have let go of its output.
// When ctx ends the whole group is interrupted and then killed. Calls must not overlap.
func (g *Group) Run(ctx context.Context, cmd *exec.Cmd, stdout, stderr io.Writer) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := g.enrol(cmd); err != nil {
		return err
	}
	outPipe, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	errPipe, err := cmd.StderrPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		var copying sync.WaitGroup
		copying.Go(func() { _, _ = io.Copy(stdout, outPipe) })
		copying.Go(func() { _, _ = io.Copy(stderr, errPipe) })
		copying.Wait()
		err = cmd.Wait()
	}()
	select {
	case <-done:
		return err
	case <-ctx.Done():
	}
	g.interrupt(cmd)
	select {
	case <-done:
	case <-time.After(Grace):
	}
	g.Kill()
	// A process that has left the group may be the command itself, or may hold its pipes.
	_ = cmd.Process.Kill()
	_ = outPipe.Close()
	_ = errPipe.Close()
	<-done
	return ctx.Err()
}

// Host runs a kernel in the group until it ends or ctx does, and then ends the whole group.
// Each interrupt goes to the whole group too, so that it reaches what the kernel has started.
func (g *Group) Host(ctx context.Context, kernel *exec.Cmd, interrupts <-chan bool) error {
	if err := g.enrol(kernel); err != nil {
		return err
	}
	defer g.Kill()
	kernel.Stdout, kernel.Stderr = os.Stdout, os.Stderr
	if err := kernel.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- kernel.Wait() }()
	for {
		select {
		case err := <-ended:
			return err
		case outlasted := <-interrupts:
			if outlasted {
				g.endAllButGo()
			} else {
				g.interrupt(kernel)
			}
		case <-ctx.Done():
			_ = kernel.Process.Signal(syscall.SIGTERM)
			select {
			case <-ended:
			case <-time.After(Grace):
				_ = kernel.Process.Kill()
			}
			return nil
		}
	}
}
