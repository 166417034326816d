; Puts another arithmetic operator in its place.
; Example: `net + tax` becomes `net - tax`

((binary) @mutate
 (#swap! "+" "-" "*") (#swap! "-" "+" "/") (#swap! "*" "/" "+") (#swap! "/" "*" "%") (#swap! "%" "*" "/" "+")
 (#swap! "//" "/") (#swap! "**" "*"))
