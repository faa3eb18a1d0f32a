package piecewise

import (
	"io/fs"
	"os/exec"
	"strings"
	"testing"
)

const module = "github.com/piecewisepoly/piecewise"

// list prints a line for each package, with the cuda tag, and returns the words of those that are not commands.
func list(t *testing.T, format string) []string {
	t.Helper()
	out, err := exec.Command("go", "list", "-e", "-tags=cuda", "-f",
		`{{if and (ne .Name "main") (ne .ImportPath "`+module+`")}}`+format+`{{end}}`, "./...").Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list printed %q: %v", out, err)
	}
	return strings.Fields(string(out))
}

func TestSourceHoldsEveryFileThatAPackageNeeds(t *testing.T) {
	var format string
	for _, kind := range []string{"GoFiles", "IgnoredGoFiles", "CgoFiles", "CFiles", "HFiles", "SFiles", "EmbedFiles"} {
		format += "{{range ." + kind + "}}{{$.ImportPath}}/{{.}} {{end}}"
	}
	for _, file := range list(t, format) {
		if _, err := fs.Stat(source, strings.TrimPrefix(file, module+"/")); err != nil {
			t.Errorf("the patterns in source.go miss a file: %v", err)
		}
	}
}

func TestCellsDoNotLinkTheSource(t *testing.T) {
	t.Setenv("CGO_ENABLED", "1")
	for _, importer := range list(t, `{{range .Deps}}{{if eq . "`+module+`"}}{{$.ImportPath}}{{end}}{{end}}`+"\n") {
		t.Errorf("%s imports the embedded source, which only a command may", importer)
	}
}
