; Empties a string, or fills an empty one.
; Example: `"admin"` becomes `""`

((string) @mutate
 (#language? -java)
 (#not-kind? @mutate empty_string)
 (#replace! "{mutate|no-text}"))

; A text block cannot be empty.
((string) @mutate (#language? java) (#not-kind? @mutate empty_string) (#replace! "\"\""))

((empty_string) @mutate (#set! variant fill) (#replace! "{mutate|opening}{filler}{mutate|closing}"))
