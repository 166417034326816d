; Makes a one-expression function give nothing.
; Example: `(item) => item.price` becomes `() => undefined`
; Languages: javascript python

((lambda body: (_) @_body) @mutate (#language? javascript) (#not-eq? @_body "undefined") (#replace! "() => undefined"))

((lambda body: (_) @mutate) (#language? python) (#not-kind? @mutate null) (#replace! "None"))

((lambda body: (null) @mutate) (#language? python) (#replace! "0"))
