; Drops one of a Python call's several arguments. A survivor says that its default would do.
; Example: `open(path, "rb")` becomes `open(path)`
; Languages: python

((call (argument_list (_) @mutate) @_list) (#kind? @_list several) (#drop!))
