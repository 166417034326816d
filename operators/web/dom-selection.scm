; Selects an element's parent, and its first child, in its place.
; Example: `querySelector("#total")` becomes `querySelector("#total").parentElement`
; Languages: javascript

((method_call name: (_) @_name) @mutate
 (#any-of? @_name "querySelector" "getElementById")
 (#replace! "{mutate}.parentElement") (#replace! "{mutate}.firstElementChild"))

((jquery_root arguments: (_ . (string) @_selector)) @mutate
 (#not-match? @_selector "^.<")
 (#replace! "{mutate}.parent()") (#replace! "{mutate}.children().first()"))
