; Where a switch may stand in JavaScript. See docs/switches.md.

(program) @first.runtime

(for_statement body: (_) @always.turn)
(for_in_statement body: (_) @always.turn)
(while_statement body: (_) @always.turn)
(do_statement body: (_) @always.turn)

; Expressions are hosts by their position: one that takes a plain value. That leaves out callees, which give a
; call its `this`; the inside of an optional chain; and what is assigned to or deleted.

([
  (arguments (_) @switch.expression)
  (array (_) @switch.expression)
  (return_statement (_) @switch.expression)
  (throw_statement (_) @switch.expression)
  (spread_element (_) @switch.expression)
  (await_expression (_) @switch.expression)
  (yield_expression (_) @switch.expression)
  (template_substitution (_) @switch.expression)
  (computed_property_name (_) @switch.expression)
  (arrow_function body: (_) @switch.expression)
  (subscript_expression index: (_) @switch.expression)
  (switch_case value: (_) @switch.expression)
  (for_in_statement right: (_) @switch.expression)
  (for_statement increment: (_) @switch.expression)
  (for_statement condition: (_) @switch.expression)
  (if_statement condition: (parenthesized_expression (_) @switch.expression))
  (while_statement condition: (parenthesized_expression (_) @switch.expression))
  (do_statement condition: (parenthesized_expression (_) @switch.expression))
  (switch_statement value: (parenthesized_expression (_) @switch.expression))
]
  (#not-kind? @switch.expression comment spread_element statement_block empty_statement expression_statement))

; Operands. One that starts a statement is no host, since its bracket would join the line before. Nor is one
; beside TypeScript's `!`, `as` or `satisfies`, around which the grammar groups operators wrongly.
([
  (binary_expression left: (_) @switch.expression)
  (binary_expression right: (_) @switch.expression)
  (ternary_expression (_) @switch.expression)
] @_whole
  (#not-kind? @switch.expression comment private_property_identifier)
  (#not-leads? @switch.expression expression_statement)
  (#not-contains? @_whole non_null_expression as_expression satisfies_expression))

; In these positions a function or class takes a name, which it would not through a switch.
([
  (variable_declarator value: (_) @switch.expression)
  (assignment_expression right: (_) @switch.expression)
  (augmented_assignment_expression right: (_) @switch.expression)
  (assignment_pattern right: (_) @switch.expression)
  (object_assignment_pattern right: (_) @switch.expression)
  (pair value: (_) @switch.expression)
  (export_statement value: (_) @switch.expression)
]
  (#not-kind? @switch.expression arrow_function function_expression generator_function class
    parenthesized_expression as_expression satisfies_expression))

((_ value: (_) @switch.expression) @_field
  (#kind? @_field field_definition public_field_definition required_parameter optional_parameter)
  (#not-kind? @switch.expression arrow_function function_expression generator_function class
    parenthesized_expression as_expression satisfies_expression))

; JSX is matched by predicate, since TypeScript inherits this file and has no such nodes.
((_ "{" . (_) @switch.expression . "}") @_braces
  (#kind? @_braces jsx_expression)
  (#not-kind? @switch.expression comment spread_element arrow_function function_expression generator_function class
    parenthesized_expression as_expression satisfies_expression))

((_ . (_ "<")) @markup
  (#kind? @markup jsx_element))

(variable_declarator name: (identifier) @with.name value: [(arrow_function) (function_expression)] @switch.named)
(pair key: (property_identifier) @with.name value: [(arrow_function) (function_expression)] @switch.named)
((_ (property_identifier) @with.name value: [(arrow_function) (function_expression)] @switch.named) @_field
  (#kind? @_field field_definition public_field_definition))
(assignment_expression left: (member_expression) right: [(arrow_function) (function_expression)] @switch.expression)

; These are plain values wherever they stand.
(parenthesized_expression
  [
    (binary_expression)
    (unary_expression)
    (ternary_expression)
    (assignment_expression)
    (await_expression)
    (object)
  ] @switch.expression)

((member_expression object: [(array) (string) (template_string) (regex) (new_expression)] @switch.expression)
  (#not-leads? @switch.expression expression_statement))

; Statements. A declaration is none, since the switch's braces would end its scope. A labelled loop must
; follow its label. TypeScript's grammar takes `using` for an expression.
([
  (expression_statement)
  (return_statement)
  (throw_statement)
  (break_statement)
  (continue_statement)
  (if_statement)
  (switch_statement)
  (try_statement)
  (for_statement)
  (for_in_statement)
  (while_statement)
  (do_statement)
  (labeled_statement)
] @switch.statement
  (#not-parent? @switch.statement labeled_statement for_statement)
  (#not-match? @switch.statement "^(super\\s*\\(|['\"]use |namespace\\s|module\\s+\\w|(await\\s+)?using\\s+[\\w$])"))

(for_statement body: (expression_statement) @switch.statement)

; Blocks. A directive must stay first in its body. TypeScript sets a class's fields after the `super` call,
; and finds that only at the top of the constructor.
((statement_block) @switch.block
  (#not-parent? @switch.block method_definition internal_module module ambient_declaration)
  (#not-match? @switch.block "^\\{(\\s|//.*|/\\*(?s:.*?)\\*/)*['\"]use "))

((method_definition body: (statement_block) @switch.block)
  (#not-match? @switch.block "\\bsuper\\s*\\(|^\\{(\\s|//.*|/\\*(?s:.*?)\\*/)*['\"]use "))

((class_body (method_definition name: (_) @_name body: (statement_block) @switch.block)) @_class
  (#eq? @_name "constructor")
  (#not-contains? @_class public_field_definition accessibility_modifier readonly))

; Transforms read these as they are written.
((call_expression function: (_) @_callee arguments: (arguments) @unswitchable)
  (#match? @_callee "^(require(\\.resolve|\\.context)?|import|import\\.meta\\.glob)$"))

; Svelte's compiler finds a rune only where it is declared, which in a constructor is at the top of the body.
((call_expression function: (_) @anchor arguments: (arguments (_)? @live)) @fixed
  (#match? @anchor "^\\$(state|derived|props|bindable)(\\.(raw|by|id))?$"))

((method_definition
  body: (statement_block
    (expression_statement (assignment_expression right: (call_expression function: (_) @_rune)))) @fixed)
  (#match? @_rune "^\\$(state|derived)(\\.(raw|by))?$"))

(template_string) @verbatim
(string) @verbatim

((class_body (_) @terminated)
  (#not-kind? @terminated comment decorator method_definition class_static_block))

[
  (expression_statement)
  (variable_declaration)
  (lexical_declaration)
  (return_statement)
  (throw_statement)
  (break_statement)
  (continue_statement)
  (do_statement)
  (debugger_statement)
] @terminated
((_) @terminated (#kind? @terminated using_declaration))

; Functions. Nothing may come before a directive or, in TypeScript, before the `super` call.
((_ body: (statement_block . "{" @stand) @entry.entry) @_function
  (#kind? @_function function_declaration generator_function_declaration function_expression generator_function
    arrow_function method_definition)
  (#not-match? @entry.entry "\\bsuper\\s*\\(|^\\{(\\s|//.*|/\\*(?s:.*?)\\*/)*['\"]"))

(program (function_declaration name: (_) @with.name body: (_) @with.body) @free)
(program (export_statement . "export" . (function_declaration name: (_) @with.name body: (_) @with.body)) @free)

; Explaining survivors. Between an `await` and the other operand, the same code can run again.
((binary_expression left: (_) @with.left right: (_) @with.right) @probe.operands
  (#not-kind? @with.left private_property_identifier)
  (#not-contains? @probe.operands await_expression yield_expression))

[(string) (regex) (number)] @literal
((template_string) @literal (#match? @literal "^`[^$`]"))
[(array . (_)) (object . (_))] @literal
(_ condition: (_) @condition)
