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
	wrapper, err := s.writeGoWrapper()
	if err != nil {
		return nil, err
	}
	env := []string{prependPath("PATH", filepath.Dir(wrapper), s.shared("bin"))}
	return command(ctx, env, host.GoNB, "--kernel", connectionFile, "--raw_error", "--go_work="+s.Library), nil
}

func (s *Site) writeGoWrapper() (string, error) {
	path := s.shared("wrappers", digest(s.Go), "go")
	quoted := "'" + strings.ReplaceAll(s.Go, "'", `'\''`) + "'"
	return path, writeProgram(path, []byte(strings.Replace(goWrapper, "@GO@", quoted, 1)))
}
