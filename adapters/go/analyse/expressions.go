package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A statement that is longer than this is not copied for a mutant that its expression can hold.
const longestCopied = 400

func (at *path) expressionForm() form {
	typed := at.typeAndValue(at.node)
	if !typed.IsValue() || typed.IsNil() || !at.isFreeValue() || !at.keepsOrder() {
		return form{}
	}
	if has(typed.Type, types.IsBoolean) && types.Identical(types.Default(typed.Type), types.Typ[types.Bool]) {
		return form{name: "condition"}
	}
	// A value's switch is a function literal, which is one more frame for whatever it calls.
	if holds(at.node, at.isRecover) || holds(at.node, at.isOrdered) && at.isInShortStatement() {
		return form{}
	}
	if name, ok := at.spell(at.typeAsVariable()); ok {
		return form{"value", name}
	}
	return form{}
}

// typeAsVariable is the type that this node needs once it is no constant. Old modules take no signed shift count.
func (at *path) typeAsVariable() types.Type {
	var operator token.Token
	var position token.Pos
	switch parent := at.around().node.(type) {
	case *ast.BinaryExpr:
		operator, position = parent.Op, parent.OpPos
	case *ast.AssignStmt:
		operator, position = parent.Tok, parent.TokPos
	}
	shifts := []token.Token{token.SHL, token.SHR, token.SHL_ASSIGN, token.SHR_ASSIGN}
	typed := at.typeAndValue(at.node)
	if slices.Contains(shifts, operator) && position < at.node.Pos() && typed.Value != nil && has(typed.Type, types.IsUntyped) {
		return types.Typ[types.Uint]
	}
	return typed.Type
}

func has(typ types.Type, wanted types.BasicInfo) bool {
	basic, ok := typ.Underlying().(*types.Basic)
	return ok && basic.Info()&wanted != 0
}

// isFreeValue says whether the result of a call could stand here: it needs no constant, no place and no second result.
func (at *path) isFreeValue() bool {
	around := at.around()
	for outer := around; outer != nil; outer = outer.parent {
		if at.needsConstants(outer.node) {
			return false
		}
	}
	switch parent := around.node.(type) {
	case *ast.ExprStmt, *ast.GoStmt, *ast.DeferStmt:
		return false
	case *ast.UnaryExpr:
		if parent.Op == token.AND {
			return false
		}
	case *ast.CallExpr:
		// A conversion gives a constant its type.
		if at.isConstant(at.node) && at.typeAndValue(parent.Fun).IsType() && !has(at.typeAndValue(at.node).Type, types.IsString) {
			return false
		}
	case *ast.KeyValueExpr:
		if at.node.Pos() < parent.Colon && !isMap(at.typeAndValue(around.parent.node).Type) {
			return false
		}
	}
	switch node := at.node.(type) {
	case *ast.BinaryExpr, *ast.CallExpr:
		return true
	case *ast.UnaryExpr:
		return node.Op != token.ARROW
	case *ast.CompositeLit:
		return node.Type != nil
	case *ast.ParenExpr:
		return (&path{at.version, node.X, at}).isFreeValue()
	}
	return at.isConstant(at.node) || isTested(at.node, around.node)
}

func (code *version) needsConstants(node ast.Node) bool {
	if group, ok := node.(*ast.GenDecl); ok {
		return group.Tok != token.VAR
	}
	return code.isConstant(node) || code.typeAndValue(node).IsType()
}

func isMap(typ types.Type) bool {
	if typ == nil {
		return false
	}
	_, ok := typ.Underlying().(*types.Map)
	return ok
}

// isTested says whether only a node's truth counts.
func isTested(node, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.IfStmt:
		return node == parent.Cond
	case *ast.ForStmt:
		return node == parent.Cond
	case *ast.UnaryExpr:
		return parent.Op == token.NOT
	}
	return isLogical(parent)
}

// keepsOrder says whether a switch reads this node's variables when the original does. In `x + 1, next()` it
// would read x before the call, where the compiler reads it after.
func (at *path) keepsOrder() bool {
	if at.isConstant(at.node) || at.isOrdered(at.node) || isLogical(at.node) {
		return true
	}
	whole := at
	for !at.isOrdered(whole.node) && !isLogical(whole.parent.node) && isEvaluatedAsOne(whole.parent.node) {
		whole = whole.parent
	}
	return !holds(whole.node, func(other ast.Node) bool { return other.Pos() >= at.node.End() && at.isOrdered(other) })
}

func isEvaluatedAsOne(node ast.Node) bool {
	switch node.(type) {
	case ast.Expr, *ast.AssignStmt, *ast.ReturnStmt, *ast.SendStmt, *ast.ValueSpec:
		return true
	}
	return false
}

func (at *path) isInShortStatement() bool {
	outer := at.parent
	for _, ok := outer.node.(ast.Expr); ok; _, ok = outer.node.(ast.Expr) {
		outer = outer.parent
	}
	return outer.form().name == "statement" && outer.node.End()-outer.node.Pos() <= longestCopied
}

// probeFacts tells how the values of an operator and its operands can be shown.
func (at *path) probeFacts() []fact {
	binary, ok := at.node.(*ast.BinaryExpr)
	if !ok || at.isConstant(binary) || isLogical(binary) {
		return nil
	}
	own, isTest := at.spanOf(binary), has(at.info.TypeOf(binary), types.IsBoolean)
	number := func(operand ast.Expr) (string, bool) {
		typ := (&path{at.version, operand, at}).typeAsVariable()
		name, ok := at.spell(typ)
		return name, ok && has(typ, types.IsInteger|types.IsFloat)
	}
	left, isLeftNumber := number(binary.X)
	right, isRightNumber := number(binary.Y)
	operands := []fact{{own, "left-type=" + left}, {own, "right-type=" + right}}
	switch {
	case isLeftNumber && isRightNumber && isTest:
		return append(operands, fact{own, "compared"})
	case isLeftNumber && isRightNumber:
		return append(operands, fact{own, "computed"})
	case isTest:
		return []fact{{own, "tested"}}
	}
	return nil
}
