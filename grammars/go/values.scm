; Values of a type, as it is written. The first pattern that fits wins.

((_) @mutate (#eq? @mutate "bool") (#replace! "true") (#replace! "false"))
((_) @mutate (#eq? @mutate "string") (#replace! "\"\""))
((_) @mutate (#match? @mutate "^(u?int(8|16|32|64|ptr)?|byte|rune|float(32|64)|time\\.Duration)$") (#replace! "0"))
((_) @mutate (#any-of? @mutate "error" "any") (#replace! "null"))
([(pointer_type) (slice_type) (map_type) (channel_type) (function_type) (interface_type)] @mutate (#replace! "null"))

((parameter_list (_)+ @items) @mutate (#replace! "{items|values}"))
((parameter_declaration name: (_) name: (_) name: (_) type: (_) @type) @mutate
 (#replace! "{type|values}, {type|values}, {type|values}"))
((parameter_declaration name: (_) name: (_) type: (_) @type) @mutate (#replace! "{type|values}, {type|values}"))
((parameter_declaration type: (_) @type) @mutate (#replace! "{type|values}"))

; The zero of a type that may be a struct, a number or an interface.
((_type) @mutate (#replace! "*new({mutate})"))
