; Drops or flips a sign.
; Example: `-offset` becomes `offset`

((unary operator: "-" operand: (_) @operand) @mutate (#set! variant drop) (#replace! "{operand}"))

((unary) @mutate (#language? -rust) (#swap! "+" "-") (#swap! "-" "+"))
