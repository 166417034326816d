; A static changes through a shared reference, so any use of one may write it.
((static_item name: (_) @changing_name type: (_) @_type) (#match? @_type "Cell|Lock|Mutex|Atomic|Once|Lazy"))
(static_item (mutable_specifier) name: (_) @changing_name)
(([(field_expression value: (identifier) @state_write) (reference_expression value: (identifier) @state_write)
   (unary_expression (identifier) @state_write)])
 (#declared? @state_write changing_name))

; Those of `thread_local!` and `lazy_static!` are declared in tokens.
((method_call receiver: (identifier) @_name name: (_) @_method) @state_write
 (#match? @_name "^[A-Z][A-Z0-9_]+$")
 (#match? @_method "^(with|lock|write|set|replace|take|store|fetch_|get_or_)"))
