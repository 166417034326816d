; Swaps `break` with `continue`. In Python, `break` also becomes `return`.
; Example: `continue` becomes `break`

((break) @mutate (#language? -python -rust) (#nearest? @mutate loop switch) (#swap! "break" "continue"))

((break) @mutate (#language? python rust) (#swap! "break" "continue"))

((break) @mutate (#language? python) (#nearest? @mutate function class) (#swap! "break" "return"))

((continue) @mutate (#swap! "continue" "break"))
