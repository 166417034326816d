; Values of a type. The first pattern that fits wins.

((predefined_type "boolean") @mutate (#replace! "true") (#replace! "false"))
((predefined_type "number") @mutate (#replace! "0"))
((predefined_type "string") @mutate (#replace! "\"\""))
((array_type) @mutate (#replace! "[]"))
((union_type (literal_type (_) @nothing)) @mutate (#kind? @nothing null) (#replace! "{nothing}"))
