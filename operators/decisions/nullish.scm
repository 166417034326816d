; Makes `??` take its right side when the left is there.
; Example: `size ?? 10` becomes `size && 10`
; Languages: javascript

((binary) @mutate (#swap! "??" "&&"))
