; Changes that syntax alone proves to have no effect. A mutant that gives the same program is `Ignored`.

((function body: (block (return) @mutate .))
 (#match? @mutate "^return( None)?;?$")
 (#replace! "empty-statement")
 (#set! reason "the function ends there anyway"))

; For whole numbers, it does not matter which of two equals is chosen.
(([(ternary condition: (comparison left: (_) @_a right: (_) @_b) @mutate consequence: (_) @_x alternative: (_) @_y)
   (ternary condition: (comparison left: (_) @_a right: (_) @_b) @mutate consequence: (_) @_y alternative: (_) @_x)
   (if condition: (comparison left: (_) @_a right: (_) @_b) @mutate consequence: (copy target: (_) @_x value: (_) @_y) !alternative)
   (if condition: (comparison left: (_) @_a right: (_) @_b) @mutate consequence: (copy target: (_) @_y value: (_) @_x) !alternative)])
 (#eq? @_a @_x) (#eq? @_b @_y)
 (#kind? @_a identifier) (#kind? @_b identifier)
 (#declared? @_a integer_name) (#declared? @_b integer_name)
 (#swap! "<" "<=") (#swap! "<=" "<") (#swap! ">" ">=") (#swap! ">=" ">")
 (#set! reason "either of two equal numbers gives the same result"))
