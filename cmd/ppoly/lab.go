package main

import (
	"context"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/setup"
)

func lab(ctx context.Context, args []string) error {
	var jupyterFlags []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, jupyterFlags = args[:i], args[i+1:]
	}
	operands, err := parse(new(flag.FlagSet), args, 0, 1)
	if err != nil {
		return err
	}
	folder, err := workingFolder(operands)
	if err != nil {
		return err
	}
	site, err := openSite()
	if err != nil {
		return err
	}
	tour, err := site.CopyTutorials(ctx, folder)
	if err != nil {
		return err
	}
	if err := site.PrepareFully(ctx); err != nil {
		return err
	}
	jupyter, err := site.Jupyter(ctx, setup.Lab)
	if err != nil {
		return err
	}
	jupyter.Args = slices.Concat(jupyter.Args, labFlags(folder, tour, jupyterFlags))
	fmt.Fprintf(os.Stderr, "ppoly: starting JupyterLab in %s\n", folder)
	return setup.HandOver(jupyter)
}

// workingFolder lies outside both the clone, which stays clean, and PPOLY_HOME, which is a cache that may be deleted.
func workingFolder(operands []string) (string, error) {
	if len(operands) > 0 {
		return filepath.Abs(operands[0])
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("name a folder for the notebooks: %w", err)
	}
	return filepath.Join(home, "ppoly-notebooks"), nil
}

// labFlags uses the options' full names: Jupyter refuses an option given twice, but lets a short name such as --ip override.
func labFlags(folder, tour string, extra []string) []string {
	flags := []string{
		"--ServerApp.ip=127.0.0.1",
		"--ServerApp.root_dir=" + folder,
		"--LabApp.default_url=/lab/tree/" + url.PathEscape(tour),
		"--MappingKernelManager.default_kernel_name=" + setup.KernelName,
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--ServerApp.allow_root=True")
	}
	return append(flags, extra...)
}
