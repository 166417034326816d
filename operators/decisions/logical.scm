; Swaps "and" with "or".
; Example: `valid && ready` becomes `valid || ready`

((logical) @mutate (#not-kind? @mutate binding) (#swap! "and" "or") (#swap! "or" "and"))
