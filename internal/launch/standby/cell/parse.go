package cell

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// reader files the declarations of one cell under the keys that GoNB gives them.
type reader struct {
	cell    *Cell
	source  string
	files   *token.FileSet
	earlier Scope
	found   Scope
	errs    []error
}

func (c *Cell) parse(earlier Scope) (Scope, error) {
	r := &reader{
		cell: c, files: token.NewFileSet(), earlier: earlier, found: Scope{},
		source: "package main\n//line " + c.name + ":1:1\n" + c.source + "\n",
	}
	file, err := parser.ParseFile(r.files, "", r.source, parser.ParseComments|parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		// Later errors mostly follow from the first.
		first := list[0]
		if strings.HasPrefix(first.Msg, "expected declaration") {
			first.Msg += " (statements go after a line with %%)"
		}
		return nil, first
	} else if err != nil {
		return nil, err
	}
	var variables []*ast.ValueSpec
	for _, node := range file.Decls {
		switch node := node.(type) {
		case *ast.FuncDecl:
			r.function(node)
		case *ast.GenDecl:
			if node.Tok == token.CONST {
				r.constants(node)
				continue
			}
			for _, spec := range node.Specs {
				switch spec := spec.(type) {
				case *ast.ImportSpec:
					r.importSpec(spec)
				case *ast.TypeSpec:
					r.add(key{typeKind, spec.Name.Name}, spec, &declaration{text: "type " + r.quote(spec)})
				case *ast.ValueSpec:
					variables = append(variables, spec)
				}
			}
		}
	}
	for _, spec := range variables { // last, as they ask which names are types
		r.variables(spec)
	}
	return r.found, errors.Join(r.errs...)
}

func (r *reader) fail(node ast.Node, err error) {
	r.errs = append(r.errs, r.cell.errorAt(r.files.Position(node.Pos()).Line, err))
}

func (r *reader) add(k key, node ast.Node, d *declaration) {
	if r.found[k] != nil {
		r.fail(node, fmt.Errorf("this cell has two declarations that GoNB files under %q, and it would keep only the last", k.name))
	}
	r.found[k] = d
}

func (r *reader) text(from, to token.Pos) string {
	file := r.files.File(from)
	return r.source[file.Offset(from):file.Offset(to)]
}

// mark is a line directive, by which the compiler and tracebacks place what follows it in the cell.
func (r *reader) mark(pos token.Pos) string {
	at := r.files.Position(pos)
	return fmt.Sprintf("/*line %s:%d:%d*/", r.cell.name, at.Line, max(at.Column, 1))
}

func (r *reader) quote(node ast.Node) string {
	return r.mark(node.Pos()) + r.text(node.Pos(), node.End())
}

var lastWord = regexp.MustCompile(`\w*$`)

func (r *reader) importSpec(spec *ast.ImportSpec) {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	imp := Import{Path: path, text: r.quote(spec)}
	name := lastWord.FindString(path)
	if spec.Name != nil {
		imp.Alias, name = spec.Name.Name, spec.Name.Name
	}
	switch {
	case imp.Alias == ".":
		r.fail(spec, needsGoNB("dot imports"))
	case path == "C":
		r.fail(spec, needsGoNB("cgo"))
	default:
		r.add(key{importKind, name}, spec, &declaration{imported: imp})
	}
}

func (r *reader) function(fn *ast.FuncDecl) {
	name, text := fn.Name.Name, r.quote(fn)
	if fn.Recv != nil && len(fn.Recv.List) > 0 {
		// GoNB does not tell generic value receivers apart.
		receiver := "(generic)"
		switch typ := fn.Recv.List[0].Type.(type) {
		case *ast.Ident:
			receiver = typ.Name
		case *ast.StarExpr:
			receiver = r.text(typ.X.Pos(), typ.X.End())
		}
		name = receiver + "." + name
	} else if strings.HasPrefix(name, "init_") {
		text = r.mark(fn.Pos()) + "func init" + r.mark(fn.Name.End()) + r.text(fn.Name.End(), fn.End())
	}
	if fn.Doc != nil {
		for _, comment := range slices.Backward(fn.Doc.List) {
			if strings.HasPrefix(comment.Text, "//go:") {
				text = comment.Text + "\n" + text
			}
		}
	}
	r.add(key{funcKind, name}, fn, &declaration{text: text})
}

