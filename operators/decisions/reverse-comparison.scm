; Turns an order around, or narrows it to equality.
; Example: `a > b` becomes `a < b`

((comparison) @mutate (#swap! "<" ">" "==") (#swap! ">" "<" "==") (#swap! "<=" ">=") (#swap! ">=" "<="))
