; Operators can be overloaded, so the left side must be declared a whole number.

((binary left: (identifier) @_name right: (_) @_one) @mutate
 (#eq? @_one "1")
 (#declared? @_name integer_name)
 (#swap! "*" "/") (#swap! "/" "*")
 (#set! reason "multiplying and dividing by 1 are the same"))

((binary left: (identifier) @_name right: (_) @_zero) @mutate
 (#eq? @_zero "0")
 (#declared? @_name integer_name)
 (#swap! "+" "-") (#swap! "-" "+") (#swap! "<<" ">>") (#swap! ">>" "<<")
 (#set! reason "adding or shifting by 0 has no direction"))
