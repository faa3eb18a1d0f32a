package setup

import (
	"context"
	"os/exec"
	"slices"
)

var jupyterPackages = packages{
	title: "JupyterLab",
	pip:   []string{"jupyterlab==4.6.4", "nbconvert==7.17.2"},
	conda: []string{"python=3.12", "jupyterlab=4.6.4", "nbconvert-core=7.17.2"},
}

// An App is one of Jupyter's subcommands.
type App struct{ name, module string }

// The subcommands in use.
var (
	Lab        = App{"lab", "jupyterlab"}
	Nbconvert  = App{"nbconvert", "nbconvert"}
	kernelspec = App{"kernelspec", "jupyter_client.kernelspecapp"}
)

// Jupyter returns the command that runs app with the ppoly kernel on its search path. It installs Jupyter if need be.
func (s *Site) Jupyter(ctx context.Context, app App) (*exec.Cmd, error) {
	argv := s.findJupyter(ctx, app)
	if argv == nil {
		if err := s.locked(ctx, "jupyter", func() error { return s.installJupyter(ctx) }); err != nil {
			return nil, err
		}
		argv = s.privateJupyter(app)
	}
	env := []string{prependPath("JUPYTER_PATH", s.own("share"))}
	if app == Lab {
		assignment, err := s.configureLab(ctx)
		if err != nil {
			return nil, err
		}
		env = append(env, assignment)
	}
	return command(ctx, env, argv[0], argv[1:]...), nil
}

// findJupyter returns the words that start app, or nil.
func (s *Site) findJupyter(ctx context.Context, app App) []string {
	if argv := s.privateJupyter(app); argv != nil {
		return argv
	}
	// A jupyter on PATH may lack this subcommand, or be a version manager's shim with nothing behind it.
	jupyter, err := exec.LookPath("jupyter")
	if err != nil || run(command(ctx, nil, jupyter, app.name, "--version")) != nil {
		return nil
	}
	return []string{jupyter, app.name}
}

func (s *Site) privateJupyter(app App) []string {
	python := pythonIn(s.shared("jupyter"))
	if python == "" || !exists(s.jupyterStamp()) {
		return nil
	}
	return []string{python, "-m", app.module}
}

// jupyterStamp names the file that marks a complete installation. A Python environment cannot be renamed into place.
func (s *Site) jupyterStamp() string {
	return s.shared("jupyter", "complete-"+digest(slices.Concat(jupyterPackages.pip, jupyterPackages.conda)...))
}

func (s *Site) installJupyter(ctx context.Context) error {
	if s.privateJupyter(Lab) != nil {
		return nil
	}
	if err := s.installPackages(ctx, s.shared("jupyter"), jupyterPackages); err != nil {
		return err
	}
	return writeFile(s.jupyterStamp(), nil)
}
