; Flips a boolean.
; Example: `true` becomes `false`

((boolean) @mutate (#swap! "true" "false") (#swap! "false" "true"))
