package main

import (
	"context"
	"flag"
	"os"
)

func doctor(ctx context.Context, args []string) error {
	if _, err := parse(new(flag.FlagSet), args, 0, 0); err != nil {
		return err
	}
	site, err := openSite()
	if err != nil {
		return err
	}
	return site.Doctor(ctx, os.Stdout)
}
