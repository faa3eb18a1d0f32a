//go:build unix

package kerneltest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "gonum.org/v1/gonum/mat" // imported so that it is in the module cache for cells to find
	_ "gonum.org/v1/plot"      // and so is this
)

func TestDeclarationsPersistOnceTheyCompile(t *testing.T) {
	c := start(t)
	c.expect("import m \"math\"\n\nfunc root(xs ...float64) float64 {\n\treturn m.Sqrt(xs[0])\n}\nvar n = flag.Float64(\"n\", 4, \"\")", "ok")
	c.expect("func root() {}\n!true\n%%\nfmt.Printn(1)", "error", "CompileError", "cell[2]:4:5: undefined: fmt.Printn", "fmt.Printn(1)")
	c.expect("%% -n 81\nfmt.Println(root(*n), m.MaxInt8)", "ok", "9 127\n")
	c.expect("const kept = 3\n%%\n\nroot()", "error", "index out of range", "cell[1]:4", "cell[4]:4", "RunError")
	c.expect("func main() { os.Exit(kept) }", "error", "exit status 3")
	c.expect("%reset\n%%\nroot(1)", "error", "undefined: root")
	c.expect("import \"example.com/absent\"\n%%\nabsent.F()", "error", "cell[7]:1", "GoNB")
}

func TestTestCells(t *testing.T) {
	c := start(t)
	c.expect("%test\nfunc TestBad(t *testing.T) {\n\tt.Error(\"wrong\")\n}", "error", "cell[1]:3: wrong", "--- FAIL: TestBad")
	c.expect("func TestGood(t *testing.T) {}\n%test", "ok", "--- PASS: TestGood")
	c.expect("%test", "error", "--- FAIL: TestBad", "--- PASS: TestGood")
}

func TestSurroundingsOfACell(t *testing.T) {
	c := start(t, "INHERITED=yes")
	dir, err := filepath.EvalSymlinks(c.dir)
	must(t, err)
	o := c.expect(`%env GREETING "a b"
%%
dir, _ := filepath.Abs(".")
dir, _ = filepath.EvalSymlinks(dir)
input, err := io.ReadAll(os.Stdin)
fmt.Println(dir, len(input), err, os.Getenv("GREETING"), os.Getenv("INHERITED"))
!echo $GREETING; cat; pwd -P; echo oops >&2; exit 5`, "ok")
	if want := fmt.Sprintf("Set: GREETING=\"a b\"\na b\n%s\n%[1]s 0 <nil> a b yes\n", dir); o.stdout != want || o.stderr != "oops\nexit status 5\n" {
		t.Errorf("got %q and %q, want %q", o.stdout, o.stderr, want)
	}
	c.expect("!touch ran\n%wasm", "error", "%wasm", "GoNB")
	c.expect("!test -e ran || echo refused whole", "ok", "refused whole")
}

func TestDisplays(t *testing.T) {
	c := start(t)
	displays := func(o outcome) (seen []string) {
		for _, msg := range o.broadcasts {
			if strings.HasSuffix(msg.kind, "display_data") {
				seen = append(seen, fmt.Sprint(msg.kind, " ", msg.content["data"], msg.content["transient"]))
			}
		}
		return seen
	}
	got := displays(c.expect(`%%
show.Bundle("bar", map[string]any{"image/png": []byte("PNG")})
for i := range 200 { show.Bundle("", map[string]any{"text/plain": fmt.Sprint(i)}) }`, "ok"))
	want := []string{"display_data map[image/png:UE5H] map[display_id:bar]"}
	for i := range 200 {
		want = append(want, fmt.Sprintf("display_data map[text/plain:%d] map[]", i))
	}
	got = append(got, displays(c.expect("%%\nshow.Bundle(\"bar\", map[string]any{\"text/plain\": \"done\"})\nshow.Widget()", "error", "widgets", "GoNB"))...)
	want = append(want, "update_display_data map[text/plain:done] map[display_id:bar]")
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	c.expect("%%\nos.WriteFile(os.Getenv(\"GONB_PIPE\"), bytes.Repeat([]byte{1}, 1<<20), 0)", "error", "display pipe")
}
