; Whether a switch can stand at a node depends on its type, its constness and the scope of pattern variables,
; so javac names the hosts: see adapters/jvm/core/polymut/build/Hosts.java.
((_) @switch.value (#fact? @switch.value "value"))
((_) @switch.effect (#fact? @switch.effect "effect"))
((_) @switch.statement (#fact? @switch.statement "statement") (#not-kind? @switch.statement "static_initializer"))
(static_initializer (block) @switch.statement)

(while_statement body: _ @always.turn)
(do_statement body: _ @always.turn)
(for_statement body: _ @always.turn)
(enhanced_for_statement body: _ @always.turn)

(switch_label) @fixed
[(annotation) (annotation_type_element_declaration)] @unswitchable

((string_literal) @verbatim (#match? @verbatim "^\"\"\""))

(method_declaration body: (block . "{" @stand) @entry.entry)
((constructor_body . "{" @stand) @entry.entry (#not-contains? @entry.entry explicit_constructor_invocation))

; Explaining survivors. With a string or `null` beside the operator, there is no number to see.
((binary_expression left: (_) @with.left right: (_) @with.right) @probe.operands
  (#not-kind? @with.left string_literal)
  (#not-kind? @with.right string_literal))

[(string_literal) (character_literal)] @literal
