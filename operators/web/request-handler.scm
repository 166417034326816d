; Does nothing when a request succeeds.
; Example: `fetch(url).then(show)` becomes `fetch(url).then(() => {})`
; Languages: javascript

((response name: (_) @_name arguments: (_ . (_) @mutate)) (#any-of? @_name "then" "done") (#replace! "() => {}"))

((request options: (_ (pair key: (_) @_key value: (_) @mutate))) (#eq? @_key "success") (#replace! "() => {}"))

((request name: (_) @_name arguments: (_ . (_) (function) @mutate))
 (#any-of? @_name "get" "post" "getJSON")
 (#replace! "() => {}"))

((assignment target: (member_expression property: (_) @_name) value: (_) @mutate)
 (#any-of? @_name "onload" "onreadystatechange")
 (#not-eq? @mutate "null")
 (#replace! "() => {}"))
