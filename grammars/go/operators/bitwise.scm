((binary) @mutate (#set! variant complement) (#swap! "&^" "&"))

((unary operator: "^" operand: (_) @operand) @mutate (#set! variant complement) (#replace! "{operand}"))
