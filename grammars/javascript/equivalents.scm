; Both operators turn their left side into a number in the same way.
((binary left: [(identifier) (member_expression) (call)] right: (_) @_one) @mutate
 (#eq? @_one "1")
 (#swap! "*" "/") (#swap! "/" "*")
 (#set! reason "multiplying and dividing by 1 are the same"))

((binary right: (_) @_zero) @mutate
 (#eq? @_zero "0")
 (#swap! "<<" ">>") (#swap! ">>" "<<")
 (#set! reason "a shift by 0 has no direction"))
