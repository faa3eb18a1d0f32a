package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Package notebooks tests the commands with real Jupyter. These mistakes are refused before any set-up.
func TestMistakesAreRefusedAtOnce(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("PPOLY_HOME", filepath.Join(dir, "home"))
	t.Setenv("PATH", "")
	for name, content := range map[string]string{
		"good.ipynb": `{"nbformat": 4, "cells": []}`, "cut.ipynb": `{"nbformat": 4, "cel`, "other.json": `{}`,
	} {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range []struct {
		args, want string
		usage      bool
	}{
		{"", "no command", true},
		{"labs", `unknown command "labs"`, true},
		{"lab a b", `unexpected argument "b"`, true},
		{"lab --port=1", "-port", true},
		{"doctor now", `unexpected argument "now"`, true},
		{"run", "no file", true},
		{"run good.ipynb -o out.pdf", ".ipynb or .html", true},
		{"run -o missing/out.html good.ipynb", "cannot write missing/out.html", false},
		{"run absent.ipynb", "absent.ipynb", false},
		{"run cut.ipynb", "cut.ipynb is not a notebook", false},
		{"run other.json", "other.json is not a notebook", false},
		{"run good.ipynb -o out.html", "Go, which must be installed", false},
	} {
		err := dispatch(strings.Fields(test.args))
		if err == nil || !strings.Contains(err.Error(), test.want) || errors.As(err, new(usageError)) != test.usage {
			t.Errorf("ppoly %s: got %v, want an error with %q (usage: %t)", test.args, err, test.want, test.usage)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 3 {
		t.Errorf("files were left behind: %v", entries)
	}
}

func TestLabListensOnLoopbackUnlessToldOtherwise(t *testing.T) {
	for user, want := range map[string]bool{"": true, "--port 9000": true, "--ip ::1": false, "--ServerApp.ip=::1": false} {
		flags := labFlags("folder", "01-tour.ipynb", strings.Fields(user))
		if slices.Contains(flags, "--ServerApp.ip=127.0.0.1") != want || !strings.HasPrefix(strings.Join(flags, " "), user) {
			t.Errorf("with %q, Jupyter gets %q", user, flags)
		}
	}
}
