// Package kerneltest drives the kernels through their sockets, as Jupyter does: the standby kernel, and GoNB if it is on PATH.
package kerneltest
