((assignment target: (_) @_target) @state_write (#match? @_target "^(globalThis|global|window|process\\.env|exports)\\."))
((unary "delete" operand: (_) @_target) @state_write (#declared? @_target static_name))
