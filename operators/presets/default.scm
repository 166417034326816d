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

; A long list of literals is data: it is emptied, but not changed item by item.
[(collection . (_) . (_) . (_) . (_) . (_) . (_) . (_) . (_) . (_))
 (object . (_) . (_) . (_) . (_) . (_) . (_) . (_) . (_) . (_))] @table
(table (_) @row)
