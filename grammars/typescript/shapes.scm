; What TypeScript adds to JavaScript's shapes.

(abstract_class_declaration) @class
((function return_type: (type_annotation (_) @returns)) @function (#not-kind? @function generator_function))
([(required_parameter pattern: (identifier) @declared_name) (optional_parameter pattern: (identifier) @declared_name)])

; The grammar reads `a + b! * c` as `(a + b)! * c`, and `a || b as T` as `(a || b) as T`.
(non_null_expression (binary_expression) @misparsed)
((_ . (binary_expression operator: ["&&" "||" "??" "==" "!=" "===" "!==" "&" "|" "^"]) @misparsed ["as" "satisfies"]))
([(non_null_expression (misparsed)) (as_expression (misparsed)) (satisfies_expression (misparsed))
  (binary_expression (misparsed)) (unary_expression (misparsed)) (member_expression . (misparsed))
  (subscript_expression . (misparsed)) (call_expression . (misparsed))] @misparsed
 (#set! upward))
((binary_expression) @misparsed (#parent? @misparsed misparsed))
