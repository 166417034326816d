; Deletes a call, an assignment, a `return` or a `throw`, where the compiler allows it.
; Example: `cache.clear();` becomes `;`

((deletable) @mutate @removed (#parent? @mutate sequence) (#replace! "empty-statement"))

; TypeScript rejects `if (ready) ;`.
((deletable) @mutate (#not-parent? @mutate sequence) (#replace! "empty-block"))
