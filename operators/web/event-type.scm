; Listens for another event.
; Example: `addEventListener("click", save)` becomes `addEventListener("mouseover", save)`
; Languages: javascript

((subscription type: (_) @mutate) (#not-match? @mutate "mouseover") (#replace! "\"mouseover\""))

((subscription type: (_) @mutate) (#match? @mutate "mouseover") (#replace! "\"click\""))

((subscription shorthand: (_) @part) @mutate (#replace! "mouseover"))

((subscription property: (_) @part) @mutate (#replace! "onmouseover"))
