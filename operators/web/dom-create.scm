; Creates no element: what is put in it lands in its parent.
; Example: `document.createElement("li")` becomes `document.createDocumentFragment()`
; Languages: javascript

((method_call receiver: (_) @document name: (_) @_name) @mutate
 (#any-of? @_name "createElement" "createTextNode")
 (#match? @document "[dD]oc(ument)?$")
 (#replace! "{document}.createDocumentFragment()"))

((jquery_root callee: (_) @callee arguments: (_ . (string) @_html)) @mutate (#match? @_html "^.<") (#replace! "{callee}()"))
