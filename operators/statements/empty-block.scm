; Empties a function's body or another block, where the compiler allows it.
; Example: `{ cache.clear(); }` becomes `{}`

((emptiable (statement)+ @removed) @mutate (#language? -python) (#replace! "empty-block"))

; A docstring stays.
((emptiable (statement)+ @mutate @removed) (#language? python) (#replace! "empty-block"))
