package standby

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/piecewisepoly/piecewise/internal/launch/proc"
	"github.com/piecewisepoly/piecewise/internal/launch/standby/autoimport"
	"github.com/piecewisepoly/piecewise/internal/launch/standby/cell"
)

// workspace is the module in which cells are built. It requires the library and the library's own dependencies.
type workspace struct {
	dir       string
	processes *proc.Group
	resolver  *autoimport.Resolver
}

func newWorkspace(ctx context.Context, dir, library string, processes *proc.Group) (*workspace, error) {
	w := &workspace{dir: dir, processes: processes}
	modPath := filepath.Join(library, "go.mod")
	text, err := os.ReadFile(modPath)
	if err != nil {
		return nil, err
	}
	mod, err := modfile.Parse(modPath, text, nil)
	if err != nil {
		return nil, err
	}
	if mod.Module == nil {
		return nil, fmt.Errorf("%s names no module", modPath)
	}
	self := autoimport.Root{Path: mod.Module.Mod.Path, Dir: library}
	required := slices.Clone(mod.Require)
	if err := w.writeModule(mod, self); err != nil {
		return nil, err
	}
	roots, err := w.dependencyRoots(ctx, required)
	w.resolver = autoimport.New(append(roots, self))
	return w, err
}

// writeModule turns the library's go.mod into that of its user, so that no version is left to resolve.
func (w *workspace) writeModule(mod *modfile.File, library autoimport.Root) error {
	err := errors.Join(
		mod.AddModuleStmt("notebook"),
		mod.AddRequire(library.Path, "v0.0.0"),
		mod.AddReplace(library.Path, "", library.Dir, ""),
	)
	if err != nil {
		return err
	}
	sums, err := os.ReadFile(filepath.Join(library.Dir, "go.sum"))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(w.dir, "go.mod"), modfile.Format(mod.Syntax), 0o600),
		os.WriteFile(filepath.Join(w.dir, "go.sum"), sums, 0o600),
	)
}

// dependencyRoots locates the standard library and the direct requirements without loading the module graph,
// which could need the network.
func (w *workspace) dependencyRoots(ctx context.Context, required []*modfile.Require) ([]autoimport.Root, error) {
	var stdout, stderr bytes.Buffer
	if err := w.processes.Run(ctx, w.goCommand("env", "-json", "GOROOT", "GOMODCACHE"), &stdout, &stderr); err != nil {
		return nil, fmt.Errorf("go env: %w\n%s", err, &stderr)
	}
	var env struct{ GOROOT, GOMODCACHE string }
	if err := json.Unmarshal(stdout.Bytes(), &env); err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	roots := []autoimport.Root{{Dir: filepath.Join(env.GOROOT, "src")}}
	for _, r := range required {
		if r.Indirect {
			continue
		}
		path, pathErr := module.EscapePath(r.Mod.Path)
		version, versionErr := module.EscapeVersion(r.Mod.Version)
		if err := errors.Join(pathErr, versionErr); err != nil {
			return nil, err
		}
		roots = append(roots, autoimport.Root{Path: r.Mod.Path, Dir: filepath.Join(env.GOMODCACHE, path+"@"+version)})
	}
	return roots, nil
}

func (w *workspace) goCommand(args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Dir = w.dir
	// With GOTMPDIR here, a build that is killed leaves nothing elsewhere.
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "GOTMPDIR="+w.dir)
	return cmd
}

// imports keeps the written imports that the program uses, and adds those that it lacks.
func (w *workspace) imports(program *cell.Program) ([]cell.Import, error) {
	refs, err := autoimport.References(program.Source(nil))
	if err != nil {
		return nil, err
	}
	var imports []cell.Import
	missing := maps.Clone(refs)
	for _, imp := range program.Imports {
		name := imp.Alias
		if name == "" {
			name = w.resolver.Name(imp.Path)
		}
		if name == "_" || refs[name] != nil {
			imports = append(imports, imp)
			delete(missing, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		path, err := w.resolver.Find(name, missing[name])
		if err != nil {
			return nil, err
		}
		if path != "" {
			imports = append(imports, cell.Import{Path: path})
		}
	}
	return imports, nil
}

// build compiles a program and returns its executable. An error holds the compiler's messages.
func (w *workspace) build(ctx context.Context, program *cell.Program) (string, error) {
	imports, err := w.imports(program)
	if err != nil {
		return "", err
	}
	file, args := "main.go", []string{"build"}
	if program.IsTest {
		file, args = "main_test.go", []string{"test", "-c"}
	}
	file = filepath.Join(w.dir, file)
	if err := os.WriteFile(file, program.Source(imports), 0o600); err != nil {
		return "", err
	}
	defer os.Remove(file)

	executable := filepath.Join(w.dir, "cell.exe") // Windows needs the suffix, and nothing else minds it
	args = append(args, "-buildvcs=false", "-o", executable)
	var stdout, stderr bytes.Buffer
	if err := w.processes.Run(ctx, w.goCommand(args...), &stdout, &stderr); err != nil {
		if stderr.Len() == 0 {
			return "", fmt.Errorf("go %s: %w\n%s", args[0], err, &stdout)
		}
		return "", errors.New(strings.ReplaceAll(stderr.String(), w.dir+string(filepath.Separator), ""))
	}
	return executable, nil
}
