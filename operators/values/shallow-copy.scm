; Makes Python's deep copy a shallow one.
; Example: `copy.deepcopy(plan)` becomes `copy.copy(plan)`

((call name: (_) @part) @mutate (#language? python) (#swap! "deepcopy" "copy"))
