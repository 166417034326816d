; Makes a timer fire at once, and twice as late.
; Example: `setTimeout(hide, 3000)` becomes `setTimeout(hide, 0)`
; Languages: javascript

((timer delay: (_) @mutate) (#not-eq? @mutate "0") (#not-kind? @mutate spread_element) (#replace! "0") (#replace! "{mutate} * 2"))
