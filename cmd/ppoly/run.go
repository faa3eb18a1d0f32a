package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/piecewisepoly/piecewise/internal/base/atomicfile"
	"github.com/piecewisepoly/piecewise/internal/launch/ipynb"
	"github.com/piecewisepoly/piecewise/internal/launch/setup"
)

func run(ctx context.Context, args []string) error {
	var flags flag.FlagSet
	out := flags.String("o", "", "")
	operands, err := parse(&flags, args, 1, 1)
	if err != nil {
		return err
	}
	in, format := operands[0], "notebook"
	if *out != "" {
		if format, err = ipynb.Format(*out); err != nil {
			return usageError{err}
		}
		if err := checkWritable(*out); err != nil {
			return err
		}
	}
	if _, err := ipynb.Read(in); err != nil {
		return err
	}
	result, err := execute(ctx, in, format)
	if err != nil {
		return err
	}
	if *out != "" {
		return atomicfile.WriteBytes(*out, result)
	}
	cells, err := ipynb.Parse("nbconvert's result", result)
	for _, cell := range cells {
		fmt.Print(cell.Printed())
	}
	return err
}

// checkWritable refuses a bad destination early, so that a long run is not wasted.
func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder", path)
	}
	trial, err := os.CreateTemp(filepath.Dir(path), ".ppoly-")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

func execute(ctx context.Context, in, format string) ([]byte, error) {
	site, err := openSite()
	if err != nil {
		return nil, err
	}
	if err := site.Prepare(ctx); err != nil {
		return nil, err
	}
	nbconvert, err := site.Jupyter(ctx, setup.Nbconvert)
	if err != nil {
		return nil, err
	}
	return ipynb.Execute(nbconvert, setup.KernelName, in, format)
}
