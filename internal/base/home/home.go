// Package home locates the folder that holds the private tools and the kernel cache.
package home

import (
	"fmt"
	"os"
	"path/filepath"
)

// Dir returns PPOLY_HOME as an absolute path, by default "ppoly" in the user's cache folder. It creates nothing.
func Dir() (string, error) {
	if dir := os.Getenv("PPOLY_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder, so set PPOLY_HOME: %w", err)
	}
	return filepath.Join(cache, "ppoly"), nil
}
