((call receiver: (_) @_logger name: (_) @_level) @logging
 (#match? @_logger "(?i)(^|[._])([kgs]?log|logger|logrus)($|[.(])")
 (#match? @_level "^(Print|Trace|Debug|Info|Warn|Warning|Error|Log|Msg)(f|ln|w|S|Context)?$"))
(effect . (logging) .) @logging
(block . (logging) .) @logging
(if consequence: (logging) !alternative) @logging
(logging) @noise

; The wording of an error.
((call callee: (_) @_callee arguments: (_ (textual) @noise))
 (#match? @_callee "^(fmt\\.Errorf|x?errors\\.(New|Errorf|Wrapf?|WithMessagef?)|log\\.(Fatal|Panic)(f|ln)?)$"))

; How long to sleep, and capacity hints.
((call name: (_) @_name arguments: (_) @noise) (#any-of? @_name "Sleep" "Grow"))
((effect (method_call name: (_) @_name)) @noise (#eq? @_name "Grow"))
((call callee: (_) @_name arguments: [(_ . (map_type) . (_) @noise) (_ . (_) . (_) . (_) @noise)]) (#eq? @_name "make"))

; Any other first number gives an enumeration's constants distinct values too.
((const_spec) @noise (#contains? @noise iota))

; No caller reads the results beside an error.
((return [(number) (string) (boolean)] @noise (_) @_last .) (#match? @_last "^([eE]rr|fmt\\.Errorf)"))
