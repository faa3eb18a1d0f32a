package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
)

// packages names the same pinned software as pip and conda-forge know it.
type packages struct {
	title      string
	pip, conda []string
}

// installPackages makes dir a fresh environment that holds p: with Python's venv and pip, or else a conda-family tool.
func (s *Site) installPackages(ctx context.Context, dir string, p packages) error {
	venv := func(python string) error {
		if err := run(command(ctx, nil, python, "-m", "venv", dir)); err != nil {
			return err
		}
		args := append([]string{"-m", "pip", "install", "--quiet", "--disable-pip-version-check"}, p.pip...)
		return run(command(ctx, nil, pythonIn(dir), args...))
	}
	conda := func(tool string) error {
		args := []string{"create", "--yes", "--quiet", "--prefix", dir, "--override-channels", "--channel", "conda-forge"}
		return run(command(ctx, nil, tool, append(args, p.conda...)...))
	}
	var failures []error
	for _, way := range []struct {
		install func(tool string) error
		tools   []string
	}{{venv, []string{"python3", "python"}}, {conda, []string{"micromamba", "mamba", "conda"}}} {
		tool, err := firstOnPath(way.tools)
		if err == nil {
			if err := os.RemoveAll(dir); err != nil {
				return err
			}
			err = s.withProgress(fmt.Sprintf("installing %s with %s", p.title, tool), func() error { return way.install(tool) })
		}
		if err == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		failures = append(failures, err)
	}
	return fmt.Errorf("cannot install %s:\n%w", p.title, errors.Join(failures...))
}

func firstOnPath(names []string) (string, error) {
	for _, name := range names {
		if _, err := exec.LookPath(name); err == nil {
			return name, nil
		}
	}
	return "", fmt.Errorf("none of %v is on PATH", names)
}

// pythonIn returns the interpreter of a venv or a conda environment, or "".
func pythonIn(dir string) string {
	return firstMatch(dir, "bin/python", "Scripts/python.exe", "python.exe")
}
