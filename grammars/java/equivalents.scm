([(binary right: (_) @_one) (compound_assignment value: (_) @_one)] @mutate
 (#match? @_one "^-?1(\\.0)?[lLfFdD]?$")
 (#swap! "*" "/") (#swap! "/" "*") (#swap! "*=" "/=") (#swap! "/=" "*=")
 (#set! reason "multiplying and dividing by 1 are the same"))

((binary right: (_) @_zero) @mutate
 (#eq? @_zero "0")
 (#swap! "<<" ">>") (#swap! ">>" "<<") (#swap! ">>>" "<<")
 (#set! reason "a shift by 0 has no direction"))

; Not for floating point, where -0.0 + 0 is 0.0.
((binary left: (identifier) @_name right: (_) @_zero) @mutate
 (#eq? @_zero "0")
 (#declared? @_name integer_name)
 (#swap! "+" "-") (#swap! "-" "+")
 (#set! reason "adding and subtracting 0 are the same"))