// constants keeps a block whole, under its first name. Its other names only displace what they named before.
func (r *reader) constants(block *ast.GenDecl) {
	var names []*ast.Ident
	counts := false
	ast.Inspect(block, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ValueSpec:
			counts = counts || len(node.Values) == 0
		case *ast.Ident:
			counts = counts || node.Name == "iota"
		}
		return true
	})
	for _, spec := range block.Specs {
		names = append(names, spec.(*ast.ValueSpec).Names...)
	}
	if counts && len(names) > len(block.Specs) {
		r.fail(block, errors.New("GoNB gives each constant a line of its own, which changes iota and repeated values: write one constant a line"))
	}
	for i, name := range names {
		k := key{constKind, name.Name}
		switch held := r.found[k]; {
		case i == 0:
			r.add(k, name, &declaration{text: r.quote(block)})
		case name.Name != "_" || held == nil || held.text != "":
			r.add(k, name, &declaration{})
		}
	}
}

func (r *reader) variables(spec *ast.ValueSpec) {
	// Names that share one value are replaced together. Any others are separate declarations.
	if len(spec.Values) == 1 {
		r.variable(spec.Names, spec.Values[0], r.quote(spec))
		return
	}
	if len(spec.Values) != 0 && len(spec.Values) != len(spec.Names) {
		r.fail(spec, fmt.Errorf("assignment mismatch: %d variables but %d values", len(spec.Names), len(spec.Values)))
		return
	}
	for i, name := range spec.Names {
		text := r.quote(name)
		if spec.Type != nil {
			text += " " + r.quote(spec.Type)
		}
		var value ast.Expr
		if len(spec.Values) > 0 {
			value = spec.Values[i]
			text += " = " + r.quote(value)
		}
		r.variable(spec.Names[i:i+1], value, text)
	}
}

func (r *reader) variable(names []*ast.Ident, value ast.Expr, text string) {
	named := slices.ContainsFunc(names, func(name *ast.Ident) bool { return name.Name != "_" })
	if !named && value != nil && r.callsFunction(value) {
		r.fail(value, errors.New("GoNB evaluates a variable named _ twice: name it, or make the call in a func init_name()"))
	}
	keys := make([]key, len(names))
	for i, name := range names {
		keys[i] = key{varKind, name.Name}
		if name.Name == "_" { // never replaced
			keys[i].name = fmt.Sprintf("_~%s~%09d", r.cell.name, name.Pos())
		}
		d := &declaration{siblings: keys}
		if i == 0 {
			d.text = "var " + text
		}
		r.add(keys[i], name, d)
	}
}

// callsFunction tells whether evaluating an expression may do more than convert and allocate.
func (r *reader) callsFunction(value ast.Expr) bool {
	calls := false
	ast.Inspect(value, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && !r.isConversion(call.Fun) {
			calls = true
		}
		_, isLiteral := node.(*ast.FuncLit)
		return !isLiteral
	})
	return calls
}

func (r *reader) isConversion(callee ast.Expr) bool {
	switch callee := ast.Unparen(callee).(type) {
	case *ast.Ident:
		k := key{typeKind, callee.Name}
		return callee.Name == "new" || callee.Name == "make" || r.found[k] != nil || r.earlier[k] != nil
	case *ast.IndexExpr:
		return r.isConversion(callee.X)
	case *ast.IndexListExpr:
		return r.isConversion(callee.X)
	case *ast.StarExpr, *ast.ArrayType, *ast.MapType:
		return true
	}
	return false
}
