; Does nothing when the event comes.
; Example: `addEventListener("click", save)` becomes `addEventListener("click", () => {})`
; Languages: javascript

((subscription callback: (_) @mutate) (#not-eq? @mutate "null") (#replace! "() => {}"))
