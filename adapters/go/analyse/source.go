package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"runtime"
	"strings"
)

// A source is one file of a package whose functions' bodies have been taken away, so that a mutated body can be
// checked in their place.
type source struct {
	text      string
	syntax    *ast.File
	positions *token.FileSet
	pkg       *types.Package
	scope     *types.Scope
	// uses holds, for each import, the offsets at which the file needs it.
	uses   map[*types.Package][]int
	pieces []*piece
}

// load returns a package's files by path, or none if it does not type-check.
func load(wanted packageRequest, positions *token.FileSet, imports types.Importer) map[string]*source {
	sources, trees := map[string]*source{}, []*ast.File{}
	for _, path := range wanted.Files {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil
		}
		text := strings.TrimPrefix(string(content), "\ufeff")
		tree, err := parser.ParseFile(positions, path, text, parser.SkipObjectResolution)
		if err != nil {
			return nil
		}
		sources[path], trees = &source{text: text, syntax: tree, positions: positions}, append(trees, tree)
	}
	config := types.Config{Importer: imports, FakeImportC: true, Sizes: types.SizesFor("gc", runtime.GOARCH)}
	whole := types.Info{Uses: map[*ast.Ident]types.Object{}}
	checked, err := config.Check(wanted.Path, positions, trees, &whole)
	if err != nil {
		return nil
	}
	for _, file := range sources {
		file.uses = map[*types.Package][]int{}
		for imported, places := range importsUsed(file.syntax, &whole, checked) {
			for _, place := range places {
				file.uses[imported] = append(file.uses[imported], file.offset(place))
			}
		}
		file.cutIntoPieces()
	}

	// Without the bodies, returns are missing and imports are unused.
	config.Error = func(error) {}
	hollow := types.Info{Scopes: map[ast.Node]*types.Scope{}}
	pkg, _ := config.Check(wanted.Path, positions, trees, &hollow)
	for _, file := range sources {
		file.pkg, file.scope = pkg, hollow.Scopes[file.syntax]
	}
	return sources
}

// importsUsed finds the names below a node that other packages declare at their top level.
func importsUsed(node ast.Node, info *types.Info, own *types.Package) map[*types.Package][]token.Pos {
	used := map[*types.Package][]token.Pos{}
	ast.Inspect(node, func(inner ast.Node) bool {
		name, _ := inner.(*ast.Ident)
		if object := info.Uses[name]; object != nil {
			if home := object.Pkg(); home != nil && home != own && object.Parent() == home.Scope() {
				used[home] = append(used[home], name.Pos())
			}
		}
		return true
	})
	return used
}

func (file *source) offset(place token.Pos) int {
	return file.positions.File(place).Offset(place)
}

func (file *source) examine(each mutant, vetsAll bool) finding {
	for _, part := range file.pieces {
		if part.Start <= each.Span.Start && each.Span.End <= part.End {
			return part.examine(each, vetsAll)
		}
	}
	return finding{}
}

// lostImport fails if a piece had the file's only uses of an import, and has none once mutated.
func (file *source) lostImport(part span, kept map[*types.Package][]token.Pos) error {
	for _, spec := range file.syntax.Imports {
		for imported, offsets := range file.uses {
			isLost := kept[imported] == nil && part.Start <= offsets[0] && offsets[len(offsets)-1] < part.End
			if isLost && spec.Path.Value[1:len(spec.Path.Value)-1] == imported.Path() {
				return fmt.Errorf("%s imported and not used", spec.Path.Value)
			}
		}
	}
	return nil
}
