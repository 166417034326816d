; Moves a comparison's boundary: `<` becomes `<=`. A survivor asks for a test at the boundary itself.
; Example: `age >= 18` becomes `age > 18`

((comparison) @mutate (#swap! "<" "<=") (#swap! "<=" "<") (#swap! ">" ">=") (#swap! ">=" ">"))
