; Values of a type. The first pattern that fits wins.

((identifier) @mutate (#eq? @mutate "bool") (#replace! "True") (#replace! "False"))
((identifier) @mutate (#any-of? @mutate "int" "float") (#replace! "0"))
((identifier) @mutate (#eq? @mutate "str") (#replace! "\"\""))
((identifier) @mutate (#eq? @mutate "bytes") (#replace! "b\"\""))
((_) @mutate (#match? @mutate "^(\\w+\\.)?Optional\\[|\\|\\s*None$") (#replace! "None"))
((_) @mutate (#match? @mutate "^(\\w+\\.)?([Ll]ist|Sequence)\\b") (#replace! "[]"))
((_) @mutate (#match? @mutate "^(\\w+\\.)?([Dd]ict|Mapping)\\b") (#replace! "{}"))
((_) @mutate (#match? @mutate "^(\\w+\\.)?[Ss]et\\b") (#replace! "set()"))
