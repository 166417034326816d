; JavaScript's syntax in the shared vocabulary.

[(function_declaration) (function_expression) (generator_function) (generator_function_declaration)
 (method_definition) (arrow_function)] @function
(arrow_function body: (expression)) @lambda
[(variable_declarator value: (function)) (pair key: (_) @name value: (function))
 (field_definition property: (_) @name value: (function)) (public_field_definition value: (function))
 (assignment_expression left: [(identifier) @name (member_expression property: (_) @name)] right: (function))] @named_value
(class_declaration) @class
(statement_block) @block
[(program) (statement_block) (switch_case) (switch_default)] @sequence

(binary_expression) @binary
(unary_expression argument: (_) @operand) @unary
(update_expression argument: (_) @operand) @update
(assignment_expression left: (_) @target right: (_) @value) @assignment
(augmented_assignment_expression left: (_) @target right: (_) @value) @compound_assignment
(parenthesized_expression) @parenthesized
(await_expression (_) @operand) @await

(call_expression function: (_) @callee arguments: (arguments)) @call
(call_expression function: (identifier) @name arguments: (arguments)) @call
(call_expression function: (member_expression object: (_) @receiver property: (_) @name) arguments: (arguments)) @call
(new_expression constructor: (_) @callee) @construction
(arguments (expression) @argument)

[(true) (false)] @boolean
(undefined) @null
(template_string) @string
(array . (_)) @collection

(if_statement condition: (parenthesized_expression (_) @condition)) @if
(ternary_expression) @ternary
([(while_statement condition: (parenthesized_expression (_) @condition))
  (do_statement condition: (parenthesized_expression (_) @condition))
  (for_statement condition: (expression) @condition)] @loop)
[(for_statement) (for_in_statement)] @loop
(switch_statement) @switch
[(switch_case) (switch_default)] @case

(return_statement (_)? @value) @return
(throw_statement) @throw
(break_statement !label) @break
(continue_statement !label) @continue
(call_expression function: (super)) @super_call
((expression_statement . [(string) (super_call) (internal_module)]) @fixture)
((expression_statement) @fixture (#match? @fixture "^(await\\s+)?using\\s+[\\w$]"))
((expression_statement) @effect (#not-kind? @effect fixture))
((statement_block (statement)+) @emptiable (#not-parent? @emptiable class_static_block internal_module module))

; A function that is called at once or handed to a loader, at the top of a file, stands for the module.
((program (expression_statement [(call) (unary (call)) (parenthesized (call))] @module_call)))
(module_call [(parenthesized (function) @module_wrapper) (function) @module_wrapper
              (arguments (function_expression) @module_wrapper)])
((program (expression_statement [(unary (call (function) @module_wrapper))
                                 (parenthesized (call (function) @module_wrapper))])))

([(variable_declarator name: (identifier) @declared_name)
  (class_declaration name: (_) @declared_name)
  (formal_parameters (identifier) @declared_name)
  (arrow_function parameter: (identifier) @declared_name)
  (assignment_pattern left: (identifier) @declared_name)
  (for_in_statement kind: _ left: (identifier) @declared_name)
  (import_specifier (identifier) @declared_name)
  (import_clause (identifier) @declared_name)
  (object_pattern (shorthand_property_identifier_pattern) @declared_name)])
((function) @scope (#not-kind? @scope module_wrapper))
((declared_name) @static_name (#not-inside? @static_name scope))

; Where new text could be read as something else.
([(expression_statement (_) @bare_start) (lambda body: (_) @bare_start)])
((sequence (statement) @_before . (statement) @follows_open_statement) (#not-match? @_before ";$"))
