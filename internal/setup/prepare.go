package setup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

// Prepare makes the kernel ready to run a notebook once. It never fetches GoNB.
func (s *Site) Prepare(ctx context.Context) error {
	return s.prepare(ctx, false)
}

// PrepareFully also tries to install GoNB and gopls, and compiles ahead so that the first cell is quick.
func (s *Site) PrepareFully(ctx context.Context) error {
	return s.prepare(ctx, true)
}

func (s *Site) prepare(ctx context.Context, full bool) error {
	device, err := s.findDevice(ctx, true)
	if err != nil {
		return err
	}
	if err := s.installHost(ctx, full); err != nil {
		return err
	}
	host, err := s.FindHost(ctx)
	if err != nil {
		return err
	}
	if err := s.warm(ctx, device, full); err != nil {
		return err
	}
	if err := s.locked(ctx, "kernelspec", s.writeKernelspec); err != nil {
		return err
	}
	s.say("%s", Banner(host, device))
	return nil
}

// Banner says which kernel and device are in use, and why.
func Banner(host Host, device Device) string {
	return fmt.Sprintf("Cells run on %s. Large work runs on %s.", host, device)
}

const sampleCell = `package main

import (
	_ "testing"

	_ "` + modulePath + `/display"
	_ "` + modulePath + `/gpu"
	_ "` + modulePath + `/ppoly"
)
`

// warm fetches the modules that a cell needs, in a workspace like the kernel's, and may compile and vet them too.
func (s *Site) warm(ctx context.Context, device Device, compile bool) error {
	dir, err := os.MkdirTemp("", "ppoly-warm-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := writeFile(filepath.Join(dir, "main_test.go"), []byte(sampleCell)); err != nil {
		return err
	}
	what, last := "fetching the library's dependencies", []string{"list", "-deps", "-test"}
	if compile {
		what, last = "compiling the library", []string{"test", "-c"}
	}
	return s.slowly(what, func() error {
		for _, args := range [][]string{{"mod", "init", "cell"}, {"work", "init", ".", s.Library}, last} {
			cmd := command(ctx, device.Env, s.Go, args...)
			cmd.Dir = dir
			if err := run(cmd); err != nil {
				return fmt.Errorf("%s: %w", what, err)
			}
		}
		return nil
	})
}
