; What is never mutated, with all that is inside it.

[(import_statement) (decorator) (export_clause) (namespace_export)] @skip
(export_statement source: (_) @skip)

; Strings that are names or directives.
([(expression_statement . (string) @skip)
  (pair key: [(string) (number)] @skip)
  (pair_pattern key: [(string) (number)] @skip)
  (method_definition name: [(string) (number)] @skip)
  (field_definition property: [(string) (number)] @skip)
  (jsx_attribute (string) @skip)]
 (#not-kind? @skip template_string))
((call callee: (_) @_callee arguments: (arguments (string) @skip))
 (#any-of? @_callee "require" "import" "Symbol")
 (#not-kind? @skip template_string))

; Tests inside a source file.
((if condition: (_) @_condition) @skip (#match? @_condition "^import\\.meta\\.vitest\\b"))
