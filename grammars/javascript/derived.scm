; The browser's APIs and jQuery's, as far as their names show them.

((call callee: (_) @_callee) @jquery @jquery_root (#any-of? @_callee "$" "jQuery"))
((method_call receiver: (_) @jquery) (#match? @jquery "^(this\\.)?\\$\\w+$"))
((method_call receiver: (jquery)) @jquery (#set! upward))

((method_call name: (_) @_name arguments: (_ . (_) @type . (_) @callback)) @subscription
 (#eq? @_name "addEventListener"))
((method_call receiver: (jquery) name: (_) @_name arguments: (_ . (_) @type (_) @callback .)) @subscription
 (#any-of? @_name "on" "one" "bind"))
((method_call receiver: (jquery) name: (_) @shorthand arguments: (_ . (_) @callback .)) @subscription
 (#any-of? @shorthand "click" "dblclick" "change" "submit" "focus" "blur" "keydown" "keyup" "mouseover" "mouseout"))
((assignment target: (member_expression object: (_) @receiver property: (_) @property) value: (_) @callback) @subscription
 (#match? @property "^on(click|dblclick|change|input|submit|focus|blur|key(down|up)|mouse[a-z]+|scroll|resize)$"))

((call name: (_) @_name arguments: (_ . (_) @callback . (_)? @delay)) @timer (#any-of? @_name "setTimeout" "setInterval"))

((call callee: (_) @_callee arguments: (_ . (_) @url . (object)? @options)) @request @fetch
 (#match? @_callee "^((window|globalThis|self)\\.)?fetch$"))
((method_call name: (_) @_name arguments: (_ . (string) @method . (_) @url)) @request
 (#eq? @_name "open")
 (#match? @method "(?i)^.(get|post|put|patch|delete|head).$"))
((call callee: (_) @_callee arguments: (_ . [(object) @options (_) @url] . (object)? @options)) @request
 (#match? @_callee "^(\\$|jQuery)\\.(ajax|get|post|getJSON)$")
 (#not-kind? @url object))
((method_call receiver: [(request) (response)] name: (_) @_name) @response
 (#any-of? @_name "then" "done" "catch" "fail")
 (#set! upward))
