; Makes a compound assignment forget the old value.
; Example: `total += price` becomes `total = price`

((compound_assignment operator: _ @part) @mutate (#replace! "="))
