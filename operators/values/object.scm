; Empties a JavaScript object, or lets a Rust struct take a field from its `..base`.
; Example: `{ retries: 3 }` becomes `{}`
; Languages: javascript rust

((object . (_)) @mutate (#language? javascript) (#replace! "{}"))

((field_initializer_list [(field_initializer) (shorthand_field_initializer)] @mutate (base_field_initializer)) (#drop!))
