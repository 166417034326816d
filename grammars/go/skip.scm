; What is never mutated, with all that is inside it.

; Imports, and types with their lengths and tags.
[(import_declaration) (type_declaration) (array_type) (struct_type)] @skip

; Checks that the compiler makes, such as `var _ io.Reader = (*File)(nil)`.
((var_spec . name: (_) @_name . type: (_)) @skip (#eq? @_name "_"))
