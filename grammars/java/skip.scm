; What is never mutated, with all that is inside it.

[(annotation) (marker_annotation) (annotation_type_declaration) (module_declaration)] @skip
((switch_label (_) @skip) (#not-kind? @skip guard))

((_ . (modifiers [(annotation name: (_) @_name) (marker_annotation name: (_) @_name)])) @skip
 (#match? @_name "(^|\\.)(Generated|DoNotMutate|CoverageIgnore|Test|ParameterizedTest)$"))

((variable_declarator name: (_) @_name) @inert (#eq? @_name "serialVersionUID"))
