; Python's syntax in the shared vocabulary.

[(function_definition) (lambda)] @function
(function_definition return_type: (type (_) @returns)) @function
(class_definition) @class
[(module) (block)] @sequence

; A docstring and `...` do nothing.
(expression_statement . [(string) (concatenated_string) (ellipsis)] .) @docstring
([(_simple_statement) (_compound_statement)] @statement (#not-kind? @statement docstring))

[(binary_operator) (boolean_operator)] @binary
(comparison_operator . (_) @left operators: _ @operator . (_) @right .) @binary
(comparison_operator) @binary @comparison
[(unary_operator argument: (_) @operand) (not_operator "not" @operator argument: (_) @operand)] @unary
(assignment left: (_) @target right: (_) @value) @assignment
(augmented_assignment left: (_) @target right: (_) @value) @compound_assignment
(parenthesized_expression) @parenthesized
(await (_) @operand) @await

(call function: (_) @callee) @call
(call function: (identifier) @name) @call
(call function: (attribute object: (_) @receiver attribute: (_) @name)) @call
((call (argument_list [(expression) @argument (keyword_argument value: (_) @argument)]))
 (#not-match? @argument "^\\*"))
(argument_list . (_) . (_)) @several
(argument_list . (_) . (_) .) @with_limit
((argument_list (keyword_argument name: (_) @_name)) @with_limit (#eq? @_name "maxsplit"))

[(true) (false)] @boolean
(none) @null
[(integer) (float)] @number
(concatenated_string) @textual
([(list (_)) (dictionary (_)) (tuple (_))] @collection (#not-parent? @collection as_pattern_target delete_statement))

[(if_statement) (elif_clause)] @if
(conditional_expression . (_) @consequence . (_) @condition . (_) @alternative) @ternary
(if_clause (_) @condition) @guard
[(while_statement) (for_statement)] @loop
(match_statement) @switch
(case_clause) @case
(block . (case_clause) . (case_clause)) @several
((block (case_clause) @droppable_case) @_cases (#kind? @_cases several))

(return_statement (_)? @value) @return
(raise_statement) @throw
(break_statement) @break
(continue_statement) @continue
[(expression_statement [(call) (await) (assignment right: (_)) (augmented_assignment)]) (delete_statement)] @effect

; `nonlocal` does not compile unless an outer function binds the name.
((function_definition) @sharing (#contains? @sharing nonlocal_statement))
((function_definition (block (nonlocal_statement))) @borrowing)
((effect (assignment target: [(identifier) (pattern_list)])) @required
 (#nearest? @required sharing function)
 (#not-nearest? @required borrowing function))
((block (statement)+) @emptiable (#not-parent? @emptiable class_definition))

([(assignment left: [(identifier) @declared_name (pattern_list (identifier) @declared_name)])
  (for_statement left: [(identifier) @declared_name (pattern_list (identifier) @declared_name)])
  (class_definition name: (_) @declared_name)
  (parameters [(identifier) @declared_name (_ . (identifier) @declared_name)])
  (import_statement (dotted_name . (identifier) @declared_name))
  (import_from_statement name: (dotted_name (identifier) @declared_name))])
((declared_name) @static_name (#not-inside? @static_name function))

; The grammar reads `a ^ b & c` as `(a ^ b) & c`, and `await a ** b` as `await (a ** b)`.
((binary_operator (binary_operator operator: "^") @misparsed) @_outer (#match? @_outer "&"))
(await (binary_operator) @misparsed)
([(binary_operator (misparsed)) (await (misparsed))] @misparsed (#set! upward))
((binary_operator) @misparsed (#parent? @misparsed misparsed))
