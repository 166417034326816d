; What is never mutated, with all that is inside it.

; A macro's input is tokens, which it may match or quote.
[(token_tree) (macro_definition) (macro_definition_v2) (attributes) (inner_attribute_item) (extern_modifier)] @skip

; Types, and numbers that are part of a type or name a field.
[(array_type) (type_arguments) (type_parameters) (where_clause)] @skip
([(array_expression length: (_) @skip) (field_expression field: (_) @skip) (field_initializer field: (_) @skip)])

; Patterns.
(match_pattern !condition) @skip
([(match_pattern (_) @skip "if") (let_condition pattern: (_) @skip) (let_declaration pattern: (_) @skip)
  (for_expression pattern: (_) @skip)])

; Tests inside a source file.
((attribute) @test_mark (#match? @test_mark "^((\\w+::)*(test|rstest|bench|test_case|proptest|quickcheck)\\b\\s*(\\(|$)|cfg\\s*\\(\\s*(all\\s*\\(([^()]*,)?\\s*)?test\\s*[,)])"))
((attribute) @test_mark (#match? @test_mark "\\bmutants::skip\\b"))
(attributes (attribute_item (test_mark))) @test_mark
((_ (attributes) @_attributes) @skip (#kind? @_attributes test_mark))
[(source_file (inner_attribute_item (test_mark))) (declaration_list (inner_attribute_item (test_mark)))] @skip
