; Assigns nothing in Python, or an empty string in place of `None`.
; Example: `total = net + tax` becomes `total = None`
; Languages: python

((assignment value: (_) @mutate) (#not-kind? @mutate null assignment) (#replace! "None"))

((assignment value: (null) @mutate) (#replace! "\"\""))
