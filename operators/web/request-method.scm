; Sends a GET as a POST, and any other request as a GET.
; Example: `xhr.open("POST", url)` becomes `xhr.open("GET", url)`
; Languages: javascript

([(request method: (_) @mutate) (request options: (_ (pair key: (_) @_key value: (_) @mutate)))]
 (#any-of? @_key "method" "type")
 (#not-match? @mutate "(?i)^.get.$")
 (#replace! "\"GET\""))

([(request method: (_) @mutate) (request options: (_ (pair key: (_) @_key value: (_) @mutate)))]
 (#any-of? @_key "method" "type")
 (#match? @mutate "(?i)^.get.$")
 (#replace! "\"POST\""))

((fetch callee: (_) @callee arguments: (_ . (expression) @url .)) @mutate (#replace! "{callee}({url}, { method: \"POST\" })"))

((request name: (_) @part) @mutate (#swap! "get" "post") (#swap! "post" "get"))
