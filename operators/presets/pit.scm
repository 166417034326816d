; The kinds that pit.toml chooses by. PIT mutates bytecode, so these follow what javac makes of the source.

; Folded by the compiler.
([(binary) (unary)] @folded (#fact? @folded "constant"))
((folded) @unseen (#not-parent? @unseen return lambda))
(folded (_) @unseen)

; PIT's default filters.
[(assert_statement) (static_initializer)] @unseen
(enum_body_declarations (constructor) @unseen)
((field_declaration (modifiers) @_modifiers (variable_declarator value: (_) @unseen))
 (#match? @_modifiers "\\bstatic\\b")
 (#not-contains? @unseen function)
 (#not-kind? @unseen function))
((effect (logging)) @unseen (#not-match? @unseen "^System\\.|printStackTrace"))
((method_declaration (modifiers (_ name: (_) @_name))) @never_null (#match? @_name "NotNull$"))
(for_statement update: (_) @loop_counter)

; `!` costs no jump of its own.
(parenthesized [(comparison) (logical)]) @jump
(negation operand: [(jump) (negation)]) @negated_jump

([(binary) (compound_assignment)] @joins_strings (#fact? @joins_strings "string"))
((compound_assignment target: (_) @_target) @joins_strings (#fact? @_target "string"))
((update operand: (_) @_name) @local_increment (#fact? @_name "int-local"))
((compound_assignment target: (_) @_name operator: ["+=" "-="] value: (_) @_step) @local_increment
 (#fact? @_name "int-local")
 (#fact? @_step "constant"))
((effect (call) @_call) @void_call (#fact? @_call "void"))

(function returns: [(integral_type) (floating_point_type)]) @gives_primitive
((lambda_expression body: (_) @_body) @gives_primitive (#fact? @_body "returns:int" "returns:long" "returns:double"))
([(return) @primitive_result (return (_) @primitive_result) (lambda body: (_) @primitive_result)]
 (#nearest? @primitive_result gives_primitive function))
(([(return (_) @_value) @empty_result (return (_) @_value @empty_result)])
 (#match? @_value "^(\\w+\\.)*(empty(List|Set|Map)?\\(\\)|(List|Set|Map)\\.of\\(\\))$"))

; PIT takes a result for the constant that its bytecode ends with, and does not replace that with itself.
[(comparison) (logical) (negation) (jump) (ternary alternative: (false))] @false_last
(ternary alternative: (null)) @null_last
(return (false_last)) @false_last
(return (null_last)) @null_last
