; Deletes a call, an assignment, a `return` or a `throw`, where the compiler allows it.
; Example: `cache.clear();` becomes `;`

([(effect) (return) (throw)] @mutate @removed (#not-kind? @mutate required) (#replace! "empty-statement"))

((early_exit) @mutate @removed (#kind? @mutate required) (#replace! "empty-statement"))
