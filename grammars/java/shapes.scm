; Java's syntax in the shared vocabulary.

[(constructor_declaration) (compact_constructor_declaration)] @function @constructor
(method_declaration type: (_) @returns) @function
(lambda_expression body: (_) @returns) @function
(lambda_expression body: (expression)) @lambda
[(method_declaration type: (void_type)) (constructor)] @procedure
[(class_declaration) (interface_declaration) (enum_declaration) (record_declaration) (enum_constant)] @class
((class superclass: (_) @_base) @exception_class (#match? @_base "(Exception|Error)$"))
(constructor_body) @block
[(block) (switch_block_statement_group)] @sequence

(binary_expression) @binary
(unary_expression) @unary
(update_expression (_) @operand) @update
(assignment_expression left: (_) @target operator: "=" right: (_) @value) @assignment
((assignment_expression left: (_) @target right: (_) @value) @compound_assignment
 (#not-kind? @compound_assignment assignment))
(parenthesized_expression) @parenthesized

(method_invocation object: (_)? @receiver) @call
(object_creation_expression type: (_) @callee) @construction
(argument_list (_) @argument)

[(true) (false)] @boolean
(null_literal) @null
[(decimal_integer_literal) (hex_integer_literal) (octal_integer_literal) (binary_integer_literal)
 (decimal_floating_point_literal)] @number
(string_literal) @string
(array_initializer (_)) @collection

(if_statement condition: (parenthesized_expression (_) @condition)) @if
(ternary_expression) @ternary
(guard (_) @condition) @guard
(guard (_) @never_constant)
([(while_statement condition: (parenthesized_expression (_) @condition))
  (do_statement condition: (parenthesized_expression (_) @condition))
  (for_statement) (enhanced_for_statement)] @loop)
(switch_expression) @switch
[(switch_block_statement_group) (switch_rule)] @case
((case (switch_label) @_label) @catch_all (#match? @_label "default$"))
(switch_block (catch_all)) @open_switch
((case) @droppable_case (#not-kind? @droppable_case catch_all) (#parent? @droppable_case open_switch))

(return_statement (_)? @value) @return
(throw_statement) @throw
((break_statement) @break (#not-child? @break identifier))
((continue_statement) @continue (#not-child? @continue identifier))
((expression_statement) @effect (#not-parent? @effect switch_rule))
(switch_rule (throw_statement) @required)

([(variable_declarator name: (_) @declared_name) (formal_parameter name: (_) @declared_name)
  (enhanced_for_statement name: (_) @declared_name) (class name: (_) @declared_name)
  (lambda_expression parameters: [(identifier) @declared_name (inferred_parameters (_) @declared_name)])])
(field_access object: (this) field: (_) @member_name)
((field_declaration (modifiers) @_modifiers (variable_declarator name: (_) @static_name))
 (#match? @_modifiers "\\bstatic\\b"))
(class name: (_) @static_name)

; Text, by its declaration or by the method that makes it.
(([(local_variable_declaration type: (_) @_type (variable_declarator name: (_) @text_name))
   (field_declaration type: (_) @_type (variable_declarator name: (_) @text_name))
   (formal_parameter type: (_) @_type name: (_) @text_name)
   (enhanced_for_statement type: (_) @_type name: (_) @text_name)])
 (#eq? @_type "String"))
(([(binary (identifier) @textual) (compound_assignment (identifier) @textual)]) (#declared? @textual text_name))
((field_access field: (member_name) @_name) @textual (#declared? @_name text_name))
((call name: (_) @_name) @textual
 (#any-of? @_name "toString" "substring" "getName" "getSimpleName" "getMessage" "trim" "format" "lineSeparator"
   "toLowerCase" "toUpperCase" "replace" "repeat" "join"))
(ternary [consequence: (string) alternative: (string)]) @textual

; Locals only, since another thread can change a field between two reads.
(([(local_variable_declaration type: (_) @_type (variable_declarator name: (_) @integer_name !dimensions))
   (formal_parameter type: (_) @_type name: (_) @integer_name !dimensions)])
 (#any-of? @_type "int" "long"))

; A pattern's variable is in scope only where the compiler sees that the test held.
[(instanceof_expression name: (_)) (instanceof_expression pattern: (_))] @binding
([(binary (binding)) (unary (binding)) (parenthesized (binding))] @binding (#set! upward))

; A variable with no first value must be given one on every path.
(local_variable_declaration (variable_declarator name: (_) @unset_name !value))
((field_declaration (modifiers) @_modifiers (variable_declarator name: (_) @unset_name !value))
 (#match? @_modifiers "\\bfinal\\b"))
((declared_name) @set_name (#not-kind? @set_name unset_name))
((assignment target: [(identifier) @_name (field_access field: (member_name) @_name)]) @first_value
 (#declared? @_name declared_name)
 (#not-declared? @_name set_name))
((effect) @required (#contains? @required first_value))

; A method that gives a value cannot lose the `return` or `throw` that ends a path.
(([(return) (throw)] @required) (#not-nearest? @required procedure function))
([(if consequence: [(return) (throw)] @early_exit !alternative)
  (if consequence: (block [(return) (throw)] @early_exit) !alternative)])
