; What is never mutated, with all that is inside it.

[(docstring) (type) (type_parameter) (type_alias_statement)] @skip

; Types in the place of values.
((if condition: (_) @_condition consequence: (_) @skip) (#match? @_condition "^(\\w+\\.)?TYPE_CHECKING$"))
((if condition: (_) @skip) (#match? @skip "^(not )?(\\w+\\.)?TYPE_CHECKING$"))
((expression_statement (assignment type: (_) @_type)) @skip (#match? @_type "\\bTypeAlias$"))
((expression_statement (assignment right: (call name: (_) @_name))) @skip
 (#any-of? @_name "TypeVar" "ParamSpec" "TypeVarTuple" "NewType"))
((subscript value: (_) @_type) @inert
 (#match? @_type "^(\\w+\\.)?(Literal|Union|Optional|Callable|Generic|Protocol|Type|List|Dict|Tuple|Set|Iterable|Mapping|Sequence)$"))
((decorated_definition (decorator) @_decorator) @skip (#match? @_decorator "\\boverload$"))
((call name: (_) @_name arguments: (argument_list . (_) @inert . (_) .)) (#eq? @_name "cast"))

; The grammar reads `*a + b` as `(*a) + b`.
([(binary) (conditional_expression)] @skip (#match? @skip "^\\*"))

; Tests inside a source file.
((class_definition superclasses: (_) @_bases) @skip (#match? @_bases "\\b\\w*TestCase\\b"))
