; What Vue's compiler reads as it is written.

; A macro must stand at the top of its script, and the keys of its arguments are read. Their values are only copied.
((program (_) @fixed)
  (#not-kind? @fixed import_statement function_declaration)
  (#match? @fixed "\\b(define(Props|Emits|Expose|Options|Slots|Model|Page|PageMeta|RouteRules)|withDefaults)\\s*[<(]"))

((call_expression function: (identifier) @_macro arguments: (arguments (object (pair value: (_) @live))))
  (#match? @_macro "^(define(Props|Emits|Expose|Model)|withDefaults)$"))

((call_expression function: (identifier) @_macro arguments: (arguments (object (method_definition body: (_) @live))))
  (#match? @_macro "^(define(Props|Emits|Expose|Model)|withDefaults)$"))

; A macro's argument may name a constant only while that is a literal.
((program (lexical_declaration "const" (variable_declarator value: (_) @unswitchable))) @_scripts
  (#kind? @unswitchable number string template_string true false unary_expression binary_expression ternary_expression
    parenthesized_expression as_expression)
  (#not-contains? @unswitchable identifier object array)
  (#match? @_scripts "\\bwithDefaults\\s*\\(|\\bdefine(Props|Emits|Options|Model)\\s*(<.*>)?\\(\\s*[^)\\s]|\\}\\s*=\\s*defineProps"))

; One at the top makes the whole component asynchronous.
((await_expression) @anchor
  (#not-inside? @anchor arrow_function function_declaration function_expression method_definition
    generator_function generator_function_declaration))
