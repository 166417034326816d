package main

import (
	"go/ast"
	"go/token"
	"go/types"
)

// A path is a node of some version, and the nodes around it.
type path struct {
	*version
	node   ast.Node
	parent *path
}

// pathTo finds the smallest node that holds a span.
func (code *version) pathTo(inner span) *path {
	found := &path{code, code.literal, nil}
	for isDeeper := true; isDeeper; {
		isDeeper = false
		outer := found
		ast.Inspect(outer.node, func(child ast.Node) bool {
			if child != nil && child != outer.node && !isDeeper {
				if own := code.spanOf(child); own.Start <= inner.Start && inner.End <= own.End {
					found, isDeeper = &path{code, child, outer}, true
				}
			}
			return child == outer.node
		})
	}
	return found
}

// around returns the nearest enclosing node that is more than parentheses.
func (at *path) around() *path {
	if _, ok := at.parent.node.(*ast.ParenExpr); ok {
		return at.parent.around()
	}
	return at.parent
}

func (code *version) typeAndValue(node ast.Node) types.TypeAndValue {
	expression, _ := node.(ast.Expr)
	return code.info.Types[expression]
}

func (code *version) isConstant(node ast.Node) bool {
	return code.typeAndValue(node).Value != nil
}

// isOrdered says whether a node runs at its own turn from left to right. Variables are read later than that.
func (code *version) isOrdered(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.CallExpr:
		return !code.typeAndValue(node.Fun).IsType() && !code.callsBuiltin(node, "len") && !code.callsBuiltin(node, "cap")
	case *ast.UnaryExpr:
		return node.Op == token.ARROW
	}
	return false
}

func (code *version) callsBuiltin(node ast.Node, name string) bool {
	call, ok := node.(*ast.CallExpr)
	return ok && code.typeAndValue(call.Fun).IsBuiltin() && types.ExprString(call.Fun) == name
}

func isLogical(node ast.Node) bool {
	binary, ok := node.(*ast.BinaryExpr)
	return ok && (binary.Op == token.LAND || binary.Op == token.LOR)
}

// holds says whether a node, or one inside it but outside function literals, passes a test.
func holds(node ast.Node, test func(ast.Node) bool) (found bool) {
	ast.Inspect(node, func(inner ast.Node) bool {
		found = found || inner != nil && test(inner)
		_, isFunction := inner.(*ast.FuncLit)
		return !found && !isFunction
	})
	return found
}

// concernsVet says whether a change here can upset the checks that go test runs by default: those of chains of
// && and ||, of the arguments of functions such as Printf, and of errors.As.
func (at *path) concernsVet() bool {
	if _, ok := at.node.(ast.Expr); !ok {
		return false
	}
	if call, ok := at.node.(*ast.CallExpr); ok {
		signature, ok := at.typeAndValue(call.Fun).Type.(*types.Signature)
		if ok && signature.Params().Len() > 0 {
			last := signature.Params().At(signature.Params().Len() - 1).Type()
			if list, ok := last.(*types.Slice); ok && signature.Variadic() {
				last = list.Elem()
			}
			if types.IsInterface(last) {
				return true
			}
		}
	}
	return isLogical(at.node) || at.parent != nil && at.parent.concernsVet()
}
