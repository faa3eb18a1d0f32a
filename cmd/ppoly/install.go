package main

import (
	"context"
	"flag"
	"fmt"

	"github.com/piecewisepoly/piecewise/internal/launch/setup"
)

func install(ctx context.Context, args []string) error {
	var flags flag.FlagSet
	cuda := flags.Bool("cuda", false, "")
	if _, err := parse(&flags, args, 0, 0); err != nil {
		return err
	}
	site, err := openSite()
	if err != nil {
		return err
	}
	if err := site.PrepareFully(ctx); err != nil {
		return err
	}
	if *cuda {
		if err := site.PrepareCUDA(ctx); err != nil {
			return err
		}
	}
	if err := site.Register(ctx); err != nil {
		return err
	}
	fmt.Printf("Your Jupyter now has the kernel %q.\n", setup.KernelName)
	return nil
}
