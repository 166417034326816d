; Rust's syntax in the shared vocabulary.

(_expression) @expression
[(function_item) (closure_expression)] @function
(function return_type: (_) @returns) @function
[(function_item !return_type) (function_item return_type: (unit_type))] @procedure
[(mod_item) (trait_item)] @class
(impl_item trait: (_)? @parameters type: (_) @name) @class
(block) @sequence
((block (_) @statement) (#not-kind? @statement label inner_attribute_item))

(binary_expression) @binary
(unary_expression ["!" "-"] @operator (_) @operand) @unary
(assignment_expression left: (_) @target right: (_) @value) @assignment
(compound_assignment_expr left: (_) @target right: (_) @value) @compound_assignment
(parenthesized_expression) @parenthesized

(call_expression function: (_) @callee) @call
(call_expression function: [(identifier) @name (scoped_identifier name: (_) @name)
                            (field_expression value: (_) @receiver field: (_) @name)
                            (generic_function function: (field_expression value: (_) @receiver field: (_) @name))])
 @call
(arguments (_) @argument)

(boolean_literal) @boolean
[(integer_literal) (float_literal)] @number
[(string_literal) (raw_string_literal)] @string
((macro_invocation macro: (_) @_name (token_tree . (_))) @collection
 (#eq? @_name "vec")
 (#not-match? @collection ";[^;\"]*.$"))

; `if let` has no condition that could be forced.
(if_expression condition: (expression)) @if
(match_pattern condition: (expression)) @guard
(while_expression condition: (expression)) @loop
[(loop_expression) (for_expression)] @loop
(let_chain (expression) @condition)
(match_expression) @switch
(match_arm) @case
((match_arm pattern: (_) @_pattern) @catch_all (#eq? @_pattern "_"))
(match_block (catch_all)) @open_match
((match_arm pattern: (match_pattern !condition)) @droppable_case
 (#not-kind? @droppable_case catch_all)
 (#parent? @droppable_case open_match))

(expression_statement (return_expression (_)? @value)) @return
((macro_invocation macro: (_) @_name) @panic (#any-of? @_name "panic" "bail" "unreachable" "todo" "unimplemented"))
[(expression_statement (panic)) (macro_invocation_item (panic))] @throw
((break_expression) @break (#eq? @break "break"))
((continue_expression) @continue (#eq? @continue "continue"))
((expression_statement [(call) (assignment) (compound_assignment) (try_expression) (await_expression) (macro_invocation)])
 @effect
 (#parent? @effect block)
 (#not-kind? @effect throw))
((macro_invocation_item) @effect (#parent? @effect block) (#not-kind? @effect throw) (#match? @effect ";$"))

([(let_declaration pattern: (_) @binder) (parameter pattern: (_) @binder) (for_expression pattern: (_) @binder)
  (let_condition pattern: (_) @binder) (match_pattern . (_) @binder) (closure_parameters (_) @binder)])
([(identifier) (shorthand_field_identifier)] @declared_name (#inside? @declared_name binder))
((binder) @declared_name (#kind? @declared_name identifier))
(static_item name: (_) @declared_name)
(([(let_declaration pattern: (identifier) @integer_name type: (_) @_type)
   (parameter pattern: (identifier) @integer_name type: (_) @_type)])
 (#match? @_type "^[iu](8|16|32|64|128|size)$"))
(static_item name: (_) @static_name)

(([(let_declaration pattern: (identifier) @text_name type: (_) @_type) (parameter pattern: (identifier) @text_name type: (_) @_type)])
 (#match? @_type "^(&mut )?String$"))
((let_declaration pattern: (identifier) @text_name value: (_) @_value) (#match? @_value "^(String::|format!)"))
(([(binary (identifier) @textual) (compound_assignment (identifier) @textual)]) (#declared? @textual text_name))
((call name: (_) @_name) @textual (#any-of? @_name "to_string" "as_str"))

; A variable with no first value must be given one on every path.
(let_declaration pattern: (identifier) @unset_name !value)
((assignment target: (identifier) @_name) @first_value (#declared? @_name unset_name))
(effect (first_value)) @required

; An `if` with no `else`, and a loop's body, give no value, so they can do without a `return` or all they hold.
([(return) (throw)] @required)
(if_expression consequence: (block [(return) (throw)] @early_exit) !alternative)
([(if_expression consequence: (block (statement)+) @emptiable !alternative)
  (for_expression body: (block (statement)+) @emptiable)
  (procedure body: (block (statement)+) @emptiable)])
((block (effect) .) @emptiable (#parent? @emptiable if_expression else_clause match_arm) (#not-contains? @emptiable first_value))

((block (_) @bare_start) (#kind? @bare_start binary unary call))
(expression_statement [(binary) (unary) (call)] @bare_start)
