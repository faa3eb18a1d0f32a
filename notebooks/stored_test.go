package notebooks

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const maxTutorialKiB = 400

// noise is what would tie a stored output to one machine or one run.
var noise = regexp.MustCompile(`/(home|Users|root|tmp|var)/|[A-Z]:\\|\b\d\d:\d\d:\d\d\b|\b\d[\d.]*(ns|µs|ms)\b|\(\d+\.\d+s\)|\(\d+ threads?\)`)

func TestTutorialsAreStoredWithOutputs(t *testing.T) {
	paths, _ := filepath.Glob("*.ipynb")
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			if numbered, _ := filepath.Match("[0-9][0-9]-*", path); !numbered {
				t.Fatal("a tutorial's name starts with its place in the reading order, as in 01-tour.ipynb")
			}
			checkStored(t, path)
			if t.Failed() {
				t.Log("to store the outputs: go run ./scripts/refresh notebooks/" + path)
			}
		})
	}
}

func checkStored(t *testing.T, path string) {
	content, err := os.ReadFile(path)
	must(t, err)
	if len(content) > maxTutorialKiB<<10 {
		t.Errorf("it takes %d KiB, over the limit of %d", len(content)>>10, maxTutorialKiB)
	}
	var file struct {
		Cells []struct {
			Count    int `json:"execution_count"`
			Metadata struct{ Tags []string }
		}
	}
	must(t, json.Unmarshal(content, &file))

	cells, wants := read(t, path)
	var executed, pictures int
	for i, cell := range cells {
		if cell.Type != "code" {
			continue
		}
		if executed++; file.Cells[i].Count != executed {
			t.Fatalf("cell %d was not executed in its turn", i+1)
		}
		tags := file.Cells[i].Metadata.Tags
		if slices.Contains(tags, "varies") {
			continue
		}
		if len(cell.Outputs) == 0 && showCall.MatchString(string(cell.Source)) {
			t.Errorf("cell %d has no stored display", i+1)
		}
		for _, text := range absent(cell.Printed(), wants[i].Prints) {
			t.Errorf("cell %d: the stored output lacks %q", i+1, text)
		}
		if found := noise.FindString(cell.Printed()); found != "" && !slices.Contains(tags, "measured") {
			t.Errorf(`cell %d: %q depends on the machine or the run; leave it out, or tag the cell "varies" or "measured"`, i+1, found)
		}
		for _, out := range cell.Outputs {
			if out.Data["image/png"] != "" {
				pictures++
			}
			if out.Data["image/svg+xml"] != "" || strings.Contains(string(out.Data["text/html"]), "<img") {
				t.Errorf("cell %d stores a picture in a form other than PNG", i+1)
			}
		}
	}
	if pictures == 0 {
		t.Error("it stores no picture")
	}
}
