; Makes an optional access a plain one. A survivor asks for a test in which the value is missing.
; Example: `user?.name` becomes `user.name`
; Languages: javascript

((member_expression (optional_chain) @part) @mutate (#replace! "."))

([(subscript_expression (optional_chain) @part) (call_expression [(optional_chain) "?."] @part)] @mutate
 (#replace! ""))
