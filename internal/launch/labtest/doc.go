// Package labtest holds a test that drives JupyterLab, started by "ppoly lab", in headless Chromium on Linux.
package labtest
