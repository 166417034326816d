; Counts the other way.
; Example: `count++` becomes `count--`

((update) @mutate (#swap! "++" "--") (#swap! "--" "++"))
