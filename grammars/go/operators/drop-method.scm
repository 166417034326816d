((call callee: (_) @_callee arguments: (_ . (_) @value)) @mutate
 (#match? @_callee "^((strings|bytes)\\.Trim(Space|Left|Right)?|math\\.Abs|(slices|maps|bytes)\\.Clone|(file)?path\\.Clean)$")
 (#replace! "{value}"))
