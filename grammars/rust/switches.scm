; Where a switch may stand in Rust. A host is always a value, never a place.

; A function's body is the host of last resort, where an arm compiles exactly as its splice would.
((function_item return_type: (_) @_type body: (block) @switch.iterator_body)
 (#match? @_type "^impl\\s+Iterator\\s*<[^+]*>\\s*(\\+\\s*('\\w+|use<[^>]*>|Send|Sync)\\s*)*$")
 (#not-contains? @switch.iterator_body return_expression))
((function_item return_type: (_) @_type body: (block) @switch.opaque_body) (#match? @_type "\\bimpl\\b"))
((function_item return_type: (_) @_type body: (block) @switch.body) (#not-match? @_type "\\bimpl\\b"))
(function_item !return_type body: (block) @switch.body)

((block) @switch.block
 (#not-parent? @switch.block function_item block_expression_with_attribute expression_with_attribute)
 (#not-match? @switch.block "^'"))

((expression_statement) @switch.statement (#not-match? @switch.statement "^#"))
((block (macro_invocation_item !attributes) @switch.statement))

; A receiver's temporaries must outlive the rest of its chain, so the whole chain is the host.
([(binary_expression) (type_cast_expression) (call_expression) (macro_invocation) (try_expression) (await_expression)
  (reference_expression) (range_expression) (if_expression) (match_expression) (assignment_expression)
  (compound_assignment_expr) (return_expression) (break_expression) (continue_expression)] @switch.expression
 (#not-parent? @switch.expression expression_statement field_expression index_expression try_expression
  await_expression const_item else_clause macro_invocation_item expression_with_attribute block_expression_with_attribute))

; Constants stay beside their operator, which types them and lets the compiler see an overflow.
; Behind `&` they stay constant, so that they live for ever.
([(_literal) (array_expression) (tuple_expression) (struct_expression) (unary_expression ["!" "-"])] @switch.expression
 (#not-parent? @switch.expression binary_expression unary_expression type_cast_expression parenthesized_expression
  compound_assignment_expr assignment_expression range_expression index_expression field_expression
  expression_statement expression_with_attribute const_item)
 (#not-inside? @switch.expression reference_expression))

; A condition is a `bool`, so reading it moves nothing.
([(if_expression condition: (_) @switch.expression) (while_expression condition: (_) @switch.expression)
  (match_pattern condition: (_) @switch.expression)]
 (#not-kind? @switch.expression let_condition let_chain))

[(loop_expression body: (block) @always.turn) (while_expression body: (block) @always.turn)
 (for_expression body: (block) @always.turn)]
((function_item (function_modifiers) @_modifiers) @uncounted (#match? @_modifiers "\\bconst\\b"))

; What the compiler evaluates, and what only looks like an expression.
[(const_item) (static_item) (const_block) (enum_item) (array_type) (type_arguments) (type_parameters)
 (attributes) (inner_attribute_item) (token_tree) (extern_modifier) (parameters) (closure_parameters)] @fixed
[(array_expression length: (_) @fixed) (field_expression field: (_) @fixed) (field_initializer field: (_) @fixed)
 (match_pattern . (_) @fixed) (let_condition pattern: (_) @fixed) (let_declaration pattern: (_) @fixed)
 (let_declaration type: (_) @fixed) (for_expression pattern: (_) @fixed)]
([(function_item body: (_) @live) (closure_expression body: (_) @live)] (#inside? @live const_item static_item))

; Not a switch, but a question to the compiler: what is the mutant's value?
((const_item type: (primitive_type) @with.type value: (_ (_)) @switch.constant @live)
 (#match? @with.type "^[biuc]")
 (#not-kind? @live block)
 (#not-inside? @live impl_item trait_item function_item))
(const_item value: (_ (_) @fixed))

(raw_string_literal) @verbatim
((string_literal) @verbatim (#match? @verbatim "\\\\\\r?\\n"))
(_ (attributes (line_outer_doc_comment))) @verbatim
(string_literal) @escaped

; Functions. A test is run by its name alone, so it stands as free as one with no attribute.
((function_item body: (block . "{" @stand) @entry.entry) @_function
 (#not-match? @_function "[(\\[]naked[)\\]]")
 (#not-match? @entry.entry "#!\\[|//!"))
((function_item name: (_) @with.name body: (_) @with.body) @free
 (#not-inside? @free impl_item trait_item)
 (#match? @free "^(#\\[(test|inline)\\]\\s*)*[a-z]"))

; Explaining survivors.
((binary_expression left: (_) @with.left operator: ["<" "<=" ">" ">=" "==" "!="] right: (_) @with.right) @probe.compared
 (#not-contains? @probe.compared await_expression))
((binary_expression left: (_) @with.left operator: ["+" "-" "*" "/" "%" "&" "|" "^" "<<" ">>"] right: (_) @with.right) @probe.computed
 (#not-contains? @probe.computed await_expression))

[(string_literal) (raw_string_literal) (char_literal) (integer_literal) (float_literal)] @literal
