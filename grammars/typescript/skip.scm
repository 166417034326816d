[(type_annotation) (type_arguments) (type_parameters) (type_predicate_annotation) (asserts_annotation)
 (interface_declaration) (type_alias_declaration) (ambient_declaration) (import_alias) (implements_clause)
 (function_signature) (method_signature) (abstract_method_signature) (index_signature)] @skip
([(as_expression "as" (_) @skip) (satisfies_expression "satisfies" (_) @skip)])
([(public_field_definition name: [(string) (number)] @skip) (enum_assignment name: (_) @skip) (enum_body name: (_) @skip)
  (module name: (_) @skip)])

; The grammar reads sql<Row>`text` as two comparisons.
(binary_expression left: (binary_expression operator: "<") operator: ">" right: (template_string)) @skip
