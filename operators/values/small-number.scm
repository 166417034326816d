; Makes a number of 100 or more small. A survivor says that no test depends on its size.
; Example: `60_000` becomes `1`

((number) @mutate (#replace! "{mutate|small}"))
