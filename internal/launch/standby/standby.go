// Package standby is the Jupyter kernel for machines that cannot have GoNB.
// It runs a strict subset of GoNB's cell language, which docs/standby.md describes.
package standby

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/piecewisepoly/piecewise/internal/launch/standby/jupyter"
	"github.com/piecewisepoly/piecewise/internal/launch/standby/proc"
)

// Config says where the kernel listens and which library its cells use.
type Config struct {
	ConnectionFile string // Jupyter's connection file
	Library        string // the absolute directory of this module's source; it is only read
	Banner         string // for kernel_info_reply
}

// Run serves until a shutdown is requested, ctx ends or the Jupyter that launched the kernel dies.
// Cells inherit the process's directory and environment, and %env changes the latter.
func Run(ctx context.Context, cfg Config) (err error) {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if launcher, _ := strconv.Atoi(os.Getenv("JPY_PARENT_PID")); launcher > 0 {
		go func() {
			proc.AwaitLauncher(launcher)
			stop()
		}()
	}

	dir, remove, err := proc.TempDir("ppoly-standby-")
	if err != nil {
		return fmt.Errorf("standby kernel: %w", err)
	}
	var processes proc.Group
	defer func() {
		processes.Kill()
		if err = errors.Join(err, remove()); err != nil {
			err = fmt.Errorf("standby kernel: %w", err)
		}
	}()

	notebookDir, err := os.Getwd()
	if err != nil {
		return err
	}
	if err := errors.Join(os.Setenv("GONB_DIR", notebookDir), os.Setenv("GONB_TMP_DIR", dir)); err != nil {
		return err
	}
	space, err := newWorkspace(ctx, dir, cfg.Library, &processes)
	if err != nil {
		return err
	}
	s := &session{workspace: space, cells: map[string]string{}}
	return jupyter.Serve(ctx, cfg.ConnectionFile, jupyter.Kernel{Banner: cfg.Banner, Execute: s.execute})
}
