; The kinds that default.toml chooses by.

((comparison) @comparison_in_and (#kind? @comparison_in_and conjunct))
((comparison) @comparison_in_or (#kind? @comparison_in_or disjunct))

; With each side forced, swapping "and" with "or" shows nothing more.
((logical left: (_) @_left right: (_) @_right) @both_forced
 (#kind? @_left comparison both_forced)
 (#kind? @_right comparison both_forced)
 (#set! upward))
((conjunction) @whole_and (#kind? @whole_and condition both_forced) (#not-kind? @whole_and operand))
((disjunction) @whole_or (#kind? @whole_or condition both_forced) (#not-kind? @whole_or operand))

; A function that is one decision or one literal has mutants enough.
([(body . (return value: [(decision) (boolean) (number) (string)]) @forced_result .)
  (body . [(decision) (boolean) (number) (string)] @forced_result .)])

; The operator beside a literal has a mutant that asks for the same test.
([(binary [(number) (string)] @covered_literal) (compound_assignment value: (number) @covered_literal)]
 (#not-parent? @covered_literal logical concatenation))
(unary (number) @covered_literal)
((call name: (_) @_name arguments: (_ (number) @covered_literal)) (#any-of? @_name "min" "max"))

; So has the statement around it, which is deleted.
([(deletable (assignment value: [(boolean) (number) (string)] @covered_literal))
  (deletable (method_call arguments: (_ . (string) @covered_literal .)))] @_statement
 (#not-kind? @_statement wiring)
 (#kind? @_statement effect))

; At the boundary both ways give the same: the two sides are known to differ, or the greater or lesser is chosen.
([(if condition: (comparison left: (_) @_a operator: ["!=" "!=="] right: (_) @_b)
      consequence: (block . [(comparison left: (_) @_x right: (_) @_y) @no_boundary
                             (return value: (comparison left: (_) @_x right: (_) @_y) @no_boundary)]))
  (if condition: (comparison left: (_) @_a right: (_) @_b) @no_boundary
      consequence: [(copy target: (_) @_x value: (_) @_y) (copy target: (_) @_y value: (_) @_x)] !alternative)
  (ternary condition: (comparison left: (_) @_a right: (_) @_b) @no_boundary consequence: (_) @_x alternative: (_) @_y)
  (ternary condition: (comparison left: (_) @_a right: (_) @_b) @no_boundary consequence: (_) @_y alternative: (_) @_x)]
 (#eq? @_a @_x)
 (#eq? @_b @_y))

; A long list of literals is data: it is emptied, but not changed item by item.
[(collection . (_) . (_) . (_) . (_) . (_) . (_) . (_) . (_) . (_))
 (object . (_) . (_) . (_) . (_) . (_) . (_) . (_) . (_) . (_))] @table
(table (_) @row)
(pair key: (collection) @row)
