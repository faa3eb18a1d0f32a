package notebooks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/piecewisepoly/piecewise/internal/launch/ipynb"
)

// expectations are what a cell declares under "ppoly" in its metadata.
type expectations struct {
	Displays *int     // how many displays arrive; by default, at least one if the cell calls display.Show
	Types    []string // MIME types, each in some display
	Holds    []string // texts, each in some display, in any of its forms
	Prints   []string // texts in the cell's output as plain text
	Stderr   bool     // the cell may write to standard error
	Fails    []string // the notebook stops at this cell, with these texts in its output
}

func expectationsOf(cell ipynb.Cell) (want expectations, err error) {
	if declared, ok := cell.Metadata["ppoly"]; ok {
		decoder := json.NewDecoder(bytes.NewReader(declared))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(&want)
	}
	return want, err
}

var (
	testFunction = regexp.MustCompile(`(?m)^func ((?:Test|Example)(?:[^a-z(]\w*)?)\(`)
	showCall     = regexp.MustCompile(`(?m)^\s*display\.Show\(`)
)

func assertsSomething(cell ipynb.Cell) bool {
	return cell.Type == "code" && (cell.Metadata["ppoly"] != nil || testFunction.MatchString(string(cell.Source)))
}

// complaints lists what is wrong with an executed cell, including all that leaves nbconvert's exit code at 0.
func complaints(cell ipynb.Cell, want expectations) (found []string) {
	complain := func(format string, args ...any) { found = append(found, fmt.Sprintf(format, args...)) }
	var displays int
	var shown strings.Builder
	types := map[string]bool{}
	for _, out := range cell.Outputs {
		switch {
		case out.Type == "error":
			complain("an error: %s", out.Error)
		case out.Stream == "stderr" && !want.Stderr:
			// This is all that GoNB does about a failing !command or a misspelt magic.
			complain("text on standard error: %s", out.Text)
		case out.Type == "display_data":
			displays++
			if out.Data["text/plain"] == "" {
				complain("display %d has no text form", displays)
			}
			for mime, content := range out.Data {
				types[mime] = types[mime] || content != ""
				shown.WriteString(string(content))
			}
		}
	}

	if want.Displays != nil && displays != *want.Displays {
		complain("%d displays arrived, not %d", displays, *want.Displays)
	} else if want.Displays == nil && displays == 0 && showCall.MatchString(string(cell.Source)) {
		complain("no display arrived")
	}
	for _, mime := range want.Types {
		if !types[mime] {
			complain("no display is %s", mime)
		}
	}
	for _, text := range absent(shown.String(), want.Holds) {
		complain("no display holds %q", text)
	}
	for _, text := range absent(cell.Printed(), want.Prints) {
		complain("%q was not printed", text)
	}
	// GoNB runs no test without %test, and no Example beside a Test.
	for _, match := range testFunction.FindAllStringSubmatch(string(cell.Source), -1) {
		if !strings.Contains(cell.Printed(), "--- PASS: "+match[1]+" ") {
			complain("%s did not run and pass", match[1])
		}
	}
	return found
}

// absent returns the parts that text lacks.
func absent(text string, parts []string) []string {
	return slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return strings.Contains(text, part) })
}
