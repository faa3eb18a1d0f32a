// Ppoly sets up and runs PiecewisePoly's notebooks. Run it without arguments for its usage.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/piecewisepoly/piecewise"
	"github.com/piecewisepoly/piecewise/internal/launch/setup"
)

const usage = `Usage:
  ppoly lab [FOLDER] [-- JUPYTER_FLAGS]
        Set everything up and open JupyterLab on the tutorials, which are
        copied into FOLDER (by default ppoly-notebooks in your home folder).
  ppoly run IN.ipynb [-o OUT.ipynb | -o OUT.html]
        Execute a notebook. Without -o, print its outputs as text.
  ppoly install [-cuda]
        Set everything up and register the kernel with your own Jupyter.
        With -cuda, also prepare for a GPU that this machine has not yet.
  ppoly doctor
        Say what was found, and which kernel and device are in use.

Settings:
  PPOLY_DEVICE  auto, cpu or cuda
  PPOLY_KERNEL  auto, gonb or builtin
  PPOLY_HOME    the folder of the private Jupyter, tools and kernel cache
`

// A usageError is a mistake on the command line.
type usageError struct{ error }

func main() {
	err := dispatch(os.Args[1:])
	var misuse usageError
	switch {
	case err == nil:
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(usage)
	case errors.As(err, &misuse):
		fmt.Fprintf(os.Stderr, "ppoly: %v\n\n%s", err, usage)
		os.Exit(2)
	default:
		fmt.Fprintln(os.Stderr, "ppoly:", err)
		os.Exit(1)
	}
}

func dispatch(args []string) error {
	if len(args) == 0 {
		return usageError{errors.New("no command given")}
	}
	name, args := args[0], args[1:]
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, name) {
		return flag.ErrHelp
	}
	if name == "kernel" {
		return kernel(args)
	}
	commands := map[string]func(context.Context, []string) error{"lab": lab, "run": run, "install": install, "doctor": doctor}
	command, ok := commands[name]
	if !ok {
		return usageError{fmt.Errorf("unknown command %q", name)}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	err := command(ctx, args)
	if err != nil && ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return err
}

// parse reads flags before and after the operands. The number of operands must lie in [least, most].
func parse(flags *flag.FlagSet, args []string, least, most int) ([]string, error) {
	flags.SetOutput(io.Discard)
	var operands []string
	for {
		if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
			return nil, err
		} else if err != nil {
			return nil, usageError{err}
		}
		if flags.NArg() == 0 {
			break
		}
		operands, args = append(operands, flags.Arg(0)), flags.Args()[1:]
	}
	if len(operands) < least {
		return nil, usageError{errors.New("no file given")}
	}
	if len(operands) > most {
		return nil, usageError{fmt.Errorf("unexpected argument %q", operands[most])}
	}
	return operands, nil
}

func openSite() (*setup.Site, error) {
	return setup.Open(setup.Paths{}, piecewise.Source(), os.Stderr)
}
