package front

import (
	"context"
	"os/exec"

	"github.com/piecewisepoly/piecewise/internal/launch/proc"
)

// Program returns the kernel that is a program of its own, as GoNB is. Nothing that the program starts outlives it.
func Program(command func(ctx context.Context, connectionFile string) (*exec.Cmd, error)) Kernel {
	return func(ctx context.Context, connectionFile string, interrupts <-chan bool) error {
		// The group ends the program, and more gently than a command's context would.
		cmd, err := command(context.WithoutCancel(ctx), connectionFile)
		if err != nil {
			return err
		}
		var group proc.Group
		return group.Host(ctx, cmd, interrupts)
	}
}
