; Sends a request of `fetch`, `XMLHttpRequest` or jQuery nowhere.
; Example: `fetch("/cart")` becomes `fetch("about:blank")`
; Languages: javascript

([(request url: (_) @mutate) (request options: (_ (pair key: (_) @_key value: (_) @mutate)))]
 (#eq? @_key "url")
 (#replace! "\"about:blank\""))
