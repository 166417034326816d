; Where Python's switches stand. See docs/switches.md.

; Expressions

((expression_statement . (expression) @switch.skipped .)
  (#kind? @switch.skipped "call" "await"))

; The grammar reads `*a + b` as `(*a) + b`, and `x := a if b else c` as `(x := a) if b else c`.
([(primary_expression) (comparison_operator) (expression_list)] @switch.expression
  (#not-kind? @switch.expression "binary_operator")
  (#not-parent? @switch.expression "concatenated_string")
  (#not-match? @switch.expression "^\\*"))

; It also reads `await a ** b` as `await (a ** b)`, and `a ^ b & c` as `(a ^ b) & c`.
((binary_operator operator: _ @operator) @switch.expression
  (#not-eq? @operator "^")
  (#not-parent? @switch.expression "await")
  (#not-match? @switch.expression "^\\*"))

((binary_operator operator: "^") @switch.expression
  (#not-parent? @switch.expression "await" "binary_operator")
  (#not-match? @switch.expression "^\\*"))

; And `with a or b as c` as `with a or (b as c)`.
([(boolean_operator) (not_operator) (conditional_expression) (lambda)] @switch.expression
  (#not-contains? @switch.expression "as_pattern")
  (#not-match? @switch.expression "^\\*"))

; Statements. The worker swaps a function's code, so those outside any function have no switch.

([(expression_statement) (return_statement) (raise_statement) (assert_statement) (delete_statement)
  (break_statement) (continue_statement) (import_statement) (import_from_statement)] @switch.before
  (#inside? @switch.before "function_definition"))

((block . [(expression_statement) (return_statement) (raise_statement) (assert_statement) (delete_statement)
           (break_statement) (continue_statement) (import_statement) (import_from_statement)
           (pass_statement) (global_statement) (nonlocal_statement)] @stand) @switch.after @entry.after
  (#kind? @stand "expression_statement" "pass_statement" "global_statement" "nonlocal_statement")
  (#match? @stand "^([rRuU]?[\"']|pass$|global |nonlocal )")
  (#inside? @switch.after "function_definition"))

((block . [(expression_statement) (return_statement) (raise_statement) (assert_statement) (delete_statement)
           (break_statement) (continue_statement) (import_statement) (import_from_statement)] @stand) @switch.before @entry.before
  (#not-match? @stand "^[rRuU]?[\"']")
  (#inside? @switch.before "function_definition"))

((block . [(if_statement condition: (_) @stand)
           (while_statement condition: (_) @stand)
           (for_statement right: (_) @stand)
           (match_statement . subject: (_) @stand)
           (with_statement (with_clause . (with_item value: (call) @stand)))
           (with_statement (with_clause . (with_item value: (attribute) @stand)))
           (with_statement (with_clause . (with_item value: (identifier) @stand)))
           (with_statement (with_clause . (with_item value: (as_pattern . (_) @stand))))]) @switch.header @entry.header
  (#inside? @switch.header "function_definition"))

((block . (try_statement body: (block . [(expression_statement) (return_statement) (delete_statement)
                                         (import_statement) (import_from_statement)] @stand))) @switch.before @entry.before
  (#inside? @switch.before "function_definition"))

(module (function_definition name: (_) @with.name body: (_) @with.body) @free
  (#not-match? @with.name "^__"))

; Explaining survivors. Between an `await` and the other operand, the same code can run again.

([(binary_operator left: (_) @with.left right: (_) @with.right)
  (comparison_operator . (_) @with.left . (_) @with.right .)] @probe.operands
  (#not-contains? @probe.operands "await" "yield")
  (#not-match? @probe.operands "^\\*"))

((string . (string_start) . (string_content)) @literal)
[(integer) (float) (list . (_)) (tuple . (_)) (set) (dictionary . (_))] @literal
(_ condition: (_) @condition)
(conditional_expression . (_) . (_) @condition)
(if_clause (_) @condition)

; Loop counters

(while_statement condition: (_) @always.while)
([(for_statement right: (_) @always.for) (for_in_clause right: (_) @always.for)] @loop
  (#not-match? @loop "^async"))

; The runtime

(module [(import_statement) (import_from_statement) (expression_statement (assignment))] @first.load-before)
(module (expression_statement (call)) @first.load-before)
(module (try_statement body: (block . [(import_statement) (import_from_statement)] @first.load-before)))
(module (if_statement condition: (_) @first.load-in-header))
(module [(function_definition) (class_definition) (decorated_definition)] @first.load-last .)

; What is no value, or is read as text

[(as_pattern_target) (case_pattern)] @fixed
(delete_statement (_) @fixed)
(interpolation "=") @fixed
((string (string_start) @_start (interpolation) @fixed) (#match? @_start "^[rR]?[tT]"))
(type) @unswitchable
(type_alias_statement) @unswitchable

(module . (comment)* . (expression_statement . [(string) (concatenated_string)] .) @unswitchable)
(class_definition body: (block . (expression_statement . [(string) (concatenated_string)] @unswitchable @anchor .)))
(function_definition body: (block . (expression_statement . [(string) (concatenated_string)] @unswitchable @anchor .)))

[(yield) (global_statement) (nonlocal_statement)] @anchor
(string) @verbatim
