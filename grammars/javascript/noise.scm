((call callee: (_) @_callee) @logging
 (#match? @_callee "^(debug|console\\.\\w+|process\\.emitWarning)$"))
(effect . (logging) .) @logging
(block . (logging) .) @logging
(if consequence: (logging) !alternative) @logging
(logging) @noise

; Assertions state what cannot happen.
((call callee: (_) @_callee) @assertion (#match? @_callee "^(assert(\\.\\w+)?|invariant)$"))
[(assertion) (effect . (assertion))] @noise

((construction callee: (_) @_class arguments: (arguments . (textual) @noise)) (#match? @_class "Error$"))

; Code for one way of running only, and the wiring of modules.
((if condition: (_) @_condition) @noise
 (#match? @_condition "^(require\\.main ===? module|import\\.meta\\.(main|hot)|module\\.hot|__DEV__)$"))
((effect (assignment target: (_) @_target)) @wiring
 (#match? @_target "^(module\\.)?exports\\b|\\.prototype\\.\\w+$"))
((effect (assignment target: (_) @_target)) @noise (#match? @_target "\\.displayName$"))

; Without it the property is `undefined`, which code seldom tells from `null`.
((effect (assignment target: (member_expression object: (this)) value: (null))) @wiring (#nearest? @wiring function if))
