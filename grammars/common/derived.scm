; Kinds that follow from each language's shapes.

((binary operator: _ @_operator) @comparison
 (#any-of? @_operator "<" "<=" ">" ">=" "==" "!=" "===" "!==" "is" "is not"))
((binary operator: _ @_operator) @logical (#any-of? @_operator "&&" "||" "and" "or"))
((binary operator: _ @_operator) @conjunction (#any-of? @_operator "&&" "and"))
((binary operator: _ @_operator) @disjunction (#any-of? @_operator "||" "or"))
((unary operator: _ @_operator) @negation (#any-of? @_operator "!" "not"))

[(if) (ternary)] @branch
([(branch condition: (_) @condition) (loop condition: (_) @condition) (guard condition: (_) @condition)])
(loop condition: (_) @loop_condition)
(guard condition: (_) @guard_condition)
((parenthesized (_) @condition) @_outer (#kind? @_outer condition))
((parenthesized (_) @loop_condition) @_outer (#kind? @_outer loop_condition))
((parenthesized (_) @guard_condition) @_outer (#kind? @_outer guard_condition))
([(condition) (comparison) (logical)] @decision (#not-kind? @decision parenthesized))

(logical [left: (_) right: (_)] @operand)
(conjunction [left: (_) right: (_)] @conjunct)
(disjunction [left: (_) right: (_)] @disjunct)
((parenthesized (_) @operand) @_outer (#kind? @_outer operand))
((parenthesized (_) @conjunct) @_outer (#kind? @_outer conjunct))
((parenthesized (_) @disjunct) @_outer (#kind? @_outer disjunct))

(call receiver: (_)) @method_call
(function body: (_) @body)
((string) @empty_string (#match? @empty_string "^[a-zA-Z]*#*(\"\"|''|``|\"{6}|'{6})#*$"))

; Text, as far as syntax shows it.
(string) @textual
([(binary left: (textual) operator: "+")
  (binary operator: "+" right: (textual))
  (parenthesized (textual))] @textual
 (#set! upward))
[(compound_assignment target: (textual)) (compound_assignment value: (textual))] @concatenation
((binary) @concatenation (#kind? @concatenation textual))

; A statement or block that only assigns.
[(effect (assignment target: (_) @target value: (_) @value))
 (block . (effect (assignment target: (_) @target value: (_) @value)) .)] @copy

([(effect) (return) (throw)] @deletable (#not-kind? @deletable required))
(early_exit) @deletable
