; Passes nothing in an argument's place, where that is no type error.
; Example: `send(user, text)` becomes `send(None, text)`

((argument) @mutate (#language? javascript python) (#not-kind? @mutate null) (#replace! "null"))

; `null` is no number or boolean, so Java's are only those that syntax shows to be objects.
((argument) @mutate (#language? java) (#kind? @mutate textual construction) (#replace! "null"))

((argument) @mutate (#language? rust) (#kind? @mutate call) (#match? @mutate "^Some\\([^()]*\\)$") (#replace! "None"))

((call arguments: (generator_expression) @part) @mutate (#replace! "(None)"))
