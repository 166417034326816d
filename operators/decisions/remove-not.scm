; Drops a negation.
; Example: `!done` becomes `done`

((negation operand: (_) @operand) @mutate (#not-kind? @mutate binding) (#replace! "{operand}"))
