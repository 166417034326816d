; Empties a list, array, tuple or dictionary, or fills an empty JavaScript array.
; Example: `[first, second]` becomes `[]`

((collection) @mutate (#replace! "{mutate|no-items}"))

((array) @mutate (#language? javascript) (#not-kind? @mutate collection) (#set! variant fill) (#replace! "[\"{item}\"]"))

([(call callee: (_) @_name arguments: (arguments (_)+) @part) (construction callee: (_) @_name arguments: (arguments (_)+) @part)]
 @mutate
 (#language? javascript)
 (#eq? @_name "Array")
 (#set! variant constructor)
 (#replace! "()"))

([(call callee: (_) @_name arguments: (_) @part) (construction callee: (_) @_name arguments: (_) @part)] @mutate
 (#language? javascript)
 (#eq? @_name "Array")
 (#eq? @part "()")
 (#set! variant fill)
 (#replace! "([])"))
