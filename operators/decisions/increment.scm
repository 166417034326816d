; Counts the other way.
; Example: `count++` becomes `count--`
; Languages: javascript java

((update) @mutate (#swap! "++" "--") (#swap! "--" "++"))
