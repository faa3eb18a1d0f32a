package setup

import (
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/mod/semver"
)

// A goTool is a pinned program that "go install" provides.
type goTool struct{ name, pkg, version string }

var (
	// Before this version a panic or a failed test does not fail its cell.
	gonb      = goTool{"gonb", "github.com/janpfeifer/gonb", "v0.11.4"}
	goimports = goTool{"goimports", "golang.org/x/tools/cmd/goimports", "v0.53.0"}
	gopls     = goTool{"gopls", "golang.org/x/tools/gopls", "v0.23.0"}
)

// A Host is the kernel that runs the cells.
type Host struct {
	GoNB   string // GoNB's executable, or "" for the standby kernel
	detail string
}

func (h Host) String() string {
	if h.GoNB == "" {
		return "the standby kernel, because " + h.detail
	}
	return fmt.Sprintf("GoNB (%s) at %s", h.detail, h.GoNB)
}

// FindHost chooses among the kernels that are installed, as PPOLY_KERNEL says.
func (s *Site) FindHost(ctx context.Context) (Host, error) {
	if s.kernel == "builtin" {
		return Host{detail: "PPOLY_KERNEL=builtin"}, nil
	}
	host, err := s.findGoNB(ctx)
	if err == nil && len(s.copiesOf(goimports)) == 0 {
		err = errors.New("goimports, which GoNB needs, is not installed")
	}
	switch {
	case err == nil:
		return host, nil
	case s.kernel == "gonb":
		return Host{}, fmt.Errorf("PPOLY_KERNEL=gonb, but %w", err)
	}
	return Host{detail: oneLine(err)}, nil
}

// gonbObstacle says why no GoNB can serve this site, however it is installed.
func (s *Site) gonbObstacle() error {
	if runtime.GOOS == "windows" {
		return errors.New("GoNB does not run on Windows")
	}
	if strings.Contains(s.Library, ",") {
		return errors.New("GoNB cannot use a library whose path holds a comma")
	}
	return nil
}

func (s *Site) findGoNB(ctx context.Context) (Host, error) {
	if err := s.gonbObstacle(); err != nil {
		return Host{}, err
	}
	problem := errors.New(`GoNB is not installed ("ppoly lab" and "ppoly install" try to install it)`)
	for _, path := range s.copiesOf(gonb) {
		version, usable := gonbVersion(ctx, path)
		if usable {
			return Host{GoNB: path, detail: version}, nil
		}
		problem = fmt.Errorf("%s (%s) is older than GoNB %s", path, version, gonb.version)
	}
	return Host{}, problem
}

// gonbVersion does not ask "gonb -V", to which v0.11.4 answers v0.11.1.
func gonbVersion(ctx context.Context, path string) (version string, usable bool) {
	if info, err := buildinfo.ReadFile(path); err == nil && semver.IsValid(info.Main.Version) {
		return info.Main.Version, semver.Compare(info.Main.Version, gonb.version) >= 0
	}
	help, _ := command(ctx, nil, path, "-help").CombinedOutput()
	return "a build of unrecorded version", strings.Contains(string(help), "-go_work")
}

// copiesOf lists the private copy of a tool and the one on PATH, as far as they exist.
func (s *Site) copiesOf(tool goTool) []string {
	var paths []string
	for _, name := range []string{s.shared("bin", tool.name), tool.name} {
		if path, err := exec.LookPath(name); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// installHost installs what GoNB needs. Only if full does it fetch GoNB itself, and gopls.
// Each failure is one line of progress: FindHost then decides what can run.
func (s *Site) installHost(ctx context.Context, full bool) error {
	if s.kernel == "builtin" || s.gonbObstacle() != nil {
		return nil
	}
	return s.locked(ctx, "gonb", func() error {
		install := func(tool goTool) bool {
			err := s.withProgress("installing "+tool.name+" "+tool.version, func() error { return s.goInstall(ctx, tool) })
			if err != nil && ctx.Err() == nil {
				s.say("could not install %s %s: %s", tool.name, tool.version, oneLine(err))
			}
			return err == nil
		}
		if _, err := s.findGoNB(ctx); err != nil && (!full || !install(gonb)) {
			return ctx.Err()
		}
		if len(s.copiesOf(goimports)) == 0 {
			install(goimports)
		}
		if full && len(s.copiesOf(gopls)) == 0 {
			install(gopls)
		}
		return ctx.Err()
	})
}

// goInstall builds a tool in a temporary folder and then moves it into bin, so that bin never holds a partial file.
func (s *Site) goInstall(ctx context.Context, tool goTool) error {
	staging := s.shared("bin", "staging")
	if err := os.MkdirAll(staging, 0o777); err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	cmd := command(ctx, []string{"GOBIN=" + staging}, s.Go, "install", tool.pkg+"@"+tool.version)
	cmd.Dir = staging
	if err := run(cmd); err != nil {
		return err
	}
	return os.Rename(filepath.Join(staging, tool.name), s.shared("bin", tool.name))
}
