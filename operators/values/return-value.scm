; Returns a plain value of the declared type. In Java, an expression that may do something still runs.
; Example: `return items.length` becomes `return 0`
; Languages: -javascript typescript

((return value: (_) @mutate) (#not-kind? @mutate active) (#replace! "{mutate|results}"))

((return value: (active) @value) @mutate (#replace! "{ Object unusedResult = {value}; return {value|results}; }"))

((lambda body: (_) @mutate) (#language? java) (#not-kind? @mutate active) (#replace! "{mutate|results}"))

((lambda body: (active) @mutate) (#replace! "{ Object unusedResult = {mutate}; return {mutate|results}; }"))
