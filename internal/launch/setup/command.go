package setup

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// command prepares a program with env added to this process's environment.
func command(ctx context.Context, env []string, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// output runs cmd and returns what it printed. An error quotes the last lines of that.
func output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		lines := strings.Split(strings.TrimSpace(stdout.String()+"\n"+stderr.String()), "\n")
		complaint := strings.Join(lines[max(0, len(lines)-8):], "\n")
		return "", fmt.Errorf("%s: %s (%w)", filepath.Base(cmd.Path), complaint, err)
	}
	return strings.TrimSpace(stdout.String()), nil
}

func run(cmd *exec.Cmd) error {
	_, err := output(cmd)
	return err
}

// oneLine flattens an error for a banner.
func oneLine(err error) string {
	return strings.Join(strings.Fields(err.Error()), " ")
}

// withProgress runs a step that may take long. If it does, its name is printed, and repeated while it lasts.
func (s *Site) withProgress(what string, step func() error) error {
	start, done := time.Now(), make(chan error)
	go func() { done <- step() }()
	select {
	case err := <-done:
		return err
	case <-time.After(2 * time.Second):
		s.say("%s...", what)
	}
	for {
		select {
		case err := <-done:
			return err
		case <-time.After(15 * time.Second):
			s.say("still %s (%s)...", what, time.Since(start).Round(time.Second))
		}
	}
}

// prependPath returns the assignment that puts dirs at the front of a list such as PATH.
func prependPath(name string, dirs ...string) string {
	return name + "=" + strings.Join(append(dirs, filepath.SplitList(os.Getenv(name))...), string(os.PathListSeparator))
}
