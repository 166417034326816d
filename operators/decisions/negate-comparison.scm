; Gives a comparison the opposite result.
; Example: `a == b` becomes `a != b`

((comparison) @mutate (#set! variant order) (#swap! "<" ">=") (#swap! "<=" ">") (#swap! ">" "<=") (#swap! ">=" "<"))

((comparison) @mutate
 (#set! variant equality)
 (#swap! "==" "!=") (#swap! "!=" "==") (#swap! "===" "!==") (#swap! "!==" "==="))

((comparison) @mutate
 (#language? python)
 (#set! variant keyword)
 (#swap! "is" "is not") (#swap! "is not" "is") (#swap! "in" "not in") (#swap! "not in" "in"))
