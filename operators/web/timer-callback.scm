; Does nothing when a timer fires.
; Example: `setTimeout(hide, 3000)` becomes `setTimeout(() => {}, 3000)`
; Languages: javascript

((timer callback: (_) @mutate) (#replace! "() => {}"))
