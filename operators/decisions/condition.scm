; Forces a condition, a match guard, a comparison or an "and" or "or" to be true, and to be false.
; A loop's condition is only made false.
; Example: `if (total > limit)` becomes `if (true)`

((decision) @mutate
 (#not-kind? @mutate loop_condition binding never_constant)
 (#not-contains? @mutate first_value)
 (#replace! "always") (#replace! "never"))

((loop_condition) @mutate (#language? -java) (#replace! "never"))

; To javac, the body of `while (false)` is unreachable, and so is an error.
((loop_condition) @mutate
 (#language? java)
 (#not-kind? @mutate binding boolean)
 (#not-contains? @mutate first_value)
 (#replace! "Boolean.FALSE"))

; It also rejects `when false`, and the cases that `when true` hides.
((never_constant) @mutate
 (#language? java)
 (#not-kind? @mutate binding boolean)
 (#not-contains? @mutate first_value)
 (#replace! "Boolean.TRUE") (#replace! "Boolean.FALSE"))

((for_statement condition: (empty_statement) @part) @mutate
 (#language? javascript)
 (#set! variant endless)
 (#replace! "false;"))
