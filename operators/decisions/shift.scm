; Shifts the other way.
; Example: `bits << 4` becomes `bits >> 4`

((binary) @mutate (#swap! "<<" ">>") (#swap! ">>" "<<") (#swap! ">>>" "<<"))
