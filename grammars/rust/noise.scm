((macro_invocation macro: (_) @_name) @logging
 (#match? @_name "^((log|tracing)::)?(trace|debug|info|warn|error|log|event)$|^(dbg|eprint|eprintln)$"))
(effect . (logging) .) @logging
(block . (logging) .) @logging
(if_expression consequence: (logging) !alternative) @logging
(logging) @noise

((macro_invocation macro: (_) @_name) @assertion (#match? @_name "^(debug_)?assert(_eq|_ne)?$|^unreachable$"))
([(effect (assertion)) (throw (assertion))] @noise)

((call name: (_) @_name arguments: (_) @noise)
 (#any-of? @_name "expect" "expect_err" "context" "with_context" "with_capacity" "with_capacity_and_hasher"))
((function_item name: (_) @_name) @noise (#eq? @_name "size_hint"))
((impl_item trait: (_) @_trait) @noise (#match? @_trait "\\bDebug$"))

; A byte string's length is part of its type.
((string) @noise (#match? @noise "^b"))

; What no test can vary: the platform, and running out of memory.
((comparison) @platform_test (#match? @platform_test "^(\\w+::)*(size|align)_of::<"))
[(platform_test) (if condition: (platform_test))] @noise
((const_item) @noise (#contains? @noise comparison))
((if condition: (_) @noise) (#match? @noise "^!?cfg!"))
((if consequence: (block . (_) @_only .)) @noise (#match? @_only "^(\\w+::)*handle_alloc_error\\("))

; No test sees memory that is never freed, and any hash that equal values share will do.
((impl_item trait: (_) @_trait) @noise (#eq? @_trait "Drop") (#match? @noise "\\b(dealloc|free|from_raw|from_raw_parts)\\("))
((impl_item trait: (_) @_trait) @noise (#match? @_trait "\\bHash$"))

; The shortcut for a value that meets itself.
((if condition: (call) @noise) (#match? @noise "\\bptr(_|::)eq\\("))
