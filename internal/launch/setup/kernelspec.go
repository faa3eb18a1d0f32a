package setup

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
)

// KernelName is the name of the kernelspec.
const KernelName = "ppoly"

func (s *Site) kernelspecDir() string {
	return s.own("share", "kernels", KernelName)
}

// writeKernelspec points Jupyter at a copy of this program, since "go run" deletes the original.
func (s *Site) writeKernelspec() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	content, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	entry := s.own(program("ppoly"))
	if err := writeProgram(entry, content); err != nil {
		return err
	}
	spec, err := json.MarshalIndent(map[string]any{
		"argv":           []string{entry, "kernel", "-home", s.Home, "-library", s.Library, "-go", s.Go, "{connection_file}"},
		"display_name":   "Go (PiecewisePoly)",
		"language":       "go",
		"interrupt_mode": "message",
	}, "", "  ")
	if err != nil {
		return err
	}
	return writeFile(filepath.Join(s.kernelspecDir(), "kernel.json"), spec)
}

// Register gives the prepared kernelspec to every Jupyter that this user runs.
func (s *Site) Register(ctx context.Context) error {
	cmd, err := s.Jupyter(ctx, kernelspec)
	if err != nil {
		return err
	}
	cmd.Args = append(cmd.Args, "install", "--user", s.kernelspecDir())
	return s.locked(ctx, "kernelspec", func() error { return run(cmd) })
}
