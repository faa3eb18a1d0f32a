package cell

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Scope is the declarations that persist from cell to cell. The nil Scope is empty, and a Scope never changes.
type Scope map[key]*declaration

// key is what a later declaration must share with an earlier one to replace it.
type key struct {
	kind kind
	name string
}

type kind int

// A program has its declarations in this order, and by name within a kind.
// That decides the order in which variables are initialised and init functions run.
const (
	importKind kind = iota
	typeKind
	constKind
	varKind
	funcKind
)

type declaration struct {
	text     string // empty for a name that another declaration's text declares
	imported Import
	siblings []key // the variables that are forgotten when this one is replaced
}

// Import is an import that some cell wrote out.
type Import struct {
	Alias, Path string
	text        string
}

// Program is a cell together with the declarations before it.
type Program struct {
	// Scope is what later cells see, if the program compiles.
	Scope Scope
	// Imports are all that cells have written out, whether in use or not.
	Imports []Import
	IsTest  bool
	Args    []string

	body string
}

// Program merges the cell's Go code into the earlier declarations.
func (c *Cell) Program(earlier Scope) (*Program, error) {
	own, err := c.parse(earlier)
	if err != nil {
		return nil, err
	}
	main := "/*line main.go:1:1*/func main() { flag.Parse() }"
	if k := (key{funcKind, "main"}); own[k] != nil {
		main = own[k].text
		delete(own, k)
	}
	p := &Program{Scope: earlier.with(own), IsTest: c.isTest, Args: c.args}
	if p.IsTest && len(p.Args) == 0 {
		p.Args = own.testArgs()
	}
	var body strings.Builder
	for _, k := range p.Scope.sortedKeys() {
		if d := p.Scope[k]; k.kind == importKind {
			p.Imports = append(p.Imports, d.imported)
		} else if d.text != "" {
			body.WriteString(d.text + "\n\n")
		}
	}
	p.body = body.String() + main + "\n"
	return p, nil
}

// Source is the program as a Go file with the given imports.
func (p *Program) Source(imports []Import) []byte {
	source := []byte("package main\n\n")
	for _, imp := range imports {
		source = fmt.Appendf(source, "import %s\n", cmp.Or(imp.text, fmt.Sprintf("%s %q", imp.Alias, imp.Path)))
	}
	return append(source, "\n"+p.body...)
}

func (s Scope) with(newer Scope) Scope {
	merged := Scope{}
	maps.Copy(merged, s)
	for k := range newer {
		if old := s[k]; old != nil {
			for _, sibling := range old.siblings {
				delete(merged, sibling)
			}
		}
	}
	maps.Copy(merged, newer)
	return merged
}

func (s Scope) sortedKeys() []key {
	return slices.SortedFunc(maps.Keys(s), func(a, b key) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name))
	})
}

// testArgs selects the tests that s declares, or all if it has none, and every benchmark if it declares one.
func (s Scope) testArgs() []string {
	args := []string{"-test.v"}
	var patterns []string
	benchmarks := false
	for _, k := range s.sortedKeys() {
		if k.kind != funcKind || strings.Contains(k.name, ".") || k.name == "TestMain" {
			continue
		}
		isBenchmark := strings.HasPrefix(k.name, "Benchmark")
		if isBenchmark || strings.HasPrefix(k.name, "Test") {
			patterns = append(patterns, "^"+k.name+"$")
		}
		benchmarks = benchmarks || isBenchmark
	}
	if benchmarks {
		args = append(args, "-test.bench=.")
	}
	if len(patterns) > 0 {
		args = append(args, "-test.run="+strings.Join(patterns, "|"))
	}
	return args
}
