package front

import (
	"fmt"
	"regexp"
	"strings"

	cells "github.com/piecewisepoly/piecewise/internal/launch/standby/cell"
)

// interruptedEnv names a file that exists once the running cell has been interrupted.
const interruptedEnv = "PPOLY_INTERRUPTED"

var (
	cellMagic    = regexp.MustCompile(`^%%\w`) // such as %%bash, after which nothing is a command
	shellCommand = regexp.MustCompile(`^(!\s*\*?)\s*\S`)
)

// guardCommands makes a cell's !commands do nothing after an interrupt. GoNB would go on to the next one.
// It refuses a cell in which GoNB would take part of a string for a command.
func guardCommands(code string) (string, error) {
	if cellMagic.MatchString(code) {
		return code, nil
	}
	if line, err := cells.QuotedCommand(code); err != nil {
		return "", fmt.Errorf("line %d: %w", line, err)
	}
	lines := strings.Split(code, "\n")
	first := true
	for i, line := range lines {
		match := shellCommand.FindStringSubmatch(line)
		if match == nil || i > 0 && strings.HasSuffix(lines[i-1], `\`) {
			continue
		}
		if !first {
			lines[i] = match[1] + `test -e "$` + interruptedEnv + `" && exit; ` + line[len(match[1]):]
		}
		first = false
	}
	return strings.Join(lines, "\n"), nil
}
