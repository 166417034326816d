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

; Tests of what the platform has, which no test can vary.
((condition) @noise
 (#match? @noise "^!?(Object|Array|Symbol|Reflect|Promise|Error|Math|Number|String|Buffer)(\\.\\w+)+$"))
((comparison) @noise
 (#match? @noise "^typeof (window|document|self|global|globalThis|process|module|exports|define|require|Buffer|Symbol|Reflect|Promise|BigInt)\\b"))

; A constant that holds its own name only has to differ from the others.
([(variable_declarator name: (_) @_name value: (string (string_fragment) @_text) @noise)]
 (#eq? @_name @_text)
 (#match? @_name "^[A-Z][A-Z_\\d]+$"))
