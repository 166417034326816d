; Makes Python's deep copy a shallow one.
; Example: `copy.deepcopy(plan)` becomes `copy.copy(plan)`
; Languages: python

((call name: (_) @part) @mutate (#swap! "deepcopy" "copy"))
