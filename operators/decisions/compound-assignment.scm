; Puts another operator in a compound assignment.
; Example: `total += price` becomes `total -= price`

((compound_assignment) @mutate
 (#swap! "+=" "-=" "*=") (#swap! "-=" "+=" "/=") (#swap! "*=" "/=" "+=") (#swap! "/=" "*=" "%=")
 (#swap! "%=" "*=" "/=" "+=") (#swap! "//=" "/=") (#swap! "**=" "*=")
 (#swap! "&=" "|=") (#swap! "|=" "&=") (#swap! "^=" "&=" "|=")
 (#swap! "<<=" ">>=") (#swap! ">>=" "<<=") (#swap! ">>>=" "<<=")
 (#swap! "&&=" "||=") (#swap! "||=" "&&=") (#swap! "??=" "&&="))
