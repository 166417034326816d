((method_call name: (_) @part) @mutate
 (#swap! "HasPrefix" "HasSuffix") (#swap! "HasSuffix" "HasPrefix")
 (#swap! "TrimPrefix" "TrimSuffix") (#swap! "TrimSuffix" "TrimPrefix")
 (#swap! "TrimLeft" "TrimRight") (#swap! "TrimRight" "TrimLeft")
 (#swap! "ToLower" "ToUpper") (#swap! "ToUpper" "ToLower"))

((method_call receiver: (_) @_package name: (_) @part) @mutate
 (#any-of? @_package "math" "slices")
 (#swap! "Min" "Max") (#swap! "Max" "Min") (#swap! "Floor" "Ceil") (#swap! "Ceil" "Floor"))
