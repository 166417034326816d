; The kinds that cargo-mutants.toml chooses by.

(function_item (function_modifiers "unsafe")) @unseen
(([(impl_item body: (_ (function_item name: (_) @_name) @unseen))
   (trait_item body: (_ (function_item name: (_) @_name) @unseen))])
 (#eq? @_name "new"))
((impl_item trait: (_) @_trait) @unseen (#match? @_trait "\\bDefault$"))
((call name: (_) @_name [(arguments) (field_expression)] @unseen) (#eq? @_name "with_capacity"))
