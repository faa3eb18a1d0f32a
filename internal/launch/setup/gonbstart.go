package setup

import (
	"context"
	_ "embed"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed go.sh
var goWrapper string

// GoNBCommand returns the command that serves a Jupyter connection with GoNB and the library wired in.
func (s *Site) GoNBCommand(ctx context.Context, host Host, connectionFile string) (*exec.Cmd, error) {
	wrapper, err := s.writeGoWrapper(ctx)
	if err != nil {
		return nil, err
	}
	env := []string{prependPath("PATH", filepath.Dir(wrapper), s.shared("bin"))}
	return command(ctx, env, host.GoNB, "--kernel", connectionFile, "--raw_error", "--go_work="+s.Library), nil
}

func (s *Site) writeGoWrapper(ctx context.Context) (string, error) {
	path := s.shared("wrappers", digest(s.Go), "go")
	quoted := "'" + strings.ReplaceAll(s.Go, "'", `'\''`) + "'"
	script := []byte(strings.Replace(goWrapper, "@GO@", quoted, 1))
	return path, s.locked(ctx, "wrapper", func() error { return writeProgram(path, script) })
}
