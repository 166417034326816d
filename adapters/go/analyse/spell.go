package main

import "go/types"

// spell writes a type as code at this node must, if it can: a name may be hidden, private or not imported.
func (at *path) spell(typ types.Type) (string, bool) {
	typ = types.Default(typ)
	return types.TypeString(typ, at.file.qualifier), at.canName(typ)
}

func (file *source) qualifier(pkg *types.Package) string {
	for _, name := range file.scope.Names() {
		if imported, ok := file.scope.Lookup(name).(*types.PkgName); ok && imported.Imported() == pkg {
			return name
		}
	}
	return ""
}

func (at *path) canName(typ types.Type) bool {
	if generic, ok := typ.(interface{ TypeArgs() *types.TypeList }); ok {
		for index := 0; index < generic.TypeArgs().Len(); index++ {
			if !at.canName(generic.TypeArgs().At(index)) {
				return false
			}
		}
	}
	switch typ := typ.(type) {
	case *types.Basic:
		return at.sees(types.Universe.Lookup(typ.Name()))
	case interface{ Obj() *types.TypeName }:
		if prefix := at.file.qualifier(typ.Obj().Pkg()); prefix != "" {
			return typ.Obj().Exported() && at.sees(at.file.scope.Lookup(prefix))
		}
		return at.sees(typ.Obj())
	case *types.Map:
		return at.canName(typ.Key()) && at.canName(typ.Elem())
	case interface{ Elem() types.Type }:
		return at.canName(typ.Elem())
	case *types.Interface:
		return typ.Empty()
	case *types.Struct:
		return typ.NumFields() == 0
	}
	return false
}

func (at *path) sees(object types.Object) bool {
	scope := at.info.Scopes[at.literal.Type].Innermost(at.node.Pos())
	if object == nil || scope == nil {
		return false
	}
	_, found := scope.LookupParent(object.Name(), at.node.Pos())
	return found == object
}
