package main

import (
	"context"
	"flag"
	"fmt"

	"github.com/piecewisepoly/piecewise/internal/setup"
)

func install(ctx context.Context, args []string) error {
	if _, err := parse(new(flag.FlagSet), args, 0, 0); err != nil {
		return err
	}
	site, err := openSite()
	if err != nil {
		return err
	}
	if err := site.PrepareFully(ctx); err != nil {
		return err
	}
	if err := site.Register(ctx); err != nil {
		return err
	}
	fmt.Printf("Your Jupyter now has the kernel %q.\n", setup.KernelName)
	return nil
}
