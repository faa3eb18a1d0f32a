package standby

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/launch/proc"
	"github.com/piecewisepoly/piecewise/internal/launch/standby/cell"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportsResolveInTheRealLibrary(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	library, err := filepath.Abs("../../..")
	must(t, err)
	var processes proc.Group
	defer processes.Kill()
	w, err := newWorkspace(t.Context(), t.TempDir(), library, &processes)
	must(t, err)
	const self = "github.com/piecewisepoly/piecewise/"
	for code, want := range map[string]string{
		"%%\ndisplay.Show(ppoly.BSpline(2), math.Pi)":            self + "display flag math " + self + "ppoly",
		"func main() { mat.NewDense(); plot.New() }":             "gonum.org/v1/gonum/mat gonum.org/v1/plot",
		"func main() { _ = draw.Canvas{} }":                      "gonum.org/v1/plot/vg/draw",
		"func main() { _ = draw.Over }":                          "image/draw",
		"func main() { rand.Float64() }":                         "math/rand/v2",
		"func main() { rand.New(rand.NewSource(1)) }":            "math/rand",
		"import \"math/rand\"\nfunc main() { rand.Float64() }":   "math/rand",
		"import (\"os\"; _ \"image/png\")\nfunc main() {}":       "image/png",
		"func main() { var mat struct{ X int }; print(mat.X) }":  "",
		"func main() { pipe.Send(); nothing.Known(); os.small }": "",
	} {
		c, err := cell.Split("cell", code)
		must(t, err)
		program, err := c.Program(nil)
		must(t, err)
		imports, err := w.imports(program)
		must(t, err)
		var paths []string
		for _, imp := range imports {
			paths = append(paths, imp.Path)
		}
		if got := strings.Join(paths, " "); got != want {
			t.Errorf("%q imports %q, want %q", code, got, want)
		}
	}
	if path, err := w.resolver.Find("template", []string{"New"}); err == nil {
		t.Errorf("template.New is in two packages, yet resolved to %s", path)
	}
}
