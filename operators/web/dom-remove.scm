; Leaves an element in place.
; Example: `row.remove()` becomes `row`
; Languages: javascript

([(method_call receiver: (_) @element name: (_) @_dom arguments: (_) @_none)
  (method_call receiver: (jquery) @element name: (_) @_jquery)]
 @mutate
 (#eq? @_dom "remove")
 (#eq? @_none "()")
 (#any-of? @_jquery "detach" "empty")
 (#not-kind? @element super)
 (#replace! "{element}"))

((method_call name: (_) @_name arguments: (_ . (expression) @child .)) @mutate (#eq? @_name "removeChild") (#replace! "{child}"))
