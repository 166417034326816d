; Pads a Python string, or changes its case. A survivor says that tests check only part of it.
; Example: `"Admin"` becomes `"XXAdminXX"`
; Languages: python

((string . (string_start) @_start) @mutate
 (#not-match? @_start "[fFtT]|\"\"\"|'''")
 (#replace! "{mutate|padded}") (#replace! "{mutate|lower}") (#replace! "{mutate|upper}"))
