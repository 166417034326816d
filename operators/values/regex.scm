; Changes one part of a regular expression: drops an anchor or a quantifier, or negates a class or a look-around.
; Example: `/^\d+/` becomes `/^\d/`

((regex pattern: (_) @part) @mutate (#replace! "{part|regex}"))

((construction callee: (_) @_class arguments: (arguments . (string) @mutate))
 (#language? javascript)
 (#eq? @_class "RegExp")
 (#not-kind? @mutate template_string)
 (#replace! "{mutate|escaped-regex}"))

((call callee: (_) @_callee arguments: (_ . (string) @mutate))
 (#language? python rust)
 (#match? @_callee "^re\\.(compile|match|fullmatch|search|sub|subn|split|findall|finditer)$|\\bRegex::new$")
 (#match? @mutate "^(b?r|rb)#*[\"']")
 (#replace! "{mutate|raw-regex}"))

((call callee: (_) @_callee arguments: (_ . (string) @mutate))
 (#language? python rust)
 (#match? @_callee "^re\\.(compile|match|fullmatch|search|sub|subn|split|findall|finditer)$|\\bRegex::new$")
 (#match? @mutate "^b?[\"']")
 (#replace! "{mutate|escaped-regex}"))

((call receiver: (_) name: (_) @_name arguments: (_ . (string) @mutate))
 (#language? java)
 (#any-of? @_name "compile" "matches" "replaceAll" "replaceFirst" "split")
 (#replace! "{mutate|escaped-regex}"))
