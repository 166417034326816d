; The kinds that mutmut.toml chooses by.

; Top-level functions, and the methods of top-level classes.
([(module (class_definition) @top_class) (module (decorated_definition (class_definition) @top_class))])
([(module [(function_definition) (decorated_definition (function_definition))] @seen)
  (top_class body: (_ [(function_definition) (decorated_definition (function_definition))] @seen))])

(decorator) @unseen
((decorated_definition (decorator) @_decorator definition: (function_definition)) @unseen
 (#not-any-of? @_decorator "@staticmethod" "@classmethod"))
(decorated_definition (decorator) . (decorator) definition: (function_definition)) @unseen
((function_definition name: (_) @_name) @unseen (#any-of? @_name "__getattribute__" "__setattr__" "__new__"))
((class_definition superclasses: (_) @_bases body: (_ (function_definition name: (_) @_name) @unseen))
 (#match? @_bases "\\b(Enum|IntEnum|StrEnum|Flag|IntFlag)\\b")
 (#any-of? @_name "__init__" "_generate_next_value_"))
((class_definition superclasses: (_ (_) @_base)) @unseen
 (#match? @_base "^((typing|typing_extensions|t)\\.)?Protocol\\b"))

; The call itself can still be an argument or a value that is replaced.
((call callee: (_) @_callee arguments: (_) @unseen) (#any-of? @_callee "len" "isinstance"))

([(default_parameter value: (_) @_value) (typed_default_parameter value: (_) @_value)] @unseen
 (#not-kind? @_value identifier boolean null number string concatenated_string))

(ternary condition: (_) @ternary_test)
((parenthesized (_) @ternary_test) @_outer (#kind? @_outer ternary_test))
