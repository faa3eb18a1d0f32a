package setup

import (
	"context"
	_ "embed"
	"errors"
)

//go:embed lab_config.py
var labConfig []byte

// By default Lab drops a completion after a second, and gopls needs longer for its first. A user's own setting still wins.
const labDefaults = `{"@jupyterlab/completer-extension:manager": {"providerTimeout": 30000}}`

// configureLab writes our settings for JupyterLab, and returns the assignment that makes it read them.
func (s *Site) configureLab(ctx context.Context) (string, error) {
	return prependPath("JUPYTER_CONFIG_PATH", s.own("etc")), s.locked(ctx, "lab-config", func() error {
		return errors.Join(
			writeFile(s.own("etc", "jupyter_server_config.py"), labConfig),
			writeFile(s.own("etc", "labconfig", "default_setting_overrides.json"), []byte(labDefaults)))
	})
}
