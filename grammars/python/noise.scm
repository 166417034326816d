((call callee: (_) @_callee) @logging (#any-of? @_callee "warnings.warn" "traceback.print_exc" "pprint" "pprint.pprint"))
(effect . (logging) .) @logging
(block . (logging) .) @logging
(if consequence: (logging) !alternative) @logging
[(logging) (assert_statement) (decorator) (case_pattern)] @noise

((call name: (_) @_class arguments: (argument_list . (textual) @noise)) (#match? @_class "(Error|Exception|Warning)$"))
((binary left: (textual) operator: "%") @noise (#nearest? @noise throw function))

((if condition: (_) @_condition) @noise (#match? @_condition "^__name__ == .__main__.$"))
((if condition: (_) @noise) (#match? @noise "^sys\\.(version_info|platform)\\b"))
((effect (assignment target: (_) @_name)) @noise (#match? @_name "^__\\w+__$"))
((function name: (_) @_name) @noise (#any-of? @_name "__repr__" "__hash__" "__sizeof__" "__length_hint__"))
((throw) @noise (#match? @noise "^raise NotImplementedError\\b"))
((block . (docstring)? . (noise) .) @noise)
((keyword_argument name: (_) @_name value: (_) @noise) (#any-of? @_name "help" "description" "epilog" "usage" "metavar" "stacklevel"))

([(default_parameter name: (_) @_name value: (string) @noise) (typed_default_parameter name: (_) @_name value: (string) @noise)]
 (#any-of? @_name "msg" "message"))

; These do nothing at run time, or nothing unless a base class changes.
((effect (assignment target: (_) @_name value: (call name: (_) @_cast arguments: (_ (_) @_value .)))) @noise
 (#eq? @_cast "cast")
 (#eq? @_name @_value))
((effect) @noise (#eq? @noise "super().__init__()"))

; Deleting a definition only makes a name unknown.
((effect (assignment target: [(identifier) (pattern_list)])) @wiring (#not-inside? @wiring if loop))
