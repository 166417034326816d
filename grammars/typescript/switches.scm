; What TypeScript adds to JavaScript's switches.

; The compiler computes these, and numbers the members that follow.
(enum_declaration) @unswitchable
(ambient_declaration) @unswitchable

[(type_alias_declaration) (function_signature)] @terminated

; A line break may be all that parts two members.
([(object_type) (interface_body)] @verbatim
  (#match? @verbatim "[^{,;\\s]\\s*\\n\\s*[^\\s}]"))

; `a + b!` is parsed as `(a + b)!`, so nothing inside can be trusted to be a whole expression.
(non_null_expression
  [
    (binary_expression)
    (ternary_expression)
    (assignment_expression)
    (augmented_assignment_expression)
    (arrow_function)
  ] @fixed)

; A cast may be a host where its operand gets no name from it.
((variable_declarator value: [(as_expression) (satisfies_expression)] @switch.expression)
  (#not-contains? @switch.expression arrow_function function_expression generator_function class))

([
  (as_expression . [(object) (array)] @switch.expression)
  (satisfies_expression . [(object) (array)] @switch.expression)
]
  (#not-leads? @switch.expression expression_statement))
