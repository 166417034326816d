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

; A string that a whole condition tests for is covered by forcing the condition.
([(call arguments: (_ . (string) @covered_literal .)) (call receiver: (string) @covered_literal)] @_test
 (#kind? @_test condition))

; That a count starts at 0 needs no test of its own: its updates and uses have mutants of their own.
([(variable_declarator value: (number) @start) (let_declaration (mutable_specifier) value: (number) @start)
  (field_initializer value: (number) @start) (array_expression (number) @start length: (_))]
 (#match? @start "^0(_?[iu]\\w+)?$")
 (#inside? @start function))

; -1 as a first value means "none yet", and any other value that is never used would do.
([(variable_declarator value: (unary) @start) (let_declaration value: (unary) @start)
  (field_initializer value: (unary) @start) (assignment value: (unary) @start)]
 (#eq? @start "-1"))

; One more of "as many as there may be".
((number) @start (#match? @start "^9{6,}$"))

; Clearing up: the old value is seldom read before the next is written.
((effect (assignment value: (null))) @tidying (#not-nearest? @tidying constructor function))

; Without its first value a JavaScript property is `undefined`, which mostly acts as these do.
((function name: (_) @_name
   body: (block (effect (assignment target: (member_expression object: (this)) value: (_) @_value)) @tidying))
 (#match? @_name "^(constructor$|[A-Z])")
 (#any-of? @_value "0" "-1" "false"))

; Of a compound assignment's two mutants, one is enough. Deleting a mask often changes only bits that nothing reads.
((effect (compound_assignment operator: "&=")) @tidying)
((effect (compound_assignment) @deleted_whole) @_statement (#kind? @_statement deletable) (#not-kind? @_statement tidying))

; A test at a comparison's boundary also pins the arithmetic on its two sides.
([(comparison left: (binary) @pinned operator: ["<" "<=" ">" ">="])
  (comparison operator: ["<" "<=" ">" ">="] right: (binary) @pinned)])
([(pinned (binary) @pinned) (pinned (parenthesized (binary) @pinned))])

; One more turn past the end either fails at once or, in JavaScript, reads `undefined` and does no harm.
((comparison operator: "<" right: (_) @_end) @no_boundary
 (#kind? @no_boundary loop_condition)
 (#match? @_end "(\\.(length|size\\(\\)|length\\(\\)|len\\(\\))$|^len\\()"))

; At the boundary a clamp changes nothing, and a difference is zero.
([(if condition: (comparison left: (_) @_a right: (_) @_b) @no_boundary
      consequence: (block . [(binary left: (_) @_x operator: "-" right: (_) @_y)
                             (return value: (binary left: (_) @_x operator: "-" right: (_) @_y))] .))
  (ternary condition: (comparison left: (_) @_a right: (_) @_b) @no_boundary
      consequence: (binary left: (_) @_x operator: "-" right: (_) @_y) alternative: (number))]
 (#eq? @_a @_x)
 (#eq? @_b @_y))

; Guards that only save work. What they guard does no harm when there is no need for it:
; removing what is not there, converting what is converted, or going through nothing.
((if condition: (_) @saves_work
     consequence: [(effect (method_call name: (_) @_name)) (block . (effect (method_call name: (_) @_name)) .)]
     !alternative)
 (#any-of? @_name "remove" "discard" "delete" "clear")
 (#not-kind? @saves_work comparison logical))
((if condition: (negation operand: (call name: (_) @_test arguments: (_ . (_) @_value))) @saves_work
     consequence: (copy target: (_) @_target value: (call)))
 (#eq? @_test "isinstance")
 (#eq? @_value @_target))
((if condition: (_) @saves_work consequence: [(loop) (block . (loop) .)] !alternative)
 (#match? @saves_work "^(![\\w.]+\\.(isEmpty|is_empty)\\(\\)|[\\w.]+\\.length|([\\w.]+\\.(length|size\\(\\)|len\\(\\))|len\\([\\w.]+\\)) (>|!==?) 0)$"))

; The last test of a chain, when all that is left cannot happen.
(if (elif_clause condition: (_) @saves_work) . (else_clause (impossible)))
((if condition: (_) @saves_work alternative: [(impossible) (else_clause (impossible))]) @_chain
 (#not-child? @_chain elif_clause))

; An empty range does nothing, so a guard against one only saves work.
([(if condition: (comparison left: (_) @_end operator: ">" right: (_) @_start) @no_boundary @saves_work
      consequence: (block . (effect (call arguments: [(_ (_) @_from . (_) @_to) (_ (call arguments: (_ (_) @_from . (_) @_to)))])) .)
      !alternative)]
 (#eq? @_start @_from)
 (#eq? @_end @_to))

; Equal things compare as equal by the long way too.
((if condition: (comparison left: (identifier) operator: ["==" "===" "is"] right: (identifier)) @same
     consequence: [(return value: (_) @_result) (block . (return value: (_) @_result) .)] !alternative)
 (#any-of? @_result "0" "Ordering::Equal"))

; Without this check, the first use of the value throws the same exception.
((effect (call name: (_) @_name)) @tidying (#eq? @_name "requireNonNull"))

; With no types left, the test is forced.
((call name: (_) @_name arguments: (_ (collection) @row)) (#any-of? @_name "isinstance" "issubclass"))
