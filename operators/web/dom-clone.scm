; Uses an element itself in place of its clone.
; Example: `row.cloneNode(true)` becomes `row`
; Languages: javascript

([(method_call receiver: (_) @original name: (_) @_dom) (method_call receiver: (jquery) @original name: (_) @_jquery)]
 @mutate
 (#eq? @_dom "cloneNode")
 (#eq? @_jquery "clone")
 (#not-kind? @original super)
 (#replace! "{original}"))
