package ipynb

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed config.py
var config []byte

// Format returns nbconvert's name for the format that a file's extension asks for.
func Format(path string) (string, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".ipynb":
		return "notebook", nil
	case ".html":
		return "html", nil
	}
	return "", fmt.Errorf("the name of the output, %s, must end in .ipynb or .html", path)
}

// Execute runs the notebook at path on the named kernel, and returns it converted to format. It changes no file.
func Execute(nbconvert *exec.Cmd, kernel, path, format string) ([]byte, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "ppoly-run-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	configFile := filepath.Join(dir, "config.py")
	if err := os.WriteFile(configFile, config, 0o666); err != nil {
		return nil, err
	}
	// The result goes through a file because the kernel shares nbconvert's standard output.
	nbconvert.Args = append(nbconvert.Args, "--config", configFile, "--execute", "--ExecutePreprocessor.kernel_name="+kernel,
		"--to", format, "--output-dir", dir, "--output", "result", globEscaper.Replace(absolute))
	var log bytes.Buffer
	nbconvert.Stdout, nbconvert.Stderr = &log, &log
	// An interrupt lets nbconvert shut the kernel down.
	nbconvert.Cancel = func() error { return nbconvert.Process.Signal(os.Interrupt) }
	if err := nbconvert.Run(); err != nil {
		return nil, explain(path, filepath.Join(dir, "cell.json"), strings.TrimSpace(log.String()), err)
	}
	return os.ReadFile(filepath.Join(dir, map[string]string{"notebook": "result.ipynb", "html": "result.html"}[format]))
}

// nbconvert takes its argument as a pattern.
var globEscaper = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

// explain names the cell that config.py recorded, or else quotes nbconvert's log.
func explain(path, recordFile, log string, cause error) error {
	var record struct {
		Number int
		Cell   Cell
	}
	if content, err := os.ReadFile(recordFile); err != nil || json.Unmarshal(content, &record) != nil {
		return fmt.Errorf("%s: nbconvert failed (%w):\n%s", path, cause, log)
	}
	lastLine := log[strings.LastIndexByte(log, '\n')+1:]
	return fmt.Errorf("%s: cell %d failed:\n    %s\n\n%s", path, record.Number,
		strings.ReplaceAll(strings.TrimSpace(string(record.Cell.Source)), "\n", "\n    "),
		cmp.Or(strings.TrimSpace(record.Cell.Printed()), lastLine))
}
