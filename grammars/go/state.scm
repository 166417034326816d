; A name that the file does not declare is a variable of another of the package's files.
(([(assignment target: (_) @state_write) (compound_assignment target: (_) @state_write) (update operand: (_) @state_write)])
 (#not-eq? @state_write "_")
 (#not-declared? @state_write declared_name))

((unary_expression operator: "&" operand: (_) @_variable) @state_write (#declared? @_variable static_name))
((call callee: (_) @_name arguments: (_ . (_) @_variable)) @state_write
 (#any-of? @_name "delete" "clear" "copy")
 (#declared? @_variable static_name))
((method_call receiver: (_) @_variable name: (_) @_name) @state_write
 (#declared? @_variable static_name)
 (#match? @_name "^(Add|CompareAnd|Delete|Do$|LoadOr|Push|Put|Register|Reset|Set|Store|Swap|Write)"))
