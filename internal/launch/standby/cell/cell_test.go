package cell

import (
	"go/format"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// last merges the cells in turn, and returns the last one's program.
func last(cells ...string) (*Program, error) {
	program := &Program{}
	for i, text := range cells {
		c, err := Split(string(rune('a'+i)), text)
		if err != nil {
			return nil, err
		}
		if program, err = c.Program(program.Scope); err != nil {
			return nil, err
		}
	}
	return program, nil
}

func TestCommands(t *testing.T) {
	for text, want := range map[string][]Command{
		"! ls  -l":                      {Shell{"ls  -l"}},
		"!echo a \\\n  b\\\nc\n%reset":  {Shell{"echo a    b c"}, Reset{}},
		"!echo a\\":                     {Shell{"echo a "}},
		"!echo `date /*\n!echo é":       {Shell{"echo `date /*"}, Shell{"echo é"}},
		"%env AB=c=d\n%env X \"\"":      {Env{"AB", "c=d"}, Env{"X", ""}},
		`%env AB="a \"b\"\t\n\\"c\n`:    {Env{"AB", "a \"b\"\t\n\\c\\n"}},
		"\n \t\n% env\tA \\\n B\n\n   ": {Env{"A", "B"}},
	} {
		c, err := Split("a", text)
		if err != nil || !reflect.DeepEqual(c.Commands, want) || c.HasCode {
			t.Errorf("%q: got %+v, %v; want only %q", text, c, err, want)
		}
	}
}

func TestWhatCountsAsCode(t *testing.T) {
	for text, want := range map[string]bool{
		"": false, "%%": false, "%%\n\n": false, "%test": true, "// note": true, " !indented": true, "!": true,
		"var s = \"`\" // `\n!ls": true, "var s = `\n %d\n`\n!ls": true,
	} {
		if c, err := Split("a", text); err != nil || c.HasCode != want {
			t.Errorf("%q: got %+v, %v; want HasCode %v", text, c, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"\n%ls":                             `a:2: .*"%ls".*GoNB`,
		"%%bash\nls":                        `a:1: .*%%bash.*GoNB`,
		"%main":                             `%main.*GoNB`,
		"% %":                               `GoNB`,
		"%reset go.mod":                     `go.mod.*GoNB`,
		"!*ls":                              `!\*.*GoNB`,
		"//gonb:%%":                         `//gonb:.*GoNB`,
		"! ":                                `empty`,
		"%env X=1":                          `two letters`,
		"%env AB a b":                       `quotes`,
		`%env AB "a`:                        `not closed`,
		"%env AB é":                         `ASCII`,
		"%%\n%%":                            `a:2: .*only one`,
		"!echo \\\n%% x":                    `continued`,
		"var s = `\n%d\n`":                  `a:2: .*string or comment`,
		"/* a\n\n!b */":                     `a:3: .*string or comment`,
		"%%\npackages := 1":                 `a:2: .*"package"`,
		"var s = `\npackage main\n`":        `a:2: .*"package"`,
		`import . "math"`:                   `dot imports.*GoNB`,
		`import "C"`:                        `cgo.*GoNB`,
		"func init() {}\nfunc init() {}":    `a:2: .*"init"`,
		"func main() {}\n%%":                `a:2: .*"main"`,
		`import (_ "embed"; _ "image/png")`: `"_"`,
		"const (_ = iota; A; _; B)":         `"_"`,
		"const (A, B = iota, iota)":         `one constant a line`,
		"const (A, B = 1, 2; C, D)":         `one constant a line`,
		"var _ = fmt.Sprint()":              `twice`,
		"var a, _ = 1, f()":                 `twice`,
		"var a, b, c = 1, 2":                `mismatch`,
		"!ls\n\nx := 1":                     `a:3:1: .*after a line with %%`,
		"%% -a \\\n -b\nx := )":             `a:3:6: `,
	} {
		if _, err := last(text); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

// The expectations are GoNB v0.11.4's behaviour. A | parts cells.
func TestMerging(t *testing.T) {
	marks := regexp.MustCompile(`/\*line .*?\*/|func main\(\) \{ flag.Parse\(\) \}|^package main`)
	for cells, want := range map[string]string{
		"func f() {}|func f(int) {}":                           "func f(int) {}",
		"func main() { a() }|%%\nb()|package main":             "",
		"var z = 1; var a, m = 2, 3|var a int":                 "var a int var m = 3 var z = 1",
		"var f, err = a()|var g, err = b()":                    "var g, err = b()",
		"var _, n = a()|var _, n = b()":                        "var _, n = b()",
		"type T int; var _ I = T(0)|var _ I = (*T)(nil)":       "type T int var _ I = T(0) var _ I = (*T)(nil)",
		"const (A = iota; B)|const A = 5":                      "const A = 5",
		"const (A = iota; B)|const (C = iota; A)":              "const (C = iota; A)",
		"const (A = iota; B)|const B = 5":                      "const (A = iota; B) const B = 5",
		"const (_ = iota; A)|const (_ = iota; B)":              "const (_ = iota; B)",
		"const (A = iota; _; _; B)":                            "const (A = iota; _; _; B)",
		"func (T) M() {}; func (U) M() {}|func (*T) M() {}":    "func (*T) M() {} func (U) M() {}",
		"func (*L[E]) M() {}|func (*S[E]) M() {}":              "func (*L[E]) M() {} func (*S[E]) M() {}",
		"func (L[E]) M() {}|func (S[E]) M() {}":                "func (S[E]) M() {}",
		"func init_b() {b()}; func init() {1()}|func init(){}": "func init(){} func init() {b()}",
		"//go:noinline\nfunc f() {}":                           "//go:noinline func f() {}",
		"type (B int; A[E any] []E)|type B = string":           "type A[E any] []E type B = string",
		`import (m "math"; "a/rand")|import (m "os"; "rand")`:  `import m "os" import "rand"`,
	} {
		program, err := last(strings.Split(cells, "|")...)
		if err != nil {
			t.Errorf("%q: %v", cells, err)
			continue
		}
		source := program.Source(program.Imports)
		if _, err := format.Source(source); err != nil {
			t.Errorf("%q: %v in\n%s", cells, err, source)
		}
		if got := strings.Join(strings.Fields(marks.ReplaceAllString(string(source), "")), " "); got != want {
			t.Errorf("%q: got %q, want %q", cells, got, want)
		}
	}
}

func TestMergingLeavesTheEarlierScopeAlone(t *testing.T) {
	earlier, _ := last("var a, b = f()")
	c, _ := Split("b", "var b = 1")
	if _, err := c.Program(earlier.Scope); err != nil || len(earlier.Scope) != 2 {
		t.Errorf("got %v, %v", earlier.Scope, err)
	}
}

func TestArguments(t *testing.T) {
	for text, want := range map[string][]string{
		"%% -n \"a b\"\nf()":                      {"-n", "a b"},
		"%test":                                   {"-test.v"},
		"%test -test.short\nfunc TestA()":         {"-test.short"},
		"%test -test.short\n%%":                   {"-test.v"},
		"%test\nfunc TestB(); func TestA()":       {"-test.v", "-test.run=^TestA$|^TestB$"},
		"%test\nfunc BenchmarkA()":                {"-test.v", "-test.bench=.", "-test.run=^BenchmarkA$"},
		"%test\nfunc TestMain(); func (Test) M()": {"-test.v"},
	} {
		if program, err := last("func TestEarlier()", text); err != nil || !slices.Equal(program.Args, want) {
			t.Errorf("%q: got %+v, %v; want %q", text, program, err, want)
		}
	}
}
