package standby

import (
	"os/exec"

	"github.com/piecewisepoly/piecewise/internal/launch/standby/jupyter"
)

const bash = "bash"

// attachDisplay offers no pipe, as Windows has no FIFOs. Displays then print their text form.
func attachDisplay(*exec.Cmd, string, *jupyter.Output) (finish func() error, err error) {
	return func() error { return nil }, nil
}
