package main

import (
	"context"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/piecewisepoly/piecewise/internal/launch/setup"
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
	if !sets(jupyterFlags, "--ServerApp.port", "--port", "--ServerApp.sock", "--sock") && os.Getenv("JUPYTER_PORT") == "" {
		port, reservation, err := site.ReservePort()
		if err != nil {
			return err
		}
		defer reservation.Close()
		// A variable, unlike a flag, lets the user's Jupyter configuration override the port.
		jupyter.Env = append(jupyter.Env, fmt.Sprint("JUPYTER_PORT=", port))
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

// labFlags leaves out each default that the user's flags set, as Jupyter refuses an option given twice.
func labFlags(folder, tour string, user []string) []string {
	flags := slices.Clone(user)
	byDefault := func(value string, names ...string) {
		if !sets(user, names...) {
			flags = append(flags, names[0]+"="+value)
		}
	}
	byDefault("127.0.0.1", "--ServerApp.ip", "--ip")
	byDefault(folder, "--ServerApp.root_dir", "--notebook-dir")
	byDefault("/lab/tree/"+url.PathEscape(tour), "--LabApp.default_url")
	byDefault(setup.KernelName, "--MappingKernelManager.default_kernel_name")
	if os.Geteuid() == 0 {
		byDefault("True", "--ServerApp.allow_root", "--allow-root")
	}
	return flags
}

// sets reports whether flags hold an option with one of the names.
func sets(flags []string, names ...string) bool {
	return slices.ContainsFunc(flags, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(names, name)
	})
}
