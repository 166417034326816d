; Misspells a key given to Python's `dict`.
; Example: `dict(size=1)` becomes `dict(sizeXX=1)`
; Languages: python

((call callee: (_) @_callee (argument_list (keyword_argument name: (_) @part))) @mutate
 (#eq? @_callee "dict")
 (#replace! "{part}XX"))
