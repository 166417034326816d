; Inserts an element at the other end, or on the other side.
; Example: `list.append(row)` becomes `list.prepend(row)`
; Languages: javascript

((method_call name: (_) @part arguments: (_ . (_) .)) @mutate
 (#swap! "append" "prepend") (#swap! "prepend" "append") (#swap! "before" "after") (#swap! "after" "before")
 (#swap! "appendTo" "prependTo") (#swap! "prependTo" "appendTo")
 (#swap! "insertBefore" "insertAfter") (#swap! "insertAfter" "insertBefore"))

((effect (method_call name: (_) @part) @mutate) (#swap! "appendChild" "prepend"))

((method_call name: (_) @_name arguments: (_ . (string (string_fragment) @part) @mutate))
 (#match? @_name "^insertAdjacent")
 (#swap! "beforebegin" "afterend") (#swap! "afterend" "beforebegin")
 (#swap! "afterbegin" "beforeend") (#swap! "beforeend" "afterbegin"))
