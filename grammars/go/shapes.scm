; Go's syntax in the shared vocabulary.

[(function_declaration) (func_literal)] @function
(method_declaration receiver: (_) @parameters) @function
(function result: (_) @returns) @function
(function !result) @procedure
[(expression_case) (type_case) (communication_case) (default_case)] @case
[(block) (case)] @sequence
(sequence (_statement) @statement)

(binary_expression) @binary
(unary_expression operator: ["!" "-" "+" "^"]) @unary
[(inc_statement (_) @operand) (dec_statement (_) @operand)] @update
(assignment_statement left: (_) @target operator: "=" right: (_) @value) @assignment
((assignment_statement left: (_) @target right: (_) @value) @compound_assignment
 (#not-kind? @compound_assignment assignment))
(parenthesized_expression) @parenthesized
[(short_var_declaration left: (_) @name right: (_) @value) (var_spec) (const_spec)] @variable_declarator
(keyed_element) @pair

(call_expression function: (_) @callee) @call
(call_expression function: [(identifier) @name (selector_expression operand: (_) @receiver field: (_) @name)]) @call
(argument_list (_expression) @argument)

[(true) (false)] @boolean
(nil) @null
[(int_literal) (float_literal)] @number
[(interpreted_string_literal) (raw_string_literal)] @string
((composite_literal type: [(slice_type) (map_type) (array_type) (implicit_length_array_type)] body: (_ . (_)) @collection))

(if_statement) @if
(for_statement) @loop
(for_statement [(_expression) @condition (for_clause condition: (_) @condition)]) @loop
[(expression_switch_statement) (type_switch_statement) (select_statement)] @switch
(expression_switch_statement !value (expression_case) @guard)
(guard value: (_) @condition) @guard
(switch (default_case)) @open_switch
((case) @droppable_case (#not-kind? @droppable_case default_case) (#parent? @droppable_case open_switch))

(return_statement) @return
(return_statement . (_) @value .) @return
((expression_statement (call callee: (_) @_name)) @throw (#eq? @_name "panic"))
((break_statement) @break (#not-child? @break label_name))
((continue_statement) @continue (#not-child? @continue label_name))
([(expression_statement) (send_statement) (defer_statement) (go_statement)] @effect
 (#kind? @effect statement)
 (#not-kind? @effect throw)
 (#not-match? @effect "^_ ="))

([(variable_declarator name: (identifier) @declared_name) (parameter_declaration name: (_) @declared_name)
  (variadic_parameter_declaration name: (_) @declared_name) (range_clause left: (identifier) @declared_name)
  (receive_statement left: (identifier) @declared_name) (type_switch_statement alias: (_) @declared_name)])
((var_spec name: (_) @static_name) (#not-inside? @static_name function))
(([(var_spec name: (_) @integer_name type: (_) @_type) (parameter_declaration name: (_) @integer_name type: (_) @_type)])
 (#match? @_type "^u?int(8|16|32|64)?$")
 (#inside? @integer_name function))

; Text, by its declaration or by the function that makes it.
(([(var_spec name: (_) @text_name type: (_) @_type) (parameter_declaration name: (_) @text_name type: (_) @_type)])
 (#eq? @_type "string"))
((variable_declarator name: (_) @text_name value: (string)))
(([(binary (identifier) @textual) (compound_assignment (identifier) @textual)]) (#declared? @textual text_name))
((call name: (_) @_name) @textual (#match? @_name "^(string|String|Error|Sprint.*|Itoa|Quote|Repeat|To(Lower|Upper)|Trim.*)$"))

; An `if` with no `else` ends no path, so it can do without a `return` or all that it holds.
([(return) (throw)] @required)
(if_statement consequence: (block [(return) (throw)] @early_exit) !alternative)
([(if_statement consequence: (block (statement)+) @emptiable !alternative)
  (for_statement body: (block (statement)+) @emptiable)
  (procedure body: (block (statement)+) @emptiable)])
((block (effect) .) @emptiable (#parent? @emptiable if_statement))
