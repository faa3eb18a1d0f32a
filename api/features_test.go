package api_test

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// features lists what a program can rely on in a package, so that a compatible change only adds lines.
func features(pkg *types.Package) []string {
	l := lister{pkg: pkg, listed: map[*types.TypeName]bool{}}
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			l.object(object)
		}
	}
	for i := 0; i < len(l.hidden); i++ {
		l.members(l.spell(l.hidden[i].Type()), l.hidden[i].Type())
	}
	slices.Sort(l.lines)
	return l.lines
}

type lister struct {
	pkg   *types.Package
	lines []string
	// hidden holds the unexported and internal types that the API mentions, whose exported members programs can use.
	hidden []*types.TypeName
	listed map[*types.TypeName]bool
}

func (l *lister) add(format string, args ...any) {
	l.lines = append(l.lines, fmt.Sprintf(format, args...))
}

func (l *lister) object(object types.Object) {
	name, typ := object.Name(), object.Type()
	switch object := object.(type) {
	case *types.Const:
		l.add("const %s %s = %s", name, l.spell(typ), object.Val().ExactString())
	case *types.Var:
		l.add("var %s %s", name, l.spell(typ))
	case *types.Func:
		l.add("func %s%s", name, l.signature(object.Signature()))
	case *types.TypeName:
		if object.IsAlias() {
			l.add("type %s = %s", name, l.spell(typ))
		} else {
			l.members(name+l.typeParameters(typ.(*types.Named).TypeParams()), typ)
		}
	}
}

func (l *lister) members(name string, typ types.Type) {
	var methods []string
	sealed := false
	ofValue := types.NewMethodSet(typ)
	all := types.NewMethodSet(types.NewPointer(typ))
	if types.IsInterface(typ) {
		all = ofValue
	}
	for selection := range all.Methods() {
		method, receiver := selection.Obj(), "*"+name
		if !method.Exported() {
			sealed = true
			continue
		}
		if ofValue.Lookup(nil, method.Name()) != nil {
			receiver = name
		}
		methods = append(methods, method.Name())
		l.add("method (%s) %s%s", receiver, method.Name(), l.signature(selection.Type().(*types.Signature)))
	}
	switch underlying := typ.Underlying().(type) {
	case *types.Struct:
		l.add("type %s struct", name)
		if types.Comparable(typ) {
			l.add("type %s struct, comparable", name)
		}
		l.fields(name, underlying)
	case *types.Interface:
		switch {
		case !underlying.IsMethodSet():
			l.add("type %s %s", name, l.spell(underlying))
		case sealed:
			l.add("type %s interface, sealed", name)
		default: // a further method would break the types that implement it
			l.add("type %s interface { %s }", name, strings.Join(methods, ", "))
		}
	default:
		l.add("type %s %s", name, l.spell(underlying))
	}
}

func (l *lister) fields(name string, of *types.Struct) {
	for field := range of.Fields() {
		if field.Exported() {
			l.add("field %s.%s %s", name, field.Name(), l.spell(field.Type()))
		}
		if promoted, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() {
			l.fields(name, promoted)
		}
	}
}

// spell writes a type without the names of parameters, which may change.
func (l *lister) spell(typ types.Type) string {
	switch typ := types.Unalias(typ).(type) {
	case *types.Signature:
		return "func" + l.signature(typ)
	case *types.Pointer:
		return "*" + l.spell(typ.Elem())
	case *types.Slice:
		return "[]" + l.spell(typ.Elem())
	case *types.Map:
		return "map[" + l.spell(typ.Key()) + "]" + l.spell(typ.Elem())
	case *types.Interface:
		if typ.Empty() {
			return "any"
		}
	case *types.Named:
		name := typ.Obj()
		if name.Pkg() != nil && (!name.Exported() || isInternal(name.Pkg().Path())) && !l.listed[name] {
			l.listed[name], l.hidden = true, append(l.hidden, name)
		}
	}
	return types.TypeString(types.Unalias(typ), func(other *types.Package) string {
		if other == l.pkg {
			return ""
		}
		return strings.TrimPrefix(other.Path(), module+"/")
	})
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

func (l *lister) signature(sig *types.Signature) string {
	spellAll := func(tuple *types.Tuple) (spelt []string) {
		for v := range tuple.Variables() {
			spelt = append(spelt, l.spell(v.Type()))
		}
		return spelt
	}
	parameters, results := spellAll(sig.Params()), strings.Join(spellAll(sig.Results()), ", ")
	if last := len(parameters) - 1; sig.Variadic() {
		parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
	}
	if sig.Results().Len() > 1 {
		results = "(" + results + ")"
	}
	return strings.TrimSpace(l.typeParameters(sig.TypeParams()) + "(" + strings.Join(parameters, ", ") + ") " + results)
}

func (l *lister) typeParameters(list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	var spelt []string
	for parameter := range list.TypeParams() {
		spelt = append(spelt, parameter.Obj().Name()+" "+l.spell(parameter.Constraint()))
	}
	return "[" + strings.Join(spelt, ", ") + "]"
}
