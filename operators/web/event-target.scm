; Listens on the whole document. A survivor asks for a test in which the event happens elsewhere.
; Example: `button.addEventListener("click", save)` becomes `document.addEventListener("click", save)`
; Languages: javascript

((subscription receiver: (_) @mutate) (#not-kind? @mutate jquery) (#not-eq? @mutate "window") (#replace! "document"))

((subscription receiver: (jquery) @mutate) (#replace! "$(document)"))
