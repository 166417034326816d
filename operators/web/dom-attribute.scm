; Sets another attribute of an element, or sets it to nothing.
; Example: `link.setAttribute("href", url)` becomes `link.setAttribute("data-other", url)`
; Languages: javascript

([(method_call name: (_) @_dom arguments: (_ . (_) @mutate . (_) .))
  (method_call receiver: (jquery) name: (_) @_jquery arguments: (_ . (_) @mutate . (_) .))]
 (#eq? @_dom "setAttribute")
 (#any-of? @_jquery "attr" "prop")
 (#replace! "\"data-other\""))

([(method_call name: (_) @_dom arguments: (_ . (_) . (_) @mutate .))
  (method_call receiver: (jquery) name: (_) @_jquery arguments: (_ (_) @mutate .))
  (assignment target: (member_expression property: (_) @_property) value: (_) @mutate)]
 (#eq? @_dom "setAttribute")
 (#any-of? @_jquery "text" "html" "val" "addClass" "removeClass")
 (#any-of? @_property "textContent" "innerText" "innerHTML" "className" "href" "src")
 (#not-kind? @mutate empty_string)
 (#replace! "\"\""))

((method_call receiver: (_) @_list name: (_) @part) @mutate
 (#match? @_list "\\.classList$")
 (#swap! "add" "remove") (#swap! "remove" "add"))
