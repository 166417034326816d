; Drops a match arm or case that another can stand in for. A JavaScript case keeps its label and falls through.
; Example: `case 1: return "one";` becomes `case 1:`

((switch_case value: (_) @value body: (_)+) @mutate (#replace! "case {value}:"))

((switch_default body: (_)+) @mutate (#replace! "default:"))

((droppable_case) @mutate (#replace! ""))
