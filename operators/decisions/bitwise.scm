; Puts another bitwise operator in its place, or drops a complement.
; Example: `flags & MASK` becomes `flags | MASK`

((binary) @mutate (#swap! "&" "|" "^") (#swap! "|" "&" "^") (#swap! "^" "&" "|"))

((unary operator: "~" operand: (_) @operand) @mutate (#set! variant complement) (#replace! "{operand}"))
