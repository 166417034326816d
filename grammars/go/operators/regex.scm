((call callee: (_) @_callee arguments: (_ . (raw_string_literal) @mutate))
 (#match? @_callee "^regexp\\.(MustCompile|Compile|Match)")
 (#replace! "{mutate|raw-regex}"))

((call callee: (_) @_callee arguments: (_ . (interpreted_string_literal) @mutate))
 (#match? @_callee "^regexp\\.(MustCompile|Compile|Match)")
 (#replace! "{mutate|escaped-regex}"))
