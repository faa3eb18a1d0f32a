// Package autoimport finds the packages that Go code names without importing, as goimports would.
// It searches only the trees that it is given, where goimports walks the whole module cache on every run.
package autoimport

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/imports"
)

// Resolver maps package names to import paths. It is not safe for concurrent use.
type Resolver struct {
	unscanned []Root
	byName    map[string][]*folder
	byPath    map[string]*folder
}

// New returns a Resolver over the given trees. A tree that is not on disk yet is picked up once it is.
func New(roots []Root) *Resolver {
	return &Resolver{unscanned: roots, byName: map[string][]*folder{}, byPath: map[string]*folder{}}
}

// References lists, for each undeclared name x that the source uses as x.Y, the exported names Y in order.
func References(source []byte) (map[string][]string, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	if err != nil {
		return nil, err
	}
	refs := map[string][]string{}
	for node := range ast.Preorder(file) {
		if sel, ok := node.(*ast.SelectorExpr); ok && sel.Sel.IsExported() {
			// The parser's own scoping is what goimports goes by.
			if x, ok := sel.X.(*ast.Ident); ok && x.Obj == nil {
				refs[x.Name] = append(refs[x.Name], sel.Sel.Name)
			}
		}
	}
	for name, symbols := range refs {
		slices.Sort(symbols)
		refs[name] = slices.Compact(symbols)
	}
	return refs, nil
}

// Name is the name of the package at an import path.
func (r *Resolver) Name(importPath string) string {
	r.scan()
	if f := r.byPath[importPath]; f != nil {
		if f.load(); f.name != "" {
			return f.name
		}
	}
	return assumedName(importPath)
}

// Find returns the path of the package called name that exports all the symbols, the standard library coming first.
// Failing that it returns the namesake that lacks the fewest, so that the compiler names the misspelt symbol,
// and failing that "". Two packages that fit equally are an error, as goimports might choose either.
func (r *Resolver) Find(name string, symbols []string) (string, error) {
	r.scan()
	var standard, others []string
	nearest, fewest := "", len(symbols)+1
	for _, f := range r.byName[name] {
		if f.load(); f.name != name {
			continue
		}
		lacking := len(slices.DeleteFunc(slices.Clone(symbols), func(s string) bool { return f.exports[s] }))
		switch {
		case lacking == 0 && f.standard:
			standard = append(standard, f.importPath)
		case lacking == 0:
			others = append(others, f.importPath)
		case lacking < fewest:
			nearest, fewest = f.importPath, lacking
		}
	}
	fits := standard
	if len(fits) == 0 {
		fits = others
	}
	switch {
	case len(fits) == 0:
		return nearest, nil
	case len(fits) == 1:
		return fits[0], nil
	case name == "rand" && len(standard) > 0: // the one tie that goimports has a rule for
		return askGoimports(r.byPath[fits[0]], symbols)
	}
	return "", fmt.Errorf("%s.%s could be from %s: import the one you mean", name, symbols[0], strings.Join(fits, " or "))
}

// askGoimports chooses among standard namesakes, which goimports does from its tables, with no search.
func askGoimports(namesake *folder, symbols []string) (string, error) {
	source := []byte("package main\n")
	for _, symbol := range symbols {
		source = fmt.Appendf(source, "var _ = %s.%s\n", namesake.name, symbol)
	}
	// Goimports copies the imports of a file's neighbours, so the file is placed where it has none.
	fixed, err := imports.Process(filepath.Join(namesake.dir, "nowhere", "main.go"), source, nil)
	if err != nil {
		return "", err
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", fixed, parser.ImportsOnly)
	if err != nil || len(file.Imports) == 0 {
		return "", err
	}
	return strconv.Unquote(file.Imports[0].Path.Value)
}
