; Goes on without waiting.
; Example: `await save(order)` becomes `save(order)`
; Languages: javascript python

((await operand: (_) @operand) @mutate (#replace! "{operand}"))
