package main

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
)

// A piece is a function, or a declaration of variables or constants. It is checked alone, as a function literal.
type piece struct {
	span
	file *source
	// The literal is the piece's text between these.
	opening, closing string
	// In a nameless copy, this takes the place of the literal's "func".
	heading string
	// The literal sees the names that are in scope here.
	place    token.Pos
	receiver []*ast.Ident
	original *version
}

// A version is a piece that type-checks, with or without a mutant.
type version struct {
	*piece
	text    string
	literal *ast.FuncLit
	info    types.Info
}

// Only cgo knows the types of these.
var cgoName = regexp.MustCompile(`\bC\.`)

func (file *source) cutIntoPieces() {
	add := func(start, end token.Pos, part piece) {
		part.file, part.span = file, span{file.offset(start), file.offset(end)}
		if !file.importsC() || !cgoName.MatchString(file.text[part.Start:part.End]) {
			file.pieces = append(file.pieces, &part)
		}
	}
	for _, declaration := range file.syntax.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil {
			between := func(start, end token.Pos) string { return file.text[file.offset(start):file.offset(end)] }
			name, parameters := function.Name, function.Type.Params.Pos()
			heading := between(function.Pos(), name.Pos()) + "_" + between(name.End(), parameters)
			add(parameters, function.End(), piece{
				opening: "func", heading: heading, place: function.Body.Lbrace, receiver: namesIn(function.Recv),
			})
			function.Body.List = nil
		} else if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.VAR {
			for _, spec := range group.Specs {
				uses := ""
				for _, name := range spec.(*ast.ValueSpec).Names {
					if name.Name != "_" {
						uses += "; _ = " + name.Name
					}
				}
				add(spec.Pos(), spec.End(), piece{
					opening: "func() { var ", closing: uses + " }", heading: "func _", place: group.Pos(),
				})
			}
		} else if ok && group.Tok == token.CONST {
			// Constants hold no switch, but an error that is found here spares a build.
			add(group.Pos(), group.End(), piece{opening: "func() { ", closing: " }", place: group.Pos()})
		}
	}
}

func (file *source) importsC() bool {
	for _, spec := range file.syntax.Imports {
		if spec.Path.Value == `"C"` {
			return true
		}
	}
	return false
}

func namesIn(lists ...*ast.FieldList) (names []*ast.Ident) {
	for _, list := range lists {
		for index := 0; list != nil && index < len(list.List); index++ {
			names = append(names, list.List[index].Names...)
		}
	}
	return names
}

func (part *piece) examine(each mutant, vetsAll bool) finding {
	text := part.file.text
	if part.original == nil {
		var err error
		if part.original, err = part.check(text[part.Start:part.End]); err != nil {
			return finding{}
		}
	}
	mutated, err := part.check(text[part.Start:each.Span.Start] + each.Replacement + text[each.Span.End:part.End])
	if err == nil {
		err = part.file.lostImport(part.span, importsUsed(mutated.literal, &mutated.info, part.file.pkg))
	}
	var typeError types.Error
	if errors.As(err, &typeError) {
		return finding{Error: typeError.Msg}
	} else if err != nil {
		return finding{Error: err.Error()}
	}

	before := part.original.pathTo(each.Span)
	after := mutated.pathTo(span{each.Span.Start, each.Span.Start + len(each.Replacement)})
	found := choose(before, after, len(mutated.text)-len(part.original.text))
	if found.Host != nil {
		found.Facts = append(found.Facts, before.probeFacts()...)
		if vetsAll || after.concernsVet() {
			found.Copy = part.heading + mutated.text[len("func"):]
		}
	}
	return found
}

func (part *piece) check(text string) (*version, error) {
	text = part.opening + text + part.closing
	parsed, err := parser.ParseExprFrom(part.file.positions, "", text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	literal, ok := parsed.(*ast.FuncLit)
	if !ok {
		return nil, errors.New("its braces do not match")
	}
	checked := version{part, text, literal, types.Info{
		Types:  map[ast.Expr]types.TypeAndValue{},
		Uses:   map[*ast.Ident]types.Object{},
		Scopes: map[ast.Node]*types.Scope{},
	}}
	if err := types.CheckExpr(part.file.positions, part.file.pkg, part.place, literal, &checked.info); err != nil {
		return nil, err
	}
	return &checked, nil
}

// spanOf gives a node's place in the file, as that would be with this version in it.
func (code *version) spanOf(node ast.Node) span {
	shift := code.Start - len(code.opening) - int(code.literal.Pos())
	return span{int(node.Pos()) + shift, int(node.End()) + shift}
}
