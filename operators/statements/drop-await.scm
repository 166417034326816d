; Goes on without waiting.
; Example: `await save(order)` becomes `save(order)`

((await operand: (_) @operand) @mutate (#replace! "{operand}"))
