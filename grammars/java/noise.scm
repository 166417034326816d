((call receiver: (_) @_stream) @logging (#eq? @_stream "System.err"))
((call name: (_) @_name) @logging (#eq? @_name "printStackTrace"))
(effect . (logging) .) @logging
(block . (logging) .) @logging
(if consequence: (logging) !alternative) @logging
[(logging) (assert_statement)] @noise

((construction callee: (_) @_class arguments: (argument_list (textual) @noise)) (#match? @_class "(Exception|Error)$"))
((call name: (_) @_name arguments: (argument_list . (_) . (textual) @noise))
 (#any-of? @_name "requireNonNull" "checkNotNull" "checkArgument" "checkState"))
((explicit_constructor_invocation (argument_list (textual) @noise)) (#inside? @noise exception_class))

; Capacity hints.
((construction callee: (_) @_class arguments: (argument_list . [(number) (binary)] @noise))
 (#match? @_class "^(StringBuilder|StringBuffer|ByteArrayOutputStream|ArrayList|ArrayDeque|\\w*Hash(Map|Set))\\b")
 (#not-kind? @noise textual))

; Any hash that equal objects share will do, and `toString` is mostly for debugging.
((function name: (_) @_name parameters: (_) @_none) @noise (#any-of? @_name "hashCode" "toString") (#eq? @_none "()"))

; The shortcut at the top of `equals`.
((if condition: (_) @_condition consequence: (_) @_result) @noise
 (#match? @_condition "^(this == \\w+|\\w+ == this)$")
 (#match? @_result "^\\{?\\s*return true;"))

; An exception's own code for its wording.
((method_declaration (modifiers) @_modifiers type: (_) @_type) @noise
 (#eq? @_type "String")
 (#match? @_modifiers "\\bstatic\\b")
 (#nearest? @noise exception_class class))

; A private method's callers are all known, so no test can hand it a null that they do not.
((method_declaration (modifiers) @_modifiers (formal_parameters (formal_parameter name: (_) @private_parameter)))
 (#match? @_modifiers "\\bprivate\\b"))
((disjunction left: (comparison left: (identifier) @_name operator: "==" right: (null)) @noise)
 (#declared? @_name private_parameter))
