package standby

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/piecewisepoly/piecewise/internal/launch/standby/cell"
	"github.com/piecewisepoly/piecewise/internal/launch/standby/jupyter"
)

// session runs a notebook's cells in turn.
type session struct {
	*workspace
	scope cell.Scope
	cells map[string]string // the text of each cell by its name, to quote in errors
}

func (s *session) execute(ctx context.Context, count int, code string, out *jupyter.Output) error {
	name := fmt.Sprintf("cell[%d]", count)
	s.cells[name] = code
	c, err := cell.Split(name, code)
	if err != nil {
		return s.explain("CellError", err)
	}
	for _, command := range c.Commands {
		if err := s.obey(ctx, command, out); err != nil {
			return err
		}
	}
	if !c.HasCode {
		return nil
	}
	program, err := c.Program(s.scope)
	if err != nil {
		return s.explain("CompileError", err)
	}
	executable, err := s.build(ctx, program)
	if err != nil {
		return s.explain("CompileError", err)
	}
	s.scope = program.Scope // as in GoNB, it stays even if the run fails
	return s.run(ctx, exec.Command(executable, program.Args...), out)
}

func (s *session) obey(ctx context.Context, command cell.Command, out *jupyter.Output) error {
	switch command := command.(type) {
	case cell.Reset:
		s.scope = nil
		fmt.Fprintln(out.Stdout, "Reset: earlier declarations are forgotten.")
	case cell.Env:
		if err := os.Setenv(command.Name, command.Value); err != nil {
			return fmt.Errorf("%%env %q: %w", command.Name, err)
		}
		fmt.Fprintf(out.Stdout, "Set: %s=%q\n", command.Name, command.Value)
	case cell.Shell:
		err := s.processes.Run(ctx, exec.Command(bash, "-c", command.Script), out.Stdout, out.Stderr)
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			return err
		}
		fmt.Fprintln(out.Stderr, err) // as in GoNB, the cell goes on
	}
	return nil
}

func (s *session) run(ctx context.Context, cmd *exec.Cmd, out *jupyter.Output) error {
	finish, err := attachDisplay(cmd, s.dir, out)
	if err != nil {
		return fmt.Errorf("making the display pipe: %w", err)
	}
	err = s.processes.Run(ctx, cmd, out.Stdout, out.Stderr)
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		err = &jupyter.Error{Name: "RunError", Text: err.Error()}
	}
	return errors.Join(err, finish())
}
