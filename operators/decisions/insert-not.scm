; Negates a condition, or an operand of "and" or "or", that is no comparison.
; Example: `if (ready)` becomes `if (!ready)`

([(condition) (operand)] @mutate
 (#not-kind? @mutate comparison logical negation parenthesized boolean binding)
 (#replace! "{not}{mutate}"))
