; Counts the other way.
; Example: `count++` becomes `count--`
; Languages: -python -rust

((update) @mutate (#swap! "++" "--") (#swap! "--" "++"))
