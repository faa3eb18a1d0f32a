package standby

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/piecewisepoly/piecewise/internal/launch/standby/jupyter"
)

var (
	cellPosition = regexp.MustCompile(`^(?:\./)?((cell\[\d+\]):(\d+).*)`)
	// The compiler sometimes adds the position in the generated file, which the user never sees.
	generatedPosition = regexp.MustCompile(`\[(\./)?main(_test)?\.go:[\d:]+\]`)
)

// explain puts each offending line of a cell under the message about it.
func (s *session) explain(name string, err error) error {
	var report []string
	for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
		if strings.HasPrefix(line, "# ") { // the go command's heading
			continue
		}
		line = generatedPosition.ReplaceAllString(line, "")
		at := cellPosition.FindStringSubmatch(line)
		if at == nil {
			report = append(report, line)
			continue
		}
		report = append(report, at[1])
		source := strings.Split(s.cells[at[2]], "\n")
		if n, _ := strconv.Atoi(at[3]); n >= 1 && n <= len(source) {
			report = append(report, "    "+strings.TrimSpace(source[n-1]))
		}
	}
	text := strings.Join(report, "\n")
	if strings.Contains(text, "no required module provides package") || strings.Contains(text, "missing go.sum entry") {
		text += "\nThe standby kernel adds no modules to the library's own. GoNB does: `ppoly doctor` says why it is not in use."
	}
	return &jupyter.Error{Name: name, Text: text}
}
