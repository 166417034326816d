package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A form names an entry of grammars/go/switches.toml. A value's form has its type too.
type form struct{ name, typeName string }

// choose finds the smallest node around a mutant that takes the same form of switch with and without it.
func choose(before, after *path, growth int) finding {
	for ; before.parent != nil; before = before.parent {
		host, own := before.spanOf(before.node), before.form()
		if own.name == "" || host.Start < before.Start || host.End > before.End {
			continue
		}
		for twin := after; twin.parent != nil; twin = twin.parent {
			if twin.spanOf(twin.node) == (span{host.Start, host.End + growth}) && twin.takes(own) {
				return hosted(host, own)
			}
		}
		// A statement can also become none, or several.
		if own.name == "statement" && after.listsPlainStatements(span{host.Start, host.End + growth}) {
			return hosted(host, own)
		}
	}
	return finding{}
}

func hosted(host span, own form) finding {
	return finding{Host: &host, Facts: []fact{{host, own.name}, {host, "type=" + own.typeName}}}
}

// takes says whether a mutated node can be an arm of this form.
func (at *path) takes(wanted form) bool {
	isBody := wanted.name == "body" || wanted.name == "procedure"
	return at.form() == wanted && !holds(at.node, isLabel) && !(isBody && at.redeclaresParameter())
}

func (at *path) form() form {
	switch node := at.node.(type) {
	case *ast.BlockStmt:
		return form{name: at.blockForm()}
	case ast.Stmt:
		return form{name: at.statementForm(node)}
	case ast.Expr:
		return at.expressionForm()
	}
	return form{}
}

func (at *path) blockForm() string {
	switch parent := at.parent.node.(type) {
	case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return ""
	case *ast.FuncLit:
		if parent.Type.Results.NumFields() == 0 {
			return "procedure"
		}
		return "body"
	}
	return "block"
}

func (at *path) statementForm(statement ast.Stmt) string {
	if !isPlain(statement) {
		return ""
	}
	if slices.Contains(statementsOf(at.parent.node), statement) {
		return "statement"
	}
	switch statement.(type) {
	case *ast.AssignStmt, *ast.IncDecStmt, *ast.ExprStmt, *ast.SendStmt:
		switch at.parent.node.(type) {
		case *ast.ForStmt, *ast.IfStmt, *ast.SwitchStmt:
			if !holds(statement, at.isRecover) {
				return "clause"
			}
		}
	}
	return ""
}

// isPlain says whether a statement means the same inside a block of its own.
func isPlain(statement ast.Stmt) bool {
	switch statement := statement.(type) {
	case *ast.AssignStmt:
		return statement.Tok != token.DEFINE
	case *ast.BranchStmt:
		return statement.Tok != token.FALLTHROUGH
	case *ast.DeclStmt, *ast.LabeledStmt, *ast.CaseClause, *ast.CommClause:
		return false
	}
	return true
}

func isLabel(node ast.Node) bool {
	_, ok := node.(*ast.LabeledStmt)
	return ok
}

// recover works only in the deferred function itself.
func (code *version) isRecover(node ast.Node) bool {
	return code.callsBuiltin(node, "recover")
}

func statementsOf(node ast.Node) []ast.Stmt {
	switch node := node.(type) {
	case *ast.BlockStmt:
		return node.List
	case *ast.CaseClause:
		return node.Body
	case *ast.CommClause:
		return node.Body
	}
	return nil
}

// listsPlainStatements says whether a span holds nothing, or only whole, plain statements of this node's list.
func (at *path) listsPlainStatements(within span) bool {
	for _, statement := range statementsOf(at.node) {
		own := at.spanOf(statement)
		isInside := within.Start <= own.Start && own.End <= within.End
		if own.Start < within.End && within.Start < own.End && !(isInside && isPlain(statement) && !holds(statement, isLabel)) {
			return false
		}
	}
	own := at.spanOf(at.node)
	return within.Start == within.End || len(statementsOf(at.node)) > 0 && own.Start < within.Start && within.End <= own.End
}

// redeclaresParameter says whether a body assigns to a parameter with :=, which in an arm would hide it.
func (at *path) redeclaresParameter() bool {
	signature := at.parent.node.(*ast.FuncLit).Type
	parameters := append(namesIn(signature.Params, signature.Results), at.receiver...)
	for _, statement := range statementsOf(at.node) {
		if assignment, ok := statement.(*ast.AssignStmt); ok && assignment.Tok == token.DEFINE {
			for _, target := range assignment.Lhs {
				isTarget := func(name *ast.Ident) bool { return name.Name != "_" && name.Name == types.ExprString(target) }
				if slices.ContainsFunc(parameters, isTarget) {
					return true
				}
			}
		}
	}
	return false
}
