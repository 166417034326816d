; Drops a call that filters, trims or orders its receiver.
; Example: `name.trim()` becomes `name`

((method_call receiver: (_) @receiver name: (_) @_name) @mutate
 (#language? javascript)
 (#any-of? @_name "charAt" "filter" "reverse" "slice" "sort" "substr" "substring" "trim")
 (#not-kind? @receiver super)
 (#replace! "{receiver}"))

((method_call receiver: (_) @receiver name: (_) @_name) @mutate
 (#language? python)
 (#any-of? @_name "strip" "lstrip" "rstrip" "copy")
 (#replace! "{receiver}"))

((method_call receiver: (_) @receiver name: (_) @_name) @mutate
 (#language? java)
 (#any-of? @_name "trim" "strip" "substring" "filter" "sorted" "distinct" "limit")
 (#not-kind? @receiver super)
 (#not-match? @receiver "^[A-Z]\\w*$")
 (#not-parent? @mutate expression_statement)
 (#replace! "{receiver}"))

((method_call receiver: (_) @receiver name: (_) @_name) @mutate
 (#language? rust)
 (#any-of? @_name "trim" "trim_start" "trim_end" "abs")
 (#replace! "{receiver}"))
