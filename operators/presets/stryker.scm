; The kinds that stryker.toml chooses by.

; Stryker passes over enums, and over the value in a cast as well as the type.
(enum_declaration) @unseen
((as_expression) @unseen (#not-child? @unseen misparsed))
(as_expression (misparsed right: (_) @unseen))
((export_statement value: (string) @unseen) (#not-kind? @unseen template_string))

(parenthesized (string)) @string_in_parentheses
[(binary left: [(string) (string_in_parentheses)])
 (binary right: [(string) (string_in_parentheses)])
 (compound_assignment value: [(string) (string_in_parentheses)])] @beside_string
((binary left: [(binary right: (string)) @_left (parenthesized (binary right: (string)) @_left)]) @beside_string
 (#not-kind? @_left logical))

; The test of `?:` is forced only if it is a comparison, an "and" or an "or".
((condition) @plain_test (#nearest? @plain_test ternary if loop) (#not-kind? @plain_test comparison logical))

; TypeScript wants the call of `super` in a constructor that initialises fields.
((method_definition name: (_) @_name parameters: (_ (_ [(accessibility_modifier) "readonly"])) body: (_) @initialising_body)
 (#eq? @_name "constructor")
 (#contains? @initialising_body super_call))
((class_body [(field_definition value: (_)) (public_field_definition value: (_))]) @with_fields)
((with_fields (method_definition name: (_) @_name body: (_) @initialising_body))
 (#eq? @_name "constructor")
 (#contains? @initialising_body super_call))
