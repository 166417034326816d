(global_statement) @state_write
([(assignment target: (_) @_target) (compound_assignment target: (_) @_target)] @state_write
 (#match? @_target "^(cls|type\\(self\\)|self\\.__class__)\\."))
((delete_statement (_) @_target) @state_write (#declared? @_target static_name))
((decorated_definition (decorator) @_decorator definition: (function body: (_) @state_write))
 (#match? @_decorator "^@(\\w+\\.)?(lru_cache|cache|cached|memoi[sz]e)\\b"))
