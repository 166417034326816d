; Adds one to a number.
; Example: `60_000` becomes `60_001`

((number) @mutate (#replace! "{mutate|plus-one}"))
