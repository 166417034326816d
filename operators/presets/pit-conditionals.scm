; The kinds that pit-conditionals.toml chooses by. `_ELSE` always takes a jump of the bytecode, and `_IF` never does.

; Each comparison and each other leaf of a condition is one jump.
((negation operand: (_) @tested))
([(condition) (operand)] @tested)
((parenthesized (_) @tested) @_outer (#kind? @_outer tested))
([(tested) (comparison)] @decision @leaf (#not-kind? @leaf logical negation parenthesized boolean binding))

; Most jumps are taken when their leaf is false, and these when it is true.
([(do_statement condition: (_) @on_true)
  (disjunction left: (_) @on_true)
  (logical right: (_) @on_true) @_alike
  (parenthesized (_) @on_true) @_alike
  (negation operand: (_) @on_true) @_unlike]
 (#kind? @_alike on_true)
 (#not-kind? @_unlike on_true))

(comparison operator: ["<" "<=" ">" ">="]) @ordering
((leaf) @order_jump (#kind? @order_jump ordering) (#not-kind? @order_jump on_true))
((leaf) @equal_jump (#not-kind? @equal_jump ordering on_true))
((ordering) @reversed_order_jump (#kind? @reversed_order_jump on_true))
((leaf) @reversed_equal_jump (#kind? @reversed_equal_jump on_true) (#not-kind? @reversed_equal_jump ordering))
