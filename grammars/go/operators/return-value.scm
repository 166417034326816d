; The last of several results, where it is an error.
((return (_) . (_) @mutate .) (#match? @mutate "^([eE]rr|fmt\\.Errorf)") (#replace! "null"))
